import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, scratchFolder } from "./run.js";

const { cwd, json, read, write } = scratchFolder();

/** The command sends itself `signal` just before each call of `method`, so that the moment is certain. */
function interrupted(line, method, signal) {
  const hook = `import fs from "node:fs";
    const original = ${method};
    ${method} = function (...args) { process.kill(process.pid, "${signal}"); return original.apply(this, args); };`;
  const preload = `--import=data:text/javascript,${encodeURIComponent(hook)}`;
  return spawnSync(process.execPath, [preload, CLI, ...line.split(" ")], { cwd, encoding: "utf8" });
}

describe.skipIf(process.platform === "win32")("a signal", () => {
  beforeAll(async () => {
    write("d.svm", Array.from({ length: 40 }, (_, k) => `${k % 2} 1:${Math.sin(k)} 2:${k % 2}\n`).join(""));
    await json("train", "d.svm", "-o", "m.json");
  });

  test.each([
    ["train d.svm -o out", "SIGINT", 130, /}\n$/],
    ["convert m.json --to json -o out", "SIGTERM", 143, /}\n$/],
    ["evaluate m.json d.svm --report out", "SIGINT", 130, /<\/html>\n$/],
    ["libsvm predict d.svm m.json out", "SIGHUP", 129, /^(\d\n){40}$/],
  ])("during the write of %s gives its exit code, and a whole file", (line, signal, code, whole) => {
    write("out", "old");
    const { status, stdout } = interrupted(line, "fs.fsyncSync", signal);
    expect([status, stdout, readdirSync(cwd)]).toEqual([code, "", ["d.svm", "m.json", "out"]]);
    expect(read("out")).toMatch(whole);
  });

  test("late in a search is not lost", () => {
    write("out", "old");
    const { status } = interrupted(
      "tune d.svm -C 1,2 --gamma 1 --hold-out 0 --threads 1 -o out",
      "process.stdout.write",
      "SIGTERM",
    );
    expect([status, read("out")]).toEqual([143, "old"]);
  });
});
