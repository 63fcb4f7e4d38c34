// app/check.js on each runtime itself, with the built packages installed beside it, @svm/native among them.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchBrowser, openInFirefox } from "../../test-support/browser.js";
import { useSoftwareGpu } from "../../test-support/gpu.js";
import { LIBRARIES } from "../../test-support/workspace.js";

const app = join(import.meta.dirname, "dist");
const tool = (name) => join(import.meta.dirname, "node_modules/.bin", name);
const env = {
  PATH: process.env.PATH,
  HOME: join(app, "node_modules/.home"),
  NO_COLOR: "1",
  OUTCOME: join(app, "outcome.json"),
  NEXT_TELEMETRY_DISABLED: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};

function run(program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: app,
    env,
    encoding: "utf8",
    timeout: 110_000,
  });
  expect(status, `${error ?? ""}${stdout}${stderr}`).toBe(0);
  return stdout + stderr;
}

function start(program, ...args) {
  const child = spawn(program, args, { cwd: app, env });
  onTestFinished(async () => void (child.kill() && (await once(child, "exit"))));
  return child;
}

const printed = (output) => JSON.parse(/\{"backend".*/.exec(output)?.[0] ?? output);
const bundle = (entry) =>
  buildSync({ entryPoints: [join(app, entry)], bundle: true, format: "esm", write: false }).outputFiles[0].text;

let results;
/** Where no worker can start, `fitAsync` says so. */
const outcome = (backend, ...warnings) => ({ backend, warnings, results });

beforeAll(() => {
  rmSync(app, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, "app"), app, { recursive: true });
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  const install = (from, to) => cpSync(from, join(app, "node_modules", to), { recursive: true, dereference: true });
  for (const { folder, manifest } of LIBRARIES.filter(({ name }) => name !== "cluster")) {
    for (const path of ["package.json", ...manifest.files.map((pattern) => pattern.split("/")[0])])
      install(join(folder, path), join(manifest.name, path));
    for (const other of Object.keys(manifest.dependencies ?? {}))
      if (!other.startsWith("@svm/")) install(join(folder, "node_modules", other), other);
  }
  mkdirSync(env.HOME);
  ({ results } = printed(run(process.execPath, "print.js")));
});

test("Node gives the right answers", () => {
  expect(results).toMatchObject({ libsvm: [1, -1], text: [1, 0] });
  expect(new Set(results.rows.flat())).toEqual(new Set(["red", "écru"]));
  for (const copies of [results.rows, results.table, results.kernel])
    expect(copies).toEqual(copies.map(() => copies[0]));
});

test.each([
  ["Bun", "native", ["bun", "--no-install"]],
  ["Deno", "native", ["deno", "run", "--no-remote", "--allow-read", "--allow-env", "--allow-sys", "--allow-ffi"]],
  ["Deno with no permission", "wasm", ["deno", "run", "--no-remote"]],
])("%s", (_, backend, [name, ...args]) => {
  expect(printed(run(tool(name), ...args, "print.js"))).toEqual(outcome(backend));
});

test("Deno fits on a GPU, through wgpu, which is Firefox's WebGPU too", () => {
  useSoftwareGpu(env);
  const found = printed(run(tool("deno"), "run", "--no-remote", "gpu.js"));
  expect(found).toEqual({ backend: "gpu", ratio: expect.closeTo(1, 5) });
});

test.each([
  ["without", 'compatibilityDate = "2024-09-01"'],
  ["with early", 'compatibilityDate = "2024-09-23", compatibilityFlags = ["nodejs_compat"]'],
  ["with", 'compatibilityDate = "2026-06-01", compatibilityFlags = ["nodejs_compat"]'],
])("Cloudflare Workers %s Node compatibility", (_, settings) => {
  writeFileSync(join(app, "bundled.js"), bundle("worker.js"));
  writeFileSync(
    join(app, "workerd.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      modules = [(name = "main", esModule = embed "bundled.js")], ${settings}))]);`,
  );
  expect(printed(run(tool("workerd"), "test", "workerd.capnp"))).toEqual(outcome("plain", "NO_WORKER"));
});

test.each(["node", "jsdom"])("Jest's %s environment, in CommonJS", (environment) => {
  // Jest would take the app's files for ES modules, which it supports only behind a flag.
  writeFileSync(join(app, "package.json"), "{}");
  onTestFinished(() => writeFileSync(join(app, "package.json"), '{ "type": "module" }'));
  rmSync(env.OUTCOME, { force: true });
  run(tool("jest"), "--env", environment, "--testMatch", "**/check.spec.cjs", "--cacheDirectory", env.HOME);
  expect(JSON.parse(readFileSync(env.OUTCOME, "utf8"))).toEqual(outcome("native"));
});

test("Next.js, on its edge runtime and on Node", async () => {
  writeFileSync(
    join(app, "next.config.js"),
    `export default { turbopack: { root: ${JSON.stringify(import.meta.dirname)} } };`,
  );
  expect(run(tool("next"), "build")).not.toMatch(/@svm/);
  const server = start(tool("next"), "start", "--hostname", "127.0.0.1", "--port", "0");
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  await expect.poll(() => log, { timeout: 60_000 }).toMatch(/Ready/);
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(log);
  const get = async (route) => printed((await (await fetch(`${url}/api/${route}`)).text()) || log);
  expect(await get("edge")).toEqual(outcome("wasm", "NO_WORKER"));
  expect(await get("node")).toEqual(outcome("wasm"));
});

test("webpack, for Node", async () => {
  const { default: webpack } = await import("webpack");
  const output = { path: app, filename: "webpacked.cjs" };
  const config = {
    context: app,
    entry: "./print.js",
    target: "node",
    mode: "production",
    optimization: { minimize: false },
    output,
  };
  const stats = await new Promise((resolve) => webpack(config, (error, found) => resolve(error ?? found)));
  expect(stats.toString("errors-warnings")).toBe("webpack compiled successfully");
  expect(printed(run(process.execPath, "webpacked.cjs")).results).toEqual(results);
});

describe("on a cross-origin isolated page", () => {
  /** Serves the page, has `open` show it, and gives what it posts back. */
  async function posted(open, prelude = "") {
    const script = prelude + bundle("page.js");
    const server = createServer(async (request, response) => {
      if (request.url === "/outcome") server.emit("outcome", JSON.parse(await text(request)));
      const isScript = request.url === "/page.js";
      response.writeHead(200, {
        "Content-Type": isScript ? "text/javascript" : "text/html",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Embedder-Policy": "require-corp",
      });
      response.end(isScript ? script : '<!doctype html><script type="module" src="/page.js"></script>');
    });
    onTestFinished(() => server.close().closeAllConnections());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const [[found]] = await Promise.all([once(server, "outcome"), open(server.address().port)]);
    return found;
  }

  test("Firefox", async () => {
    const open = (port) => onTestFinished(openInFirefox(`http://127.0.0.1:${port}/`));
    expect(await posted(open)).toEqual(outcome("wasm"));
  });

  test("Chromium with Safari's streams", async () => {
    const open = async (port) => {
      const browser = await launchBrowser();
      onTestFinished(() => browser.close());
      await (await browser.newPage()).goto(`http://127.0.0.1:${port}/`);
    };
    expect(await posted(open, "delete ReadableStream.prototype[Symbol.asyncIterator];")).toEqual(outcome("wasm"));
  });
});
