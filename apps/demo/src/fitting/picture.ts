import type { Classifier, Model, OneClassModel, Regressor } from "@svm/core";
import type { Point } from "../scene/scene.js";
import { optionsOf, type Settings } from "../scene/settings.js";
import { type Field, followGradient, GRID, levelLines } from "./field.js";
import { FIELD_EXTENT, type Line, type Picture, type Position, type RowFacts } from "./messages.js";

/** Slack below this is the solver's tolerance, and too short to draw. */
const LEAST_SLACK = 5e-3;

const negated = (field: Field): Field => field.map((value) => -value);

/** For each class, how far its score leads the best of the others. */
function leadsOf(scores: number[][]): Field[] {
  return scores[0].map((_, k) => scores.map((row) => row[k] - Math.max(...row.filter((_, other) => other !== k))));
}

/** For each class, a field that is 1 on its margin, and one that is positive where it is predicted. */
function fieldsOf(model: Classifier, settings: Settings): { marginFields: Field[]; leads: Field[] } {
  if (model.classes.length === 2) {
    const decisions = Array.from(model.decisionFunction(GRID));
    const marginFields = [negated(decisions), decisions];
    return { marginFields, leads: marginFields };
  }
  if (!optionsOf(settings).kernel) {
    const scores = model.machines.map((machine) => Array.from(machine.decisionFunction(GRID)));
    return { marginFields: scores, leads: leadsOf(GRID.map((_, cell) => scores.map((field) => field[cell]))) };
  }
  const pairs = model.pairwiseDecisions(GRID);
  const first = pairs.map(([a, b]) => Math.min(-a, -b));
  const second = pairs.map(([a, , c]) => Math.min(a, -c));
  const third = pairs.map(([, b, c]) => Math.min(b, c));
  // A tied vote goes to the first class, so it gets every cell that the others do not win.
  const rest = second.map((value, cell) => -Math.max(value, third[cell]));
  return { marginFields: [first, second, third], leads: [rest, second, third] };
}

/** The point of a linear boundary nearest the origin, and the step from there to its margin. */
function originAndNormal({ weights: [a, b], intercept }: Classifier): [Position, Position] | undefined {
  const square = a * a + b * b;
  if (square === 0) return undefined;
  return [
    [(-intercept * a) / square, (-intercept * b) / square],
    [a / square, b / square],
  ];
}

export function straightBoundary(model: Model): Line[] {
  const frame = model.kind === "classifier" && model.classes.length === 2 && originAndNormal(model);
  if (!frame) return [];
  const [[x, y], [dx, dy]] = frame;
  const reach = 3 / Math.hypot(dx, dy);
  return [[-reach, reach].map((along): Position => [x - along * dy, y + along * dx])];
}

function widthLineOf(model: Classifier): Line | undefined {
  const frame = originAndNormal(model);
  if (!frame) return undefined;
  const [[x, y], [dx, dy]] = frame;
  // Off to one side, where there are usually fewer points.
  const aside = 0.85 / Math.hypot(dx, dy);
  return [-1, 1].map((side): Position => [x + aside * dy + side * dx, y - aside * dx + side * dy]);
}

function classPicture(model: Classifier, settings: Settings, points: readonly Point[], rows: RowFacts[]): Picture {
  const { probability, kernel = "linear" } = optionsOf(settings);
  const fields = fieldsOf(model, settings);
  const leads = probability ? leadsOf(model.predictProba(GRID)) : fields.leads;
  const [labels, strengths] = [new Uint8Array(GRID.length), new Float32Array(GRID.length)];
  for (let cell = 0; cell < GRID.length; cell++) {
    let winner = 0;
    for (let k = 1; k < leads.length; k++) if (leads[k][cell] > leads[winner][cell]) winner = k;
    labels[cell] = Number(model.classes[winner]);
    strengths[cell] = probability ? leads[winner][cell] : Math.tanh(0.7 * leads[winner][cell]);
  }
  const regions = { shade: { labels, strengths }, boundary: leads.slice(1).flatMap((field) => levelLines(field, 0)) };
  if (settings.estimator === "Perceptron") return { ...regions, margins: [], slacks: [] };
  const slacks = points.flatMap(({ x, y, label }, row): Line[] => {
    const { slack = 0 } = rows[row];
    const end = slack > LEAST_SLACK && followGradient(fields.marginFields[model.classes.indexOf(label)], [x, y], 1);
    return end ? [[[x, y], end]] : [];
  });
  const widthLine = kernel === "linear" && model.classes.length === 2 ? widthLineOf(model) : undefined;
  return { ...regions, margins: fields.marginFields.flatMap((field) => levelLines(field, 1)), slacks, widthLine };
}

function regionPicture(model: OneClassModel): Picture {
  const field = Array.from(model.decisionFunction(GRID));
  const peak = Math.max(1e-12, ...field);
  const strengths = Float32Array.from(field, (value) => (value > 0 ? 0.4 + (0.6 * value) / peak : 0));
  return {
    shade: { labels: new Uint8Array(GRID.length), strengths },
    boundary: levelLines(field, 0),
    margins: [],
    slacks: [],
  };
}

function tubePicture(model: Regressor, points: readonly Point[], rows: RowFacts[]): Picture {
  const places = Array.from({ length: 301 }, (_, k) => [FIELD_EXTENT * (k / 150 - 1)]);
  const heights = model.predict(places);
  const curve = (shift: number): Line => places.map(([x], k) => [x, heights[k] + shift]);
  const [upper, lower] = [curve(model.epsilon), curve(-model.epsilon)];
  const slacks = points.flatMap(({ x, y }, row): Line[] => {
    const { slack = 0, decision = y } = rows[row];
    const edge: Position = [x, y + Math.sign(decision - y) * slack];
    return slack > LEAST_SLACK ? [[[x, y], edge]] : [];
  });
  return { boundary: [curve(0)], margins: [upper, lower], slacks, tube: [...upper, ...lower.toReversed()] };
}

export function pictureOf(model: Model, settings: Settings, points: readonly Point[], rows: RowFacts[]): Picture {
  if (model.kind === "classifier") return classPicture(model, settings, points, rows);
  return model.kind === "regressor" ? tubePicture(model, points, rows) : regionPicture(model);
}
