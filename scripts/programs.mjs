// Runs programs with no shell between, so that an argument arrives as it is, whatever spaces or signs it has.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** On Windows npm and npx are batch files, which need a shell. Node is given the script that each would start. */
function commandLine(program, args) {
  if (process.platform !== "win32" || !["npm", "npx"].includes(program)) return [program, args];
  const caller = process.env.npm_execpath ?? "";
  const folder =
    basename(caller) === "npm-cli.js" ? dirname(caller) : join(dirname(process.execPath), "node_modules/npm/bin");
  return [process.execPath, [join(folder, `${program}-cli.js`), ...args]];
}

/** Runs a program, and returns its status and output. */
export function attempt(program, args, { quiet = false, cwd = root } = {}) {
  const stdio = quiet ? ["ignore", "pipe", "pipe"] : "inherit";
  return spawnSync(...commandLine(program, args), { cwd, stdio, encoding: "utf8" });
}

/** Shows why a program failed, and ends this one. */
export function exitWith({ error, status, stdout, stderr }) {
  if (error) console.error(`Could not run ${error.path}: ${error.message}`);
  else process.stderr.write((stdout ?? "") + (stderr ?? ""));
  process.exit(status ?? 1);
}

/** Runs a program and ends this one if it fails. A quiet program's output is shown only then. */
export function run(program, args, options) {
  const result = attempt(program, args, options);
  if (result.status !== 0) exitWith(result);
}

/** Runs the pinned pnpm. npx also puts it on the PATH, where turbo looks for it. */
export function pnpm(args, options) {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  run("npx", ["--yes", packageManager, ...args], options);
}
