// What users get: the tarballs, each installed in an empty folder outside the checkout.
import { spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { publint } from "publint";
import ts from "typescript";
import { build, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { BACKEND_NAMES } from "../test-support/backends.js";
import { lacksBrowser, launchBrowser, serveFolder } from "../test-support/browser.js";
import { lacksRedis, startProcess, startRedis, stopAll } from "../test-support/redis.js";
import { examplesIn, LIBRARIES, MANUAL, MEMBERS, READMES, ROOT } from "../test-support/workspace.js";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "svm-packaging-")));
// The package manager that started the tests passes on its own settings, and a path to the checkout's modules.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_PATH|npm_(package|lifecycle|config_(local_)?prefix))/.test(name),
  ),
);

Object.assign(env, { GITHUB_SERVER_URL: "https://github.com", GITHUB_REPOSITORY: "owner/name", GITHUB_SHA: "abc" });

function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...env, FORCE_COLOR: "0" },
    encoding: "utf8",
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** TypeScript's own libraries, which take longer to parse than a package takes to check. */
const parsedLibraries = new Map();

/** Our declarations are checked too, since `skipLibCheck` is off. */
const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noEmit: true,
  skipDefaultLibCheck: true,
  target: "es2022",
  module: "nodenext",
  types: [],
};

function typeErrors(app, files, moreOptions = {}) {
  const { options, errors } = ts.convertCompilerOptionsFromJson({ ...STRICT, ...moreOptions }, app);
  const host = ts.createCompilerHost(options);
  const parse = host.getSourceFile;
  host.getCurrentDirectory = () => app;
  host.getSourceFile = (name, ...rest) => {
    if (!name.startsWith(host.getDefaultLibLocation())) return parse(name, ...rest);
    if (!parsedLibraries.has(name)) parsedLibraries.set(name, parse(name, ...rest));
    return parsedLibraries.get(name);
  };
  const found = ts.getPreEmitDiagnostics(
    ts.createProgram(
      files.map((file) => join(app, file)),
      options,
      host,
    ),
  );
  return [...errors, ...found].map((error) => ts.formatDiagnostic(error, host));
}

async function publintMessages(name) {
  const tarball = new Uint8Array(readFileSync(tarballOf(name))).buffer;
  return (await publint({ pack: { tarball }, strict: true, level: "error" })).messages;
}

const tool = (name) => `${ROOT}node_modules/.bin/${name}`;
const tarballOf = (name) =>
  join(
    scratch,
    readdirSync(scratch).find((file) => file.startsWith(`svm-${name}-`)),
  );

function withDependencies(name) {
  const { dependencies, optionalDependencies } = MEMBERS.find((member) => member.name === name).manifest;
  return [
    name,
    ...Object.keys({ ...dependencies, ...optionalDependencies })
      .filter((other) => other.startsWith("@svm/"))
      .flatMap((other) => withDependencies(other.slice(5))),
  ];
}

/** A new app with the package and what that declares. */
function install(name, ...others) {
  const app = join(scratch, ["app", name, ...others].join("-"));
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  run(
    app,
    "npm",
    "install",
    "--no-audit",
    "--no-fund",
    "--prefer-offline",
    ...new Set([name, ...others].flatMap(withDependencies).map(tarballOf)),
  );
  return app;
}

beforeAll(() => void run(ROOT, process.execPath, "scripts/pack.mjs", scratch));
afterAll(() => rmSync(scratch, { recursive: true }));

test.each(MEMBERS.filter((member) => !member.manifest.private))(
  "the tarball of $name names its repository, and its peers at its own version",
  ({ name }) => {
    const packed = JSON.parse(run(scratch, "tar", "-xOf", tarballOf(name), "package/package.json"));
    expect(packed.repository.url).toBe("git+https://github.com/owner/name.git");
    for (const [peer, range] of Object.entries(packed.peerDependencies ?? {}))
      if (peer.startsWith("@svm/")) expect(range).toBe(packed.version);
  },
);

