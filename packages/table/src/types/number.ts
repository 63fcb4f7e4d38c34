// Numbers, with their decimal mark and any currency, percent sign or unit of measure.

import { BOOLEAN, describe, oneOf, remedy } from "@svm/linalg";
import { type Decimal, fitsUnit, readMeasure, readNumber } from "../cells/numbers.js";
import { PlainNumber } from "../cells/plain-number.js";
import { isPlain } from "../cells/values.js";
import { majority, type Survey, type Tally, unanimous } from "../columns/survey.js";
import type { Claim, ColumnType, Doubt, Evidence } from "./column-type.js";
import { areDigitDates } from "./date.js";

export interface NumberFormat {
  readonly decimal?: Decimal;
  /** A currency, a percent sign, or a measure such as "mm". */
  readonly unit?: string;
  /** Whether a column with no unit holds shares, so that a later 12% may stand for 0.12. */
  readonly takesPercent?: boolean;
  /** Whether `true` and `false` stand for 1 and 0, as they do where the column has no other numbers. */
  readonly takesBoolean?: boolean;
  /** Only in models of the first release, which read a later 1.200 as 1.2 though the column had decimal commas. */
  readonly takesPoint?: boolean;
}

const plain = /* @__PURE__ */ new PlainNumber();

export const NUMBER: ColumnType<"quantity", NumberFormat> = {
  gives: "quantity",
  numbersThings: true,
  formatRules: {
    decimal: oneOf(".", ","),
    unit: { expected: "a string", accepts: (value) => typeof value === "string" },
    takesPercent: BOOLEAN,
    takesBoolean: BOOLEAN,
    takesPoint: BOOLEAN,
  },
  read(cell, format) {
    if (!isPlain(cell) || (typeof cell === "boolean" && !format.takesBoolean)) return undefined;
    const value = typeof cell === "string" ? numberOf(cell.trim(), format) : Number(cell);
    return Number.isFinite(value) ? value : undefined;
  },
  expected({ decimal, unit }) {
    const inUnit = unit ? `in ${unit}` : "with no unit";
    return `a finite number such as 1234${decimal ?? "."}5, ${inUnit}${decimal ? "" : " (a comma could be either mark)"}`;
  },
  inFile: {
    common(surveys) {
      const ofNumbers = surveys.filter(({ numbers, filled }) => 2 * numbers > filled);
      return { decimal: unanimous(ofNumbers.map(({ onlyWith }) => majority(onlyWith))) };
    },
    plain(text, { decimal = ".", unit = "" }) {
      if (unit === "" && plain.read(text) && (plain.mark ?? decimal) === decimal) return plain.value;
      const readings = readNumber(text) ?? readMeasure(text);
      if (readings === undefined || Number.isNaN(readings[decimal])) return undefined;
      return fitsUnit(readings.unit, unit) || readNumber(text)?.[decimal] === 0 ? readings[decimal] : undefined;
    },
    scanned(survey, { decimal, unit = "" }) {
      const hasOtherMark = decimal === "," ? survey.hasPlainPoints : survey.hasPlainCommas;
      return fitsUnit("", unit) && !hasOtherMark ? survey.scanned : undefined;
    },
    problem(text, { decimal = ".", unit }) {
      const readings = readNumber(text) ?? (unit ? readMeasure(text) : undefined);
      if (readings === undefined) return ["is not a finite number"];
      return Number.isNaN(readings[decimal])
        ? [`is not a number with the decimal mark "${decimal}"`, remedy("If the mark is wrong, name it", "decimal")]
        : [`differs from the rest of the column in its currency, percent sign or unit (${unit || "none"})`];
    },
    remedies: ({ onlyWith, words }, { decimal }) =>
      onlyWith[decimal === "." ? "," : "."].count > words.count
        ? [remedy("Use one decimal mark throughout"), remedy("Name the mark", "decimal")]
        : [remedy("To read it as numbers, say so", "numbers"), remedy("List the words that mean no value", "missing")],
  },
};

export function claimNumber(column: Evidence<NumberFormat>): Claim<NumberFormat> | undefined {
  if (!column.isForced && areDigitDates(column)) return undefined;
  return acceptMeasures(column) ?? acceptNumbers(column);
}

/** Besides the column's own spelling, it takes what can mean only one thing, such as 2.5 among decimal commas. */
function numberOf(text: string, { decimal, unit = "", takesPercent, takesPoint }: NumberFormat): number {
  const bare = /[box]/i.test(text) ? NaN : Number(text);
  if (!Number.isNaN(bare) && (decimal !== "," || takesPoint) && unit === "") return bare;
  const readings = readNumber(text) ?? (unit === "" ? undefined : readMeasure(text));
  if (!readings) return NaN;
  const found = readings.unit;
  // 1,200 could be 1.2, but not in dollars or pounds.
  if (!decimal && text.includes(",") && !Number.isNaN(readings[","]) && !/^[$£]$/.test(found)) return NaN;
  const value = Number.isNaN(readings[decimal ?? "."]) ? bare : readings[decimal ?? "."];
  const isShare = unit === "%" && found === "" && Math.abs(value) <= 1;
  const fits = fitsUnit(found, unit) || (unit === "" && (found !== "%" || takesPercent));
  return value === 0 || isShare || fits ? value : NaN;
}

