import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fromLibsvmModel } from "@svm/core";
import { describe, expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { CLI, scratchFolder } from "./run.js";

const { cwd, read, write, svm } = scratchFolder();
const shell = (line) =>
  spawnSync("bash", ["-c", `svm() { "${process.execPath}" "${CLI}" "$@"; }; ${line}`], { cwd, encoding: "utf8" });
const data = Array.from({ length: 600 }, (_, k) => `${k % 2} 1:${Math.sin(k)} 2:${Math.cos(3 * k)}\n`).join("");
write("d.svm", data);
write(
  "wide.svm",
  [1, 2].map((v) => `1 ${Array.from({ length: 400 }, (_, k) => `${k + 1}:${v}`).join(" ")}\n`).join(""),
);
await svm(["train", "d.svm", "-o", "m.json"]);

describe.skipIf(process.platform === "win32")("in a shell", () => {
  test.each([
    "train d.svm -o old",
    "convert m.json --to libsvm -o old",
    "plot m.json d.svm -o old",
    "libsvm train d.svm old",
    "libsvm predict d.svm m.json old",
    "libsvm scale -s old wide.svm",
  ])("on a full disk, %s keeps the old file", (command) => {
    write("old", "good");
    const { status, stderr } = shell(`ulimit -f 1; svm ${command}`);
    expect([status, read("old")]).toEqual([1, "good"]);
    expect(stderr).toMatch(/cannot write old.*IO_ERROR/);
    expect(readdirSync(cwd).filter((name) => name.startsWith("old"))).toEqual(["old"]);
  });

  test.each(["predict m.json d.svm", "libsvm scale d.svm", "train --help", "libsvm scale -s ranges d.svm"])(
    "on a full disk, %s > FILE fails",
    (command) => {
      const { status, stderr } = shell(`ulimit -f 1; svm ${command} > printed`);
      expect(status).toBe(1);
      expect(stderr).toMatch(/cannot write to standard output/);
    },
  );

  test.each([
    "train - -o input < input",
    "train d.svm --test - -o input < input",
    "libsvm scale -s input - < input",
    "predict m.json input >> input",
    "libsvm scale - < input >> input",
  ])("%s keeps its input", (command) => {
    write("input", data);
    const { status, stderr } = shell(`svm ${command}`);
    expect([status, read("input") === data]).toEqual([1, true]);
    expect(stderr).toMatch(/input.*IO_ERROR/);
  });

  test("an endless pipe is refused", () => {
    const { status, stderr } = shell("cat /dev/zero | svm inspect -");
    expect(status).toBe(1);
    expect(stderr).toMatch(/standard input.*limit of 512 MB.*TOO_LARGE/);
  });
});

test("a model or a data file past its limit is refused unread", async () => {
  write("huge", "{");
  truncateSync(join(cwd, "huge"), 560e6);
  expect((await svm(["inspect", "huge"])).stderr).toMatch(/limit of 512 MB.*TOO_LARGE/);
  truncateSync(join(cwd, "huge"), 2 ** 31);
  expect((await svm(["train", "huge"])).stderr).toMatch(/limit of \d+ MB.*--stream.*TOO_LARGE/);
});

test("gzip is refused past the limit, and read whole below it", async () => {
  const blanks = gzipSync(Buffer.alloc(2 ** 24, " "));
  write("bomb.gz", Buffer.concat(Array(1000).fill(blanks)));
  expect((await svm(["inspect", "bomb.gz"])).stderr).toMatch(/decompressed size.*limit of 512 MB.*TOO_LARGE/);
  write("padded.gz", Buffer.concat([...Array(9).fill(blanks), gzipSync(read("m.json"))]));
  expect((await svm(["inspect", "padded.gz"])).stdout).toContain("600 rows");
});

test("no cut in a LIBSVM model's last line passes in silence", async () => {
  const whole = readFileSync(fixturePath("files/binary.model"), "utf8").trimEnd();
  const outcome = (text) => {
    try {
      return fromLibsvmModel(text).report.warnings[0]?.code;
    } catch (error) {
      return error.code;
    }
  };
  for (let end = whole.lastIndexOf("\n"); end < whole.length; end++) {
    const cut = whole.slice(0, end);
    expect(outcome(cut), cut).toBe(cut.endsWith("1:-2.55 2:-2") ? "MAYBE_CUT_OFF" : "INVALID_MODEL");
  }
  expect(outcome(`${whole}\n`)).toBeUndefined();
  write("cut.model", whole.slice(0, -2));
  expect((await svm(["predict", "cut.model", "d.svm"])).stderr).toContain("MAYBE_CUT_OFF");
  expect((await svm(["libsvm", "predict", "d.svm", "cut.model", "out"])).stderr).toContain("MAYBE_CUT_OFF");
});

test("a range file that may be cut in its last number is said to be", async () => {
  write("cut-ranges", "x\n-1 1\n1 0 1\n2 0 12");
  expect((await svm(["libsvm", "scale", "-r", "cut-ranges", "d.svm"])).stderr).toContain("MAYBE_CUT_OFF");
  write("cut-ranges", "x\n-1 1\n1 0 1\n2 0 125\n");
  expect((await svm(["libsvm", "scale", "-r", "cut-ranges", "d.svm"])).stderr).toBe("");
});

test.skipIf(process.platform !== "linux")("inspect and plot keep nothing for unused columns", async () => {
  write("far.svm", "1 1:1 2147483646:2\n-1 2:1\n1 1:2\n-1 2:3\n");
  await svm(["train", "far.svm", "--kernel", "linear", "-o", "far.json"]);
  // A weight for each column would take 16 GB.
  const capped = (command) => shell(`ulimit -d 2000000; svm ${command}`);
  expect(capped("inspect far.json").stdout).toContain("feature 2147483646");
  expect(capped("plot far.json far.svm -o far.svg").status).toBe(0);
});
