import { writeSync } from "node:fs";
import type { Progress } from "@svm/core";

const CLEAR_LINE = "\r\x1b[K";
const REDRAW_SECONDS = 0.1;

/** Runs `work` with a bar on standard error, if that is a terminal. */
export async function withProgressBar<Result>(
  work: (onProgress?: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return work();
  let drawnAt = 0;
  // A fit blocks the event loop, so a stream's queued writes would not show until it ended.
  const draw = (text: string): void => {
    try {
      writeSync(process.stderr.fd, CLEAR_LINE + text);
    } catch {
      // A paused terminal must not end the fit.
    }
  };
  try {
    return await work(({ fraction, iterations, seconds }) => {
      if (seconds - drawnAt < REDRAW_SECONDS) return;
      drawnAt = seconds;
      const bar = "█".repeat(Math.round(24 * fraction)).padEnd(24, "░");
      const line = `${bar} ${Math.floor(100 * fraction)}%  ${iterations} steps  ${seconds.toFixed(1)} s`;
      draw(line.slice(0, (process.stderr.columns || 80) - 1));
    });
  } finally {
    if (drawnAt > 0) draw("");
  }
}
