import { readKernelData, type StationaryKernel } from "@svm/kernels/internal";
import { BOOLEAN, NON_NEGATIVE, oneOf, POSITIVE, type Rule, WHOLE } from "@svm/linalg";
import { copyData, Field } from "@svm/linalg/internal";
import type { Spelling, TypeName } from "@svm/table";
import { CELL_FORMATS, TYPE_NAMES, UNUSED_ROLES } from "@svm/table/internal";
import { FeatureMap } from "./feature-map.js";
import { migrateStep } from "./migrate.js";
import { COMPONENTS } from "./options.js";
import { Scaling } from "./scaling.js";
import type { Step } from "./step.js";
import { CYCLE_DAYS } from "./table/cycles.js";
import { TableEncoding } from "./table/encoding.js";
import type { CategoryColumn, Contrast, Cycle, Ranks, TableColumn } from "./table-columns.js";
import type { TextEncoding } from "./text/encoding.js";
import { readTextEncoding } from "./text/load.js";
import { UnitScaling } from "./unit-scaling.js";

/** Checks and opens a fitted step from `JSON.parse(JSON.stringify(step))`, or from `step.toJSON()`. */
export function loadStep(saved: object): Step {
  return readStep(new Field(saved, "step"));
}

/** Each step must give as many columns as the next takes, and the last one `columns`. */
export function readSteps(field: Field, columns: number): Step[] {
  const steps = field.items().map(readStep);
  const bad = steps.findIndex((step, k) => step.outputWidth !== (steps[k + 1]?.inputWidth ?? columns));
  if (bad >= 0)
    throw field
      .items()
      [bad].refuse(`gives ${steps[bad].outputWidth} columns, but the next step expects a different number.`);
  return steps;
}

const TRUE: Rule = { expected: "true", accepts: (value) => value === true };

function texts(field: Field): string[] {
  return field.items().map((item) => item.text());
}

function readSpelling(field: Field): Spelling {
  return {
    missing: texts(field.get("missing")),
    notMissing: texts(field.get("notMissing")),
    decimal: field.get("decimal").orNull(oneOf(".", ",")),
    dateOrder: field.get("dateOrder").orNull(oneOf("dmy", "mdy")),
    formats: copyData(field.get("formats").as<Spelling["formats"]>(CELL_FORMATS)),
  };
}

/** A field that may be absent, as an object to spread. */
function optional<Name extends string, Value>(
  field: Field,
  name: Name,
  read: (found: Field) => Value,
): Partial<Record<Name, Value>> {
  const found = field.get(name);
  return found.value === undefined ? {} : ({ [name]: read(found) } as Record<Name, Value>);
}

function readRanks(field: Field): Ranks {
  const quantiles = Array.from(field.get("quantiles").numbers());
  if (quantiles.length === 0 || quantiles.some((value, k) => value <= quantiles[k - 1]))
    throw field.get("quantiles").refuse("must be one or more rising numbers.");
  return { quantiles, ranks: Array.from(field.get("ranks").numbers(quantiles.length)) };
}

function readCodes(field: Field, count: number): CategoryColumn["codes"] {
  const features = Array.from(field.get("features").numbers(count));
  if (!features.every((feature) => Number.isInteger(feature) && feature >= 0 && feature < count))
    throw field.get("features").refuse(`must be whole numbers below ${count}.`);
  return { features, values: Array.from(field.get("values").numbers(count)) };
}

