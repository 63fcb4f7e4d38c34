import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Tests that need redis-server are skipped without it, unless SVM_TEST_ALL demands every test. */
export const lacksRedis = !process.env.SVM_TEST_ALL && Boolean(spawnSync("redis-server", ["--version"]).error);

const cleanups = [];

/** Ends every process started here and removes their folders. For `afterEach`. */
export async function stopAll() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

/** Has `stopAll` run one more cleanup. */
export const onStop = (cleanup) => void cleanups.push(cleanup);

/** A folder that lasts until `stopAll`. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "svm-redis-"));
  cleanups.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A process whose output can be waited for. It lasts until `stopAll` at most. */
export function startProcess(command, args, options = {}) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const printed = { stdout: "", stderr: "" };
  const checks = new Set();
  for (const stream of ["stdout", "stderr"])
    child[stream].setEncoding("utf8").on("data", (text) => {
      printed[stream] += text;
      for (const check of checks) check();
    });
  child.on("error", (error) => {
    printed.stderr += error.message;
  });
  const ended = new Promise((resolve) => child.on("close", (status) => resolve({ status, ...printed })));
  const log = () => printed.stdout + printed.stderr;
  const count = (pattern) => log().match(new RegExp(pattern, "g"))?.length ?? 0;
  const stop = (signal = "SIGKILL") => {
    child.kill(signal);
    return ended;
  };
  cleanups.push(stop);
  /** Resolves once the pattern has been printed so many times. */
  const until = (pattern, times = 1) =>
    new Promise((resolve, reject) => {
      const check = () => count(pattern) >= times && checks.delete(check) && resolve();
      checks.add(check);
      check();
      ended.then(() => reject(new Error(`${command} ended before printing ${pattern}:\n${log()}`)));
    });
  return { log, count, until, ended, stop, send: (signal) => child.kill(signal) };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A redis-server on a free loopback port. `settings` gives more flags from that port. */
export async function startRedis(settings = (_port) => []) {
  const folder = temporaryFolder();
  const launch = async (port) => {
    const flags = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", "", ...settings(port)];
    const server = startProcess("redis-server", flags.map(String));
    await server.until(/Ready to accept connections/);
    return server;
  };
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    try {
      let server = await launch(port);
      return {
        port,
        url: `redis://127.0.0.1:${port}`,
        send: (signal) => server.send(signal),
        kill: () => server.stop(),
        /** After `kill`: on the same port, with whatever it had written to disk. */
        async restart() {
          server = await launch(port);
        },
      };
    } catch (error) {
      // Someone else may have taken the port in between.
      if (attempt === 3) throw error;
    }
  }
}
