import {
  confusionMatrix,
  type Estimator,
  gridSearch,
  type Label,
  type Model,
  meanSquaredError,
  Pipeline,
  type Rows,
  StandardScaler,
  SVC,
  SVR,
  TableEncoder,
  trainTestSplit,
} from "@svm/core";
import type { Order, Outcome } from "./messages.js";
import type { Dataset } from "./read-file.js";

const MOST_CLASSES = 50;
const MOST_DOTS = 2000;

interface Problem {
  readonly estimator: Estimator;
  readonly X: Rows;
  readonly y: Label[];
}

function problemOf(dataset: Dataset, { target, goal, kernel, C, scales }: Order): Problem {
  const machine = goal === "regression" ? new SVR({ kernel, C }) : new SVC({ kernel, C });
  if (!("columns" in dataset))
    return {
      estimator: scales ? new Pipeline([new StandardScaler(), machine]) : machine,
      X: dataset.X,
      y: Array.from(dataset.y),
    };
  const X = dataset.rows.filter((row) => row[target] !== null);
  const encoder = new TableEncoder({ target, dialect: dataset.dialect, scale: scales ? "standard" : "none" });
  return { estimator: new Pipeline([encoder, machine]), X, y: X.map((row) => row[target] as Label) };
}

function errorsOf(model: Model, X: Rows, y: Label[]): Pick<Outcome, "confusion" | "residuals"> {
  if (model.kind !== "regressor") {
    const { classes, counts } = confusionMatrix<Label>(y, model.predict(X));
    return { confusion: { classes: classes.map(String), counts } };
  }
  const [actual, predicted] = [y.map(Number), model.predict(X)];
  const pairs = predicted.slice(0, MOST_DOTS).map((value, row): [number, number] => [value, actual[row] - value]);
  return { residuals: { rmse: Math.sqrt(meanSquaredError(actual, predicted)), pairs } };
}

/** Fits on three quarters of the rows, and judges on the rest. */
export async function train(
  dataset: Dataset,
  order: Order,
  signal: AbortSignal,
  report: (fraction: number) => void,
): Promise<Outcome> {
  const started = performance.now();
  const { estimator, X, y } = problemOf(dataset, order);
  const classes = order.goal === "classification" ? new Set(y).size : 0;
  if (classes > MOST_CLASSES)
    throw new Error(
      `"${order.target}" has ${classes} different values, and this page shows at most ${MOST_CLASSES} classes. Choose regression, or another target.`,
    );
  const { XTrain, yTrain, XTest, yTest } = trainTestSplit(X, y, { stratify: classes > 0 });
  const watch = { signal, onProgress: ({ fraction }: { fraction: number }): void => report(fraction) };
  const grid = { C: [0.1, 1, 10, 100], ...(order.kernel === "rbf" && { gamma: ["scale", 0.001, 0.01, 0.1, 1] }) };
  const search = order.tunes ? await gridSearch(estimator, grid, XTrain, yTrain, watch) : undefined;
  const zeroBased = "zeroBased" in dataset ? dataset.zeroBased : undefined;
  const model: Model = search?.model ?? (await estimator.fitAsync(XTrain, yTrain, { ...watch, zeroBased }));
  const unlabelled = "columns" in dataset ? dataset.rows.length - y.length : 0;
  const warnings = [...(search?.warnings ?? []), ...model.report.warnings].map(({ message }) => message);
  if (unlabelled > 0) warnings.push(`Rows left out for having no target: ${unlabelled}.`);
  return {
    trainRows: yTrain.length,
    testRows: yTest.length,
    score: model.kind === "classifier" ? model.score(XTest, yTest) : model.score(XTest, yTest.map(Number)),
    options: { kernel: order.kernel, C: order.C, ...search?.best.options },
    ...errorsOf(model, XTest, yTest),
    seconds: (performance.now() - started) / 1000,
    warnings: [...new Set(warnings)],
    json: JSON.stringify(model),
  };
}