/** Most cells have one unit of measure. In a file one in twenty may have another, or be no number. */
function acceptMeasures(column: Evidence<NumberFormat>): Claim<NumberFormat> | undefined {
  const { survey, given, file, isForced } = column;
  const { measures, filled, numbers } = survey;
  const unit = measures && commonUnit(measures);
  if (!measures || !unit) return undefined;
  const { count } = measures.units.get(unit) as Tally;
  const misfits = filled - count - (fitsUnit("", unit) ? numbers : 0);
  if (2 * count <= filled || (misfits > (file ? filled / 20 : 0) && !isForced)) return undefined;
  const { decimal, doubt } = chooseDecimal(measures, column);
  return claim(survey, { decimal, unit: given.unit || file?.earlier.unit || unit }, [doubt]);
}

function acceptNumbers(column: Evidence<NumberFormat>): Claim<NumberFormat> | undefined {
  const { survey, given, file, isForced } = column;
  // Among fractions, 007 is only a padded number.
  const areCodes = survey.codes.count > 0 && survey.wholes.count === survey.numbers;
  if (!isForced && (areCodes || 2 * survey.numbers <= survey.filled)) return undefined;
  const { decimal, doubt } = chooseDecimal(survey, column);
  const found = commonUnit(survey);
  // A later file may write the percentages as fractions.
  const earlier = file?.earlier.unit === "%" && !found ? undefined : file?.earlier.unit;
  const unit = given.unit || earlier || found;
  if (!file) {
    const isFlag = (cell: unknown): boolean => Number(cell) === 0 || Number(cell) === 1;
    const takesBoolean = survey.hasBooleans && column.values().every(isFlag);
    return { format: { decimal, unit, ...(takesBoolean && { takesBoolean }) } };
  }
  const percent = unit === "%" ? survey.units.get(unit) : undefined;
  const share = percent && {
    code: "PERCENT_AS_SHARE",
    row: percent.row,
    cause: `${describe(percent.cell)} was read as ${readNumber(percent.cell)?.[decimal ?? "."]}. Write later values as fractions too, or with a percent sign.`,
  };
  const twins = isForced ? undefined : survey.twins;
  const merger = twins && {
    code: "SAME_NUMBER",
    row: twins.row,
    cause: `${describe(twins.short)} and ${describe(twins.long)} were read as one number.`,
    remedies: [remedy("If they are two labels, read the column as text", "text")],
  };
  // A 12 among percentages is a number all the same, though it could be 12% or 1200%.
  const bare = [...survey.units.values()].reduce((rest, { count }) => rest - count, survey.numbers);
  return { ...claim(survey, { decimal, unit }, [doubt, share, merger]), excused: percent && bare };
}

function claim(survey: Survey, format: NumberFormat, doubts: (Doubt | undefined)[]): Claim<NumberFormat> {
  const hasMarks = [survey, survey.measures].some((cells) => cells && cells.numbers > cells.wholes.count);
  return { format, needed: hasMarks ? format : { unit: format.unit }, doubts };
}

function commonUnit({ units, numbers }: Survey): string | undefined {
  const [unit, tally] = [...units].sort(([, a], [, b]) => b.count - a.count)[0] ?? [];
  // 12 means the same as $12, but not the same as 12%.
  return unit === "%" && 2 * tally.count < numbers ? undefined : unit;
}

interface Choice {
  readonly decimal: Decimal | undefined;
  readonly doubt?: Doubt;
}

/** From the option, the column's cells, its earlier format, the other columns, the training file, and convention, in that order. */
function chooseDecimal(survey: Survey, { given, file }: Evidence<NumberFormat>): Choice {
  if (given.decimal) return { decimal: given.decimal };
  const guess = (decimal: Decimal, example: Tally): Choice =>
    !file || file.trained.decimal ? { decimal: file?.trained.decimal } : { decimal, doubt: doubtOf(decimal, example) };
  const { ".": points, ",": commas } = survey.unsureWith;
  const own = majority(survey.onlyWith);
  if (own) {
    // One mistyped "1,5" must not multiply a column of 1.234 by a thousand without a warning.
    const grouped = own === "." ? commas : points;
    const isThin = survey.onlyWith[own].count * 20 < grouped.count;
    const isContested = grouped.count > 0 && survey.onlyWith[own === "." ? "," : "."].count > 0;
    const isOdd = own === "," && file?.separator === "," && grouped.count > survey.onlyWith[own].count;
    const isUsual = !file && own === "." && !isContested;
    return (isThin || isContested || isOdd) && !isUsual ? guess(own, grouped) : { decimal: own };
  }
  if (!file) return { decimal: undefined };
  const { earlier, common, trained, separator, width } = file;
  if (earlier.decimal) return { decimal: earlier.decimal };
  if (common.decimal) {
    // In a comma-separated file, a quoted "1,2" may be a list, which is weak evidence against a decimal point.
    const isWeak = common.decimal === "," && separator === "," && points.count > 0;
    return isWeak ? guess(",", points) : { decimal: common.decimal };
  }
  // Where commas do not separate the cells, 1.200 may be 1200 as the training file wrote it.
  if (trained.decimal === "," && (separator !== "," || width === 1)) return { decimal: "," };
  if (commas.count > 0) return guess(separator === ";" ? "," : ".", commas);
  const looksGrouped = separator !== "," && points.count >= 3 && survey.wholes.count > 0;
  return points.count > 0 && (separator === ";" || looksGrouped) ? guess(".", points) : { decimal: "." };
}

function doubtOf(decimal: Decimal, { cell, row }: Tally): Doubt {
  const other = decimal === "." ? "," : ".";
  const readings = readNumber(cell) ?? readMeasure(cell);
  return {
    code: "AMBIGUOUS_NUMBER",
    row,
    cause: `${describe(cell)} was read as ${readings?.[decimal]}, but the file does not show which decimal mark it uses.`,
    remedies: [remedy(`If it is ${readings?.[other]}, say so`, "decimal", other)],
  };
}
