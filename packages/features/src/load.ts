import { readKernelData, type StationaryKernel } from "@svm/kernels/internal";
import { BOOLEAN, oneOf, POSITIVE, WHOLE } from "@svm/linalg";
import { CELL_FORMATS, copyData, Field } from "@svm/linalg/internal";
import { FeatureMap } from "./feature-map.js";
import { COMPONENTS } from "./options.js";
import { Scaling } from "./scaling.js";
import type { Step } from "./step.js";
import { TableEncoding } from "./table/encoding.js";
import type { Spelling, TableColumn } from "./table-columns.js";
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

function texts(field: Field): string[] {
  return field.items().map((item) => item.text());
}

function readSpelling(field: Field): Spelling {
  const formats = field.get("formats");
  return {
    missing: texts(field.get("missing")),
    notMissing: texts(field.get("notMissing")),
    decimal: field.get("decimal").orNull(oneOf(".", ",")),
    dateOrder: field.get("dateOrder").orNull(oneOf("dmy", "mdy")),
    ...(formats.value !== undefined && { formats: copyData(formats.as<Spelling["formats"]>(CELL_FORMATS)) }),
  };
}

function readColumn(field: Field): TableColumn {
  const name = field.get("name").text();
  const type = field
    .get("type")
    .as<TableColumn["type"]>(oneOf("number", "date", "time", "category", "text", "vector", "ignore"));
  if (type === "ignore")
    return { name, type, reason: field.get("reason").as(oneOf("asked", "target", "identifier", "constant", "empty")) };
  const common = { name, missing: field.get("missing").size(), optional: field.get("optional").as<boolean>(BOOLEAN) };
  if (type === "text") return { ...common, type, features: field.get("features").size() };
  if (type === "vector") {
    const fill = Array.from(field.get("fill").numbers());
    return { ...common, type, fill, unitLength: field.get("unitLength").as<boolean>(BOOLEAN) };
  }
  if (type !== "category") {
    const [fill, centre] = [field.get("fill").number(), field.get("centre").number()];
    const range = field.get("range").value === undefined ? {} : { range: Array.from(field.get("range").numbers(2)) };
    return { ...common, type, fill, centre, spread: field.get("spread").as(POSITIVE), ...range };
  }
  const categories = texts(field.get("categories"));
  if (categories.length === 0) throw field.refuse("has no categories.");
  return { ...common, type, categories };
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
  return new TableEncoding(columns, readSpelling(field.get("spelling")), [], new Map(texts));
}

const STEP_TYPES = ["table", "text", "scaling", "unit", "nystroem", "fourier"] as const;

function readStep(field: Field): Step {
  const type = field.get("type").as<(typeof STEP_TYPES)[number]>(oneOf(...STEP_TYPES));
  if (type === "table") return readTable(field);
  if (type === "text") return readTextEncoding(field);
  const width = field.get("width").size();
  if (type === "unit") return new UnitScaling(width);
  if (type === "scaling") {
    const columns = field.get("columns").rising(width);
    const [centres, spreads] = ["centres", "spreads"].map((name) => field.get(name).numbers(columns.length));
    if (!spreads.every((spread) => spread > 0)) throw field.get("spreads").refuse("must all be positive.");
    return new Scaling({ width, columns, centres, spreads }, []);
  }
  const kernel = readKernelData(field.get("kernel"));
  if (type === "fourier") {
    field
      .get("kernel")
      .get("type")
      .as(oneOf("rbf", "laplacian", "exponential"));
    const [components, seed] = [field.get("components").as<number>(COMPONENTS), field.get("seed").as<number>(WHOLE)];
    return new FeatureMap({ type, width, kernel: kernel as StationaryKernel, components, seed }, []);
  }
  const rows = field.get("landmarks").get("rows").as<number>(COMPONENTS);
  const landmarks = field.get("landmarks").matrix(rows, width);
  return new FeatureMap(
    { type, width, kernel, landmarks, factor: field.get("factor").numbers((rows * (rows + 1)) / 2) },
    [],
  );
}
