#!/usr/bin/env node
import { main } from "./main.js";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early, which is no failure.
  if (error.code === "EPIPE") process.exit(0);
  process.stderr.write(`error: cannot write to standard output: ${error.message}\n`);
  process.exit(1);
});

// Past a limit on file size, the write must fail with an error. The signal would end the process in silence.
process.on("SIGXFSZ", () => {});

process.exitCode = await main(process.argv.slice(2), process);
