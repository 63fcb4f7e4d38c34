import { once } from "node:events";
import { formatGeneral, SvmError } from "@svm/core";
import type { LibsvmData } from "@svm/data";
import { counted } from "@svm/linalg";
import { checkOneStandardInput, readData, readText, withFileName } from "../input/files.js";
import { currentRun } from "../io.js";
import { checkWritable, writeOutput } from "../output/files.js";
import { print, printMessage } from "../terminal/print.js";
import { type Arguments, badUsage, flagNumber, type Program } from "./program.js";
import { featureRanges, type Interval, parseRanges, printRanges, type Ranges } from "./ranges.js";

export const SCALE: Program = {
  name: "scale",
  summary: "print the data with each feature mapped onto one interval, as svm-scale does",
  files: ["DATA"],
  flags: [
    ["-l LOWER", "where a feature's least value goes (default: -1)"],
    ["-u UPPER", "where its largest goes (default: 1)"],
    ["-y LOWER UPPER", "scale the targets too, onto this interval"],
    ["-s FILE", "save the ranges here"],
    ["-r FILE", "use the ranges and limits that -s saved"],
  ],
  example: "svm libsvm scale -s ranges train > train.scaled\n  svm libsvm scale -r ranges test > test.scaled",
  run: scale,
};

const CHUNK_LENGTH = 2 ** 16;

async function scale(given: Arguments): Promise<void> {
  const [path] = given.files;
  const onto = checkInterval("-l and -u", [given.number("-l", -1), given.number("-u", 1)]);
  const targetLimits = given.values("-y")?.map((word) => flagNumber("-y", word));
  const targetOnto = targetLimits && checkInterval("-y", targetLimits);
  const savePath = given.values("-s")?.[0];
  const restorePath = given.values("-r")?.[0];
  if (savePath !== undefined && restorePath !== undefined)
    throw badUsage("-s and -r cannot go together. Save the training file's ranges, and restore them for other files.");
  checkOneStandardInput(path, restorePath);
  if (savePath !== undefined) checkWritable(savePath, [path]);

  const restored = restorePath === undefined ? undefined : await readRanges(restorePath);
  const data = await readData(path, true, true);
  const found = featureRanges(data.X);
  const from: Interval = [
    data.y.reduce((a, b) => Math.min(a, b), data.y[0] ?? 0),
    data.y.reduce((a, b) => Math.max(a, b), data.y[0] ?? 0),
  ];
  const ranges: Ranges = {
    onto,
    features: found,
    ...restored,
    target: restored?.target ?? (targetOnto && { from, onto: targetOnto }),
  };
  const dropped = [...found.keys()].filter((index) => !ranges.features.has(index));
  if (dropped.length > 0) {
    const which = `${counted(dropped.length, "feature")}, from index ${dropped[0]} on`;
    printMessage(`warning: ${restorePath} has no range for ${which}. Such a feature is left out.`);
  }
  if (savePath !== undefined) await writeOutput(savePath, printRanges(ranges));
  const written = await printScaled(data, ranges);
  const read = data.X.values.length;
  if (written > read && ranges.onto[0] !== 0)
    printMessage(
      `warning: scaling turned ${read} stored values into ${written}. Data with no negative value stays sparse with -l 0.`,
    );
}

function checkInterval(flags: string, [lower, upper]: readonly number[]): Interval {
  if (lower < upper) return [lower, upper];
  throw badUsage(`${flags} must give a lower limit below the upper one, got ${lower} and ${upper}.`);
}

async function readRanges(path: string): Promise<Ranges> {
  const text = await readText(path);
  const ranges = withFileName(path, () => parseRanges(text));
  if (!/[\r\n]\s*$/.test(text.slice(-80)))
    printMessage(`warning: ${path} has no line end after its last number, so it may be cut off there. [MAYBE_CUT_OFF]`);
  return ranges;
}

/** The least and greatest values map exactly to the ends of the new range. */
function mapped(value: number, [least, most]: Interval, [lower, upper]: Interval): number {
  if (value === least) return lower;
  if (value === most) return upper;
  const result = lower + ((upper - lower) * (value - least)) / (most - least);
  if (Number.isFinite(result) && Number.isFinite(most - least)) return result;
  throw new SvmError(
    "NUMERIC_OVERFLOW",
    `${value} cannot be scaled by the range from ${least} to ${most}. Check the data.`,
  );
}

/** Returns how many values it wrote. */
async function printScaled({ X, y, groups }: LibsvmData, { target, onto, features }: Ranges): Promise<number> {
  const pairOf = (index: number, value: number): string => {
    const from = features.get(index);
    const scaled = from ? mapped(value, from, onto) : 0;
    return scaled === 0 ? "" : `${index}:${formatGeneral(scaled)} `;
  };
  // Features whose 0 scales to another value, so that every row must write them.
  const shifted = [...features.keys()].map((index) => ({ index, pair: pairOf(index, 0) })).filter(({ pair }) => pair);
  let written = 0;
  let chunk = "";
  for (const [row, label] of y.entries()) {
    const pairs: string[] = [];
    let next = 0;
    for (let at = X.indptr[row]; at < X.indptr[row + 1]; at++) {
      const index = X.indices[at];
      for (; next < shifted.length && shifted[next].index <= index; next++)
        if (shifted[next].index < index) pairs.push(shifted[next].pair);
      const pair = pairOf(index, X.values[at]);
      if (pair) pairs.push(pair);
    }
    for (; next < shifted.length; next++) pairs.push(shifted[next].pair);
    written += pairs.length;
    chunk += `${formatGeneral(target ? mapped(label, target.from, target.onto) : label, 17)} ${groups ? `qid:${groups[row]} ` : ""}${pairs.join("")}\n`;
    if (chunk.length < CHUNK_LENGTH && row < y.length - 1) continue;
    if (!print(chunk)) await once(currentRun().io.stdout, "drain");
    chunk = "";
  }
  return written;
}