test.each(MEMBERS.filter((member) => !member.manifest.private))(
  "each link in the packed README of $name leads to a packed file, or to one in the repository",
  ({ name }) => {
    const files = run(scratch, "tar", "-tf", tarballOf(name)).split("\n");
    const prose = run(scratch, "tar", "-xOf", tarballOf(name), "package/README.md").replace(/```.*?```/gs, "");
    const links = [...prose.matchAll(/(?:\]\(|^\[.*\]: |(?:href|src)=")([^\s)"#]+)/gm)].map(([, link]) => link);
    const broken = links.filter((link) => {
      const [, path] = link.match(/^https:\/\/github.com\/owner\/name\/(?:blob|raw)\/abc\/(.*)/) ?? [];
      return path ? !existsSync(ROOT + path) : !link.startsWith("https:") && !files.includes(join("package", link));
    });
    expect(broken).toEqual([]);
  },
);

describe.each(LIBRARIES)("$name", ({ name, manifest: { name: packageName, exports } }) => {
  let app;
  beforeAll(() => {
    app = name === "gpu" || name === "onnx" ? install(name, "core") : install(name);
  });
  const examples = () => examplesIn(join(app, "node_modules", packageName, "README.md"));

  test("has its licence, and passes publint and attw", async () => {
    expect(readdirSync(join(app, "node_modules", packageName))).toContain("LICENSE");
    expect(await publintMessages(name)).toEqual([]);
    run(app, tool("attw"), tarballOf(name), "--profile", "esm-only", "--no-definitely-typed");
  });

  const needsRedis = name === "cluster";
  test.skipIf(needsRedis && lacksRedis)("runs its README's examples by import and by require", async () => {
    onTestFinished(stopAll);
    if (needsRedis) env.SVM_REDIS_URL = (await startRedis()).url;
    expect(examples().length).toBeGreaterThan(0);
    for (const { code, output } of examples()) {
      const required = code.replace(/^import (\{[^}]*\}) from (".*");/gm, "const $1 = require($2);");
      writeFileSync(join(app, "example.mjs"), code);
      writeFileSync(join(app, "example.cjs"), `(async () => {\n${required}})();`);
      for (const file of ["example.mjs", "example.cjs"]) expect(run(app, process.execPath, file)).toBe(output);
    }
  });

  test.each([
    ["nodenext", "nodenext"],
    ["bundler", "esnext"],
  ])("type-checks under %s", (moduleResolution, module) => {
    const entries = Object.keys(exports).map(
      (path, k) => `export * as entry${k} from "${packageName}${path.slice(1)}";\n`,
    );
    writeFileSync(join(app, "check.ts"), entries.join(""));
    expect(typeErrors(app, ["check.ts"], { module, moduleResolution })).toEqual([]);
  });

  if (name === "gpu")
    test("does not download webgpu, and says how to get it", () => {
      const program = 'import { openGpu } from "@svm/gpu"; openGpu().catch((error) => console.log(error.message));';
      expect(run(app, process.execPath, "--input-type=module", "-e", program)).toMatch(/npm install webgpu/);
    });

  if (name !== "core") return;

  test("takes the fastest back end with no set-up, on a worker too", () => {
    const program = `import { SVC } from "@svm/core";
      const models = [new SVC().fit([[0], [1]], [0, 1]), await new SVC().fitAsync([[0], [1]], [0, 1])];
      console.log(...models.map(({ report }) => report.backend));`;
    expect(run(app, process.execPath, "--input-type=module", "-e", program)).toBe(
      `${BACKEND_NAMES[0]} ${BACKEND_NAMES[0]}\n`,
    );
  });

  test("an app that only predicts bundles to under 64 kB gzipped", () => {
    const stdin = {
      contents: 'import { loadModel } from "@svm/core/predict"; globalThis.load = loadModel;',
      resolveDir: app,
    };
    const [{ contents }] = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false }).outputFiles;
    expect(gzipSync(contents).length).toBeLessThan(64_000);
  });

  test.skipIf(lacksBrowser).each(["dev", "build"])("trains in a Vite app in Chromium: %s", async (mode) => {
    writeFileSync(
      join(app, "index.html"),
      '<link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
    );
    writeFileSync(
      join(app, "main.js"),
      `import { gridSearch, SVC } from "@svm/core";
      import { loadModel } from "@svm/core/predict";
      const X = Array.from({ length: 60 }, (_, k) => [Math.sin(k), Math.cos(3 * k)]);
      const y = X.map(([a]) => a > 0);
      const svc = new SVC({ C: Infinity });
      window.outcome = Promise.all([svc.fit(X, y), svc.fitAsync(X, y), gridSearch(svc, { gamma: [1, 2] }, X, y).then(({ model }) => model)])
        .then((models) => models.map((model) => [loadModel(JSON.stringify(model)).score(X, y), ...model.report.warnings]));`,
    );
    const config = { root: app, configFile: false, logLevel: "error" };
    let url;
    if (mode === "dev") {
      const server = await (
        await createServer({ ...config, server: { host: "127.0.0.1", port: 0, watch: null } })
      ).listen();
      onTestFinished(() => server.close());
      [url] = server.resolvedUrls.local;
    } else {
      await build(config);
      const site = await serveFolder(join(app, "dist"));
      onTestFinished(() => site.close());
      ({ url } = site);
    }
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const errors = [];
    page
      .on("pageerror", (error) => errors.push(error))
      .on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(url, { timeout: 100_000 });
    expect([await page.evaluate("window.outcome"), errors]).toEqual([[[1], [1], [1]], []]);
  });
});