function readColumn(field: Field): TableColumn {
  const name = field.get("name").text();
  const type = field.get("type").as<TypeName | "ignore">(oneOf(...TYPE_NAMES, "ignore"));
  if (type === "ignore") return { name, type, reason: field.get("reason").as(oneOf(...UNUSED_ROLES)) };
  const common = {
    name,
    missing: field.get("missing").size(),
    optional: field.get("optional").as<boolean>(BOOLEAN),
    ...optional(field, "weight", (weight) => weight.as<number>(NON_NEGATIVE)),
    ...optional(field, "strict", (strict) => strict.as<true>(TRUE)),
  };
  if (type === "text") return { ...common, type, features: field.get("features").size() };
  const divisor = optional(field, "spread", (spread) => spread.as<number>(POSITIVE));
  const range = optional(field, "range", (ends) => Array.from(ends.numbers(2)));
  if (type === "vector") {
    const fill = Array.from(field.get("fill").numbers());
    return { ...common, type, fill, ...range, unitLength: field.get("unitLength").as<boolean>(BOOLEAN), ...divisor };
  }
  if (type === "category") {
    const categories = texts(field.get("categories"));
    if (categories.length === 0) throw field.refuse("has no categories.");
    const codes = optional(field, "codes", (found) => readCodes(found, categories.length));
    return { ...common, type, categories, ...codes, ...divisor };
  }
  const cycle = oneOf(...Object.keys(CYCLE_DAYS));
  return {
    ...common,
    type,
    fill: field.get("fill").number(),
    centre: field.get("centre").number(),
    spread: field.get("spread").as(POSITIVE),
    ...range,
    ...optional(field, "ranks", readRanks),
    ...optional(field, "cycles", (cycles) => cycles.items().map((item) => item.as<Cycle>(cycle))),
    ...optional(field, "trend", (trend) => trend.as<false>({ expected: "false", accepts: (value) => value === false })),
    ...optional(field, "marksMissing", (mark) => mark.as<true>(TRUE)),
    ...optional(field, "marker", (marker) => marker.number()),
  };
}

function readContrast(field: Field, columns: readonly TableColumn[]): Contrast {
  const quantity = oneOf(...columns.filter((column) => "centre" in column).map(({ name }) => name));
  return {
    columns: field
      .get("columns")
      .items(2)
      .map((item) => item.as<string>(quantity)),
    factors: Array.from(field.get("factors").numbers(2)),
    weight: field.get("weight").as(NON_NEGATIVE),
  };
}

function readTable(field: Field): TableEncoding {
  const columns = field.get("columns").items().map(readColumn);
  if (columns.every(({ type }) => type === "ignore")) throw field.get("columns").refuse("has none in use.");
  const written = columns.filter((column) => column.type === "text");
  const saved = written.length > 0 ? field.get("texts").items(written.length) : [];
  const texts = written.map(({ name, features }, k): [string, TextEncoding] => {
    const encoding = readTextEncoding(saved[k]);
    if (encoding.outputWidth !== features) throw saved[k].refuse(`must give ${features} columns.`);
    return [name, encoding];
  });
  const { contrasts } = optional(field, "contrasts", (list) => list.items().map((item) => readContrast(item, columns)));
  const { byPosition } = optional(field, "byPosition", (found) => found.as<true>(TRUE));
  return new TableEncoding(columns, readSpelling(field.get("spelling")), [], new Map(texts), contrasts, byPosition);
}

const STEP_TYPES = ["table", "text", "scaling", "unit", "nystroem", "fourier"] as const;

function readStep(saved: Field): Step {
  const field = saved.map(migrateStep);
  const type = field.get("type").as<(typeof STEP_TYPES)[number]>(oneOf(...STEP_TYPES));
  if (type === "table") return readTable(field);
  if (type === "text") return readTextEncoding(field);
  const width = field.get("width").size();
  if (type === "unit") return new UnitScaling(width);
  if (type === "scaling") {
    const columns = field.get("columns").rising(width);
    const centres = field.get("centres").numbers(columns.length);
    const spreads = field.get("spreads").numbers(columns.length);
    if (!spreads.every((spread) => spread > 0)) throw field.get("spreads").refuse("must all be positive.");
    return new Scaling({ width, columns, centres, spreads }, []);
  }
  const kernel = readKernelData(field.get("kernel"));
  if (type === "fourier") {
    field
      .get("kernel")
      .get("type")
      .as(oneOf("rbf", "laplacian", "exponential"));
    const components = field.get("components").as<number>(COMPONENTS);
    const seed = field.get("seed").as<number>(WHOLE);
    return new FeatureMap({ type, width, kernel: kernel as StationaryKernel, components, seed }, []);
  }
  const rows = field.get("landmarks").get("rows").as<number>(COMPONENTS);
  const landmarks = field.get("landmarks").matrix(rows, width);
  return new FeatureMap(
    { type, width, kernel, landmarks, factor: field.get("factor").numbers((rows * (rows + 1)) / 2) },
    [],
  );
}
