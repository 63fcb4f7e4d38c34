import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { largeWorkloads } from "./large-workloads.js";
import type { Session } from "./session.js";
import { browserSuite } from "./suites/browser.js";
import { fitSuite } from "./suites/fit.js";
import { gpuSuite } from "./suites/gpu.js";
import { linalgSuite } from "./suites/linalg.js";
import { linearSuite } from "./suites/linear.js";
import { productsSuite } from "./suites/products.js";
import { sizeSuite, threadsSuite } from "./suites/scaling.js";
import { searchSuite } from "./suites/search.js";
import { smallSuite } from "./suites/small.js";
import { startSuite } from "./suites/start.js";
import { tablesIn, tablesSuite } from "./suites/tables.js";
import { textSuite } from "./suites/text.js";
import { BACKENDS, type Backend, type Program, Runner } from "./trial.js";
import { manyClasses, searchWorkload, workloadsIn } from "./workloads.js";

interface Flags {
  readonly suites: string[];
  readonly backends: Backend[];
  readonly peers: string[];
  readonly only?: string[];
  readonly runs: number;
  readonly limit: number;
  readonly scale: number;
  readonly python: string;
  readonly chromium: string;
  readonly fashion?: string;
  readonly chart?: string;
}

const PEERS = ["oneDAL", "scikit-learn", "libsvm-js"];

const SUITES: Readonly<Record<string, (session: Session, flags: Flags) => Promise<void>>> = {
  fit: (session, { chart }) => fitSuite(session, chart),
  small: smallSuite,
  start: startSuite,
  linear: (session, { scale }) => linearSuite(session, scale),
  products: (session, { scale }) => productsSuite(session, scale, largeWorkloads(undefined, scale)[0]),
  linalg: (session, { scale }) => linalgSuite(session, Math.ceil(500 * scale)),
  text: (session) => textSuite(session, command.args[0]),
  threads: threadsSuite,
  classes: (session, { scale }) =>
    fitSuite(
      { ...session, workloads: [100, 300, 1000].map((count) => manyClasses(Math.ceil(scale * count))) },
      undefined,
    ),
  search: (session, { scale }) => searchSuite(session, searchWorkload(command.args[0], scale)),
  tables: (session, { only, python }) =>
    tablesSuite(
      session,
      tables.filter(({ name }) => only?.includes(name) ?? true),
      python,
    ),
  size: (session, { scale, fashion }) => sizeSuite(session, Math.ceil(10_000 * scale), fashion),
  gpu: (session, { only }) =>
    gpuSuite(
      session,
      large.filter(({ name }) => only?.includes(name) ?? true),
    ),
  browser: (session, { chromium }) => browserSuite(session, chromium),
};

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

function among(known: readonly string[], text: string): string[] {
  const names = text === "none" ? [] : text.split(",");
  if (names.every((name) => known.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from ${known.join(", ")}.`);
}

const command = new Command("bench")
  .description("Time @svm and each installed peer, and check their answers.")
  .argument("[folder]", "holds NAME.train.gz and NAME.test.gz for each workload; without it, data is generated")
  .option("--suites <list>", `of ${Object.keys(SUITES).join(", ")}`, (text) => among(Object.keys(SUITES), text), [
    "fit",
  ])
  .option("--backends <list>", `of ${BACKENDS.join(", ")}`, (text) => among(BACKENDS, text), ["native", "wasm"])
  .option("--peers <list>", "or none", (text) => among(PEERS, text), PEERS)
  .option("--only <list>", "of workloads", (text) => text.split(","))
  .option("--runs <n>", "for each median", positive, 3)
  .option("--limit <seconds>", "for a peer's fit and prediction", positive, 120)
  .option("--scale <factor>", "on the rows of generated data", positive, 1)
  .option("--python <program>", "that has scikit-learn and scikit-learn-intelex, or CatBoost", "python3")
  .option("--chromium <program>", "for the browser suite", "/usr/bin/chromium")
  .option("--fashion <folder>", "Fashion-MNIST's IDX files, for the size suite")
  .option("--chart <file>", "draw the fit suite's times as SVG")
  .addHelpText("after", "\nExample:\n  npm run bench -- data --python peers/bin/python --suites fit,small")
  .parse();

const flags = command.opts<Flags>();
const all = workloadsIn(command.args[0], flags.scale);
const large = flags.suites.includes("gpu") ? largeWorkloads(command.args[0], flags.scale) : [];
const tables = flags.suites.includes("tables") ? tablesIn(command.args[0]) : [];
const names = [...new Set([...all, ...large, ...tables].map(({ name }) => name))];
const stranger = flags.only?.find((wanted) => !names.includes(wanted));
if (stranger) command.error(`error: there is no workload ${stranger}. Choose from ${names.join(", ")}.`);
const runner = new Runner(flags.python);
const peers = (flags.peers as Program[]).filter((peer) => runner.isInstalled(peer));
const backends = flags.backends.filter((backend) => runner.isInstalled(backend));
if (backends.length === 0)
  command.error("error: none of these back ends is built. Choose wasm, or install a C++ compiler.");
const absent = flags.peers.filter((peer) => !peers.includes(peer as Program));
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}, medians of ${flags.runs}`,
);
if (absent.length > 0) console.log(`Not installed for ${flags.python}, so left out: ${absent.join(", ")}`);

const scratch = mkdtempSync(join(tmpdir(), "svm-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
process.on("SIGINT", () => process.exit(130));
const session: Session = {
  ...{ runner, backends, peers, scratch, runs: flags.runs, limit: flags.limit },
  workloads: all.filter(({ name }) => flags.only?.includes(name) ?? true),
  fail(message): void {
    console.error(`FAILED: ${message}`);
    process.exitCode = 1;
  },
};
for (const suite of flags.suites) await SUITES[suite](session, flags);