describe("a strict TypeScript project with every library", () => {
  let app;
  beforeAll(() => {
    app = install(...LIBRARIES.map(({ name }) => name));
  });

  test("gets the types that its data implies, and is told of misspellings", () => {
    // The addon is optional, so no other package's declarations may need it.
    const addon = join(app, "node_modules/@svm/native");
    renameSync(addon, `${addon}-absent`);
    onTestFinished(() => renameSync(`${addon}-absent`, addon));
    copyFileSync(`${ROOT}test/types/inference.ts`, join(app, "inference.ts"));
    expect(typeErrors(app, ["inference.ts"])).toEqual([]);
  });

  test("compiles every example in the manual and the READMEs", () => {
    const files = [...MANUAL, ...READMES].flatMap((page) => {
      const text = readFileSync(ROOT + page, "utf8");
      return [...text.matchAll(/```[jt]s\n(.*?)```/gs)].map(({ 1: code, index }) => {
        // The blank lines make an error's line number that of the page.
        const line = text.slice(0, index).split("\n").length;
        const file = `${page.replaceAll("/", "-")}-${line}.ts`;
        writeFileSync(join(app, file), "\n".repeat(line) + code);
        return file;
      });
    });
    expect(files.length).toBeGreaterThan(0);
    expect(typeErrors(app, files, { types: ["node"], typeRoots: [`${ROOT}node_modules/@types`] })).toEqual([]);
  });
});

describe("the command trains and predicts", () => {
  const check = (cwd, ...svm) => {
    writeFileSync(join(cwd, "sizes.csv"), "size,class\n1.5,small\n2.5,small\n8.5,large\n9.5,large\n");
    run(cwd, ...svm, "train", "sizes.csv", "-o", "model.json");
    expect(JSON.parse(readFileSync(join(cwd, "model.json"), "utf8")).report.backend).toBe(BACKEND_NAMES[0]);
    expect(run(cwd, ...svm, "predict", "model.json", "sizes.csv")).toBe("prediction\nsmall\nsmall\nlarge\nlarge\n");
  };

  test("from its tarball", async () => {
    const app = install("cli");
    expect(await publintMessages("cli")).toEqual([]);
    check(app, join(app, "node_modules/.bin/svm"));
  });

  describe("as the bundle that an install from git gets", () => {
    beforeAll(() => void run(ROOT, process.execPath, "scripts/bundle-cli.mjs", join(scratch, "svm.mjs")));

    test("alone", () => check(scratch, process.execPath, "svm.mjs"));

    test("or says how to get a GPU", () => {
      const args = ["svm.mjs", "train", `${ROOT}examples/spirals.train.svm`, "--gpu"];
      const { stderr } = spawnSync(process.execPath, args, { cwd: scratch, env, encoding: "utf8" });
      expect(stderr).toMatch(/npm install webgpu/);
    });

    test.skipIf(lacksRedis)("through Redis", async () => {
      onTestFinished(stopAll);
      const { url } = await startRedis();
      const worker = startProcess(process.execPath, ["svm.mjs", "worker", "--redis", url], { cwd: scratch });
      await worker.until(/Ready for tasks/);
      const tune = ["tune", `${ROOT}examples/spirals.train.svm`, "--gamma", "8", "-C", "1,10", "--redis", url];
      run(scratch, process.execPath, "svm.mjs", ...tune);
      await worker.until(/finished/, 5);
    });
  });
});
