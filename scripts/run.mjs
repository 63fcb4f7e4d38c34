// Behind every npm script: installs with the pinned pnpm, builds, then does the task. It needs only Node and npm.
import { join } from "node:path";
import { pnpm, root, run } from "./programs.mjs";

const env = Object.assign(process.env, { TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" });

/**
 * Installs, and builds everything or only the given package and what it needs. The site's generators are large, so they
 * are installed only for the tasks that use them.
 */
function setUp({ only, without = ["@svm/site"], ...options } = {}) {
  const filter = only ? [`--filter=${only}...`] : [];
  const left = without.map((name) => `--filter=!${name}`);
  pnpm(["install", "--frozen-lockfile", "--prod=false", "--config.confirmModulesPurge=false", ...left], options);
  pnpm(["exec", "turbo", "run", "build", "--output-logs=errors-only", ...filter], options);
  // Outside turbo's cache: the result depends on the machine's compiler, and its absence must be said every time.
  if (only !== "@svm/demo") run(process.execPath, [join(root, "packages/native/scripts/build.mjs")]);
}

const tasks = {
  build: () => setUp(),
  pnpm: (args) => pnpm(args),
  check() {
    setUp({ without: [] });
    pnpm(["exec", "biome", "ci", "--error-on-warnings"]);
    pnpm(["exec", "turbo", "run", "typecheck", "--output-logs=errors-only"]);
  },
  test(args) {
    setUp();
    pnpm(["exec", "vitest", "run", "--project=!slow", ...args]);
  },
  slow(args) {
    setUp({ without: [] });
    pnpm(["exec", "vitest", "run", "--project=slow", ...args]);
  },
  runtimes(args) {
    setUp();
    // The install script of onnxruntime would fetch its GPU libraries. These three only link their binaries.
    const cwd = join(root, "test/runtimes");
    run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd });
    run("npm", ["rebuild", "bun", "deno", "workerd"], { cwd });
    pnpm(["exec", "vitest", "run", "--config", "test/runtimes/vitest.config.ts", ...args]);
  },
  bench(args) {
    setUp({ quiet: true, only: "@svm/bench" });
    run(process.execPath, [join(root, "apps/bench/dist/bench.js"), ...args], { cwd: process.env.INIT_CWD ?? root });
  },
  demo(args) {
    setUp({ only: "@svm/demo" });
    pnpm(["--filter", "@svm/demo", "run", "serve", ...args]);
  },
  site([flag, ...args]) {
    setUp({ only: "@svm/demo", without: [] });
    pnpm(["--filter", "@svm/site", "run", "site"]);
    if (flag === "--serve") pnpm(["--filter", "@svm/demo", "run", "serve", "--outDir", "../site/dist", ...args]);
  },
  pack([folder = join(root, "dist")]) {
    setUp({ only: "@svm/cli" });
    run(process.execPath, [join(root, "scripts/pack.mjs"), folder]);
  },
  /** npm calls this for an install from git, which gets the command as one file with no dependencies. */
  prepare() {
    // pnpm calls it too, in the install that this starts.
    if (env.npm_config_user_agent?.startsWith("pnpm")) return;
    // Settings of the outer install, such as --global, must not reach the inner ones.
    for (const name of Object.keys(env))
      if (/^npm_config_(global|prefix|location|omit|dry_run)$/i.test(name)) delete env[name];
    setUp({ only: "@svm/cli", without: ["@svm/bench", "@svm/site"] });
    run(process.execPath, [join(root, "scripts/bundle-cli.mjs")]);
  },
  start(args) {
    console.error("Installing and building (up to a minute the first time)");
    setUp({ quiet: true, only: "@svm/cli" });
    const cli = join(root, "apps/cli/dist/svm.js");
    // File names mean what they meant in the folder where npm was called.
    if (args.length > 0) return run(process.execPath, [cli, ...args], { cwd: process.env.INIT_CWD ?? root });
    const sample = [
      "train",
      "examples/spirals.train.svm",
      "-C",
      "10",
      "--gamma",
      "8",
      "--test",
      "examples/spirals.test.svm",
    ];
    console.error(`\n$ svm ${sample.join(" ")}`);
    run(process.execPath, [cli, ...sample]);
  },
};

const [task, ...args] = process.argv.slice(2);
tasks[task](args);
