import { writeSync } from "node:fs";
import { currentRun } from "../io.js";

interface Progress {
  readonly fraction: number;
  readonly seconds: number;
  /** Of one fit. */
  readonly iterations?: number;
  /** Of a search. */
  readonly done?: number;
  readonly total?: number;
}

const CLEAR_LINE = "\r\x1b[K";
const REDRAW_SECONDS = 0.1;

function duration(seconds: number): string {
  return seconds < 100
    ? `${Math.ceil(seconds)} s`
    : seconds < 6000
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;
}

/** Runs `work` with a bar on standard error, if that is a terminal. `clear` erases the bar, to print a message. */
export async function withProgressBar<Result>(
  work: (onProgress: ((progress: Progress) => void) | undefined, clear: () => void) => Promise<Result>,
  unit: string = "fits",
): Promise<Result> {
  const { stderr, env } = currentRun().io;
  const { fd } = stderr;
  if (!stderr.isTTY || fd === undefined || env.TERM === "dumb") return work(undefined, () => {});
  let drawnAt = 0;
  // A fit blocks the event loop, so a stream's queued writes would not show until it ended.
  const draw = (text: string): void => {
    try {
      writeSync(fd, CLEAR_LINE + text);
    } catch {
      // A paused terminal must not end the fit.
    }
  };
  const clear = (): void => {
    if (drawnAt > 0) draw("");
  };
  try {
    return await work(({ fraction, iterations, done, total, seconds }) => {
      // Each stage counts its seconds from 0.
      if (seconds < REDRAW_SECONDS || Math.abs(seconds - drawnAt) < REDRAW_SECONDS) return;
      drawnAt = seconds;
      const bar = "█".repeat(Math.round(24 * fraction)).padEnd(24, "░");
      const detail =
        total === undefined
          ? `${iterations} steps  ${seconds.toFixed(1)} s`
          : `${done}/${total} ${unit}  about ${duration((seconds * (1 - fraction)) / fraction)} left`;
      const line = `${bar} ${Math.floor(100 * fraction)}%  ${detail}`;
      draw(line.slice(0, (stderr.columns || 80) - 1));
    }, clear);
  } finally {
    clear();
  }
}
