#!/usr/bin/env node
import manifest from "../package.json" with { type: "json" };

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early, which is no failure.
  if (error.code === "EPIPE") process.exit(0);
  process.stderr.write(`error: cannot write to standard output: ${error.message}\n`);
  process.exit(1);
});

// Past a limit on file size, the write must fail with an error. The signal would end the process in silence.
process.on("SIGXFSZ", () => {});

const argv = process.argv.slice(2);
// Scripts ask for the version to see whether the command is there, and the answer needs nothing loaded.
if (argv.length === 1 && ["--version", "-V"].includes(argv[0])) process.stdout.write(`${manifest.version}\n`);
else process.exitCode = await (await import("./main.js")).main(argv, process);
