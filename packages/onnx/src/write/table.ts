// A table becomes an input for each column in use: numbers, in which NaN is missing, or a category's strings.

import { loadStep, type Spelling, type TableColumn, type TableEncoding } from "@svm/features";
import { widthOf, Z_LIMIT } from "@svm/features/internal";
import { describe, forEachRow, range, remedy } from "@svm/linalg";
import { MissingWords, PLAIN_MISSING } from "@svm/table/internal";
import { cannotWrite } from "../file/errors.js";
import type { TableStep } from "../file/saved.js";
import type { Graph, Value } from "./graph.js";

export type InputType = "float32" | "float64";

type Category = Extract<TableColumn, { type: "category" }>;
type Measured = Extract<TableColumn, { centre: number }>;

export function writeTable(graph: Graph, step: TableStep, type: InputType): Value {
  const { columns, spelling } = step;
  const names = new Set<string>();
  const repeated = columns.find(({ name }) => names.size === names.add(name).size);
  if (repeated)
    throw cannotWrite(
      `its column ${describe(repeated.name)}, which it encodes twice`,
      remedy("Use the file that it was imported from"),
    );
  const parts = columns.flatMap((column) => {
    if (column.type === "ignore") return [];
    const weighted = (features: Value, spread: number = 1): Value => {
      const factor = (column.weight ?? 1) / spread;
      return factor === 1 ? features : graph.op("Mul", [features, factor]);
    };
    if (column.type === "category") return weighted(writeCategory(graph, column, spelling), column.spread);
    if (column.type === "number") return weighted(writeNumber(graph, column, spelling, type));
    throw cannotWrite(
      `the ${column.type} column ${describe(column.name)}: only numbers and categories can be written`,
      remedy("Train without the column", "ignore", [column.name]),
    );
  });
  const X = graph.op("Concat", parts, { axis: 1 });
  const gaps = ((loadStep(step) as TableEncoding).contrasting?.terms ?? []).map(({ features, factors }) =>
    graph.sum(graph.op("Mul", [graph.op("Gather", [X, graph.ints(features)], { axis: 1 }), graph.vector(factors)]), 1),
  );
  return gaps.length > 0 ? graph.op("Concat", [X, ...gaps], { axis: 1 }) : X;
}

function writeNumber(graph: Graph, column: Measured, spelling: Spelling, type: InputType): Value {
  const x = graph.cast(graph.input(column.name, type, 1), "float64");
  const words = new MissingWords(spelling);
  const markers = [...words.numbers, Infinity, -Infinity].filter(
    (marker) => words.lists(String(marker)) || words.numbers.has(marker),
  );
  // NaN alone differs from itself.
  const isKnown = markers.reduce(
    (known, marker) => {
      const isMarker = graph.op("Equal", [x, type === "float32" ? Math.fround(marker) : marker]);
      return graph.op("And", [known, graph.op("Not", [isMarker])]);
    },
    graph.op("Equal", [x, x]),
  );
  const known = column.strict ? x : graph.op("Where", [isKnown, x, column.fill]);
  const filled =
    column.marker === undefined
      ? known
      : graph.op("Where", [
          graph.op("Equal", [graph.cast(graph.cast(x, "float32"), "float64"), column.marker]),
          column.fill,
          known,
        ]);
  const z = graph.op("Div", [graph.op("Sub", [filled, column.centre]), column.spread]);
  const own = column.ranks ? writeRanked(graph, filled, z, column.ranks) : z;
  if (!column.marksMissing) return own;
  return graph.op("Concat", [own, graph.cast(graph.op("Not", [isKnown]), "float64")], { axis: 1 });
}

/** The rank is the first quantile's, plus each interval's rise times the share of that interval which lies below x. */
function writeRanked(graph: Graph, x: Value, z: Value, { quantiles, ranks }: NonNullable<Measured["ranks"]>): Value {
  const within = (value: Value, least: number, most: number): Value =>
    graph.op("Min", [graph.op("Max", [value, least]), most]);
  // The last quantile starts an interval that does not rise.
  const steps = (values: readonly number[], last: number): Value =>
    graph.vector(values.map((value, k) => (k + 1 < values.length ? values[k + 1] - value : last)));
  const passed = within(graph.op("Div", [graph.op("Sub", [x, graph.vector(quantiles)]), steps(quantiles, 1)]), 0, 1);
  const rank = graph.op("Add", [graph.sum(graph.op("Mul", [passed, steps(ranks, 0)]), 1), ranks[0]]);
  // So that its square is finite.
  const bounded = within(z, -1e100, 1e100);
  const squares = graph.op("Add", [graph.op("Mul", [bounded, bounded]), Z_LIMIT ** 2]);
  const clipped = graph.op("Div", [graph.op("Mul", [bounded, Z_LIMIT]), graph.op("Sqrt", [squares])]);
  return graph.op("Mul", [graph.op("Add", [rank, clipped]), 0.5]);
}

function writeCategory(graph: Graph, column: Category, spelling: Spelling): Value {
  const places = placesOf(column, spelling);
  const place = graph.op("LabelEncoder", [graph.input(column.name, "string", 1)], {
    keys_strings: [...places.keys()],
    values_int64s: [...places.values()],
    default_int64: -1,
  });
  const { codes } = column;
  // Gather counts −1, the place of an unseen category, from the end.
  const feature = codes ? graph.op("Gather", [graph.ints([...codes.features, -1]), place]) : place;
  const isOwn = graph.cast(graph.op("Equal", [feature, graph.ints(range(widthOf(column)))]), "float64");
  return codes ? graph.op("Mul", [isOwn, graph.op("Gather", [graph.vector([...codes.values, 0]), place])]) : isOwn;
}

/** ONNX compares strings exactly, so the model's own encoder is asked what it makes of each usual spelling. */
function placesOf(column: Category, spelling: Spelling): Map<string, number> {
  const words = [...column.categories, ...PLAIN_MISSING, ...spelling.missing, "true", "false", "yes", "no", "0", "1"];
  const texts = [...new Set(words.flatMap(spellingsOf))];
  const plain = { ...column, weight: 1, codes: undefined, strict: undefined };
  const encoder = loadStep({ type: "table", columns: [plain], spelling });
  const places = new Map<string, number>();
  forEachRow(encoder.transform(texts.map((text) => ({ [column.name]: text }))), (row, indices, values) => {
    if (values[0] > 0) places.set(texts[row], indices[0]);
  });
  return places;
}

function spellingsOf(word: string): string[] {
  const lower = word.toLowerCase();
  const number = Number(word || NaN);
  const numerals = Number.isFinite(number) ? [String(number), number.toFixed(1)] : [];
  return [word, lower, word.toUpperCase(), lower.replace(/^./u, (first) => first.toUpperCase()), ...numerals];
}
