// A table becomes an input for each column in use: numbers, in which NaN is missing, or a category's strings.

import { loadStep, type Spelling, type TableColumn } from "@svm/features";
import { describe, forEachRow, range, remedy } from "@svm/linalg";
import { MissingWords, PLAIN_MISSING } from "@svm/linalg/internal";
import { cannotWrite } from "../file/errors.js";
import type { TableStep } from "../file/saved.js";
import type { Graph, Value } from "./graph.js";

export type InputType = "float32" | "float64";

type Category = Extract<TableColumn, { type: "category" }>;
type Measured = Extract<TableColumn, { centre: number }>;

export function writeTable(graph: Graph, { columns, spelling }: TableStep, type: InputType): Value {
  const parts = columns.flatMap((column) => {
    if (column.type === "ignore") return [];
    if (column.type === "category") return writeCategory(graph, column, spelling);
    if (column.type === "number") return writeNumber(graph, column, spelling, type);
    throw cannotWrite(
      `the ${column.type} column ${describe(column.name)}: only numbers and categories can be written`,
      remedy("Train without the column", "ignore", [column.name]),
    );
  });
  return graph.op("Concat", parts, { axis: 1 });
}

function writeNumber(graph: Graph, column: Measured, spelling: Spelling, type: InputType): Value {
  const x = graph.cast(graph.input(column.name, type, 1), "float64");
  const words = new MissingWords(spelling.missing, spelling.notMissing);
  const markers = [...words.numbers, Infinity, -Infinity].filter(
    (marker) => words.lists(String(marker)) || (spelling.formats && words.numbers.has(marker)),
  );
  // NaN alone differs from itself.
  const isKnown = markers.reduce(
    (known, marker) => {
      const isMarker = graph.op("Equal", [x, type === "float32" ? Math.fround(marker) : marker]);
      return graph.op("And", [known, graph.op("Not", [isMarker])]);
    },
    graph.op("Equal", [x, x]),
  );
  const filled = graph.op("Where", [isKnown, x, column.fill]);
  return graph.op("Div", [graph.op("Sub", [filled, column.centre]), column.spread]);
}

function writeCategory(graph: Graph, column: Category, spelling: Spelling): Value {
  const places = placesOf(column, spelling);
  const place = graph.op("LabelEncoder", [graph.input(column.name, "string", 1)], {
    keys_strings: [...places.keys()],
    values_int64s: [...places.values()],
    default_int64: -1,
  });
  return graph.cast(graph.op("Equal", [place, graph.ints(range(column.categories.length))]), "float64");
}

/** ONNX compares strings exactly, so the model's own encoder is asked what it makes of each usual spelling. */
function placesOf(column: Category, spelling: Spelling): Map<string, number> {
  const words = [...column.categories, ...PLAIN_MISSING, ...spelling.missing, "true", "false", "yes", "no", "0", "1"];
  const texts = [...new Set(words.flatMap(spellingsOf))];
  const encoder = loadStep({ type: "table", columns: [column], spelling });
  const places = new Map<string, number>();
  forEachRow(encoder.transform(texts.map((text) => ({ [column.name]: text }))), (row, indices, values) => {
    if (values[0] === 1) places.set(texts[row], indices[0]);
  });
  return places;
}

function spellingsOf(word: string): string[] {
  const [lower, number] = [word.toLowerCase(), Number(word || NaN)];
  const numerals = Number.isFinite(number) ? [String(number), number.toFixed(1)] : [];
  return [word, lower, word.toUpperCase(), lower.replace(/^./u, (first) => first.toUpperCase()), ...numerals];
}
