// What a strict program may and may not write. It is compiled against the tarballs, and never run.
import {
  type AnyModel,
  type Classifier,
  crossValidate,
  type Evaluation,
  evaluateModel,
  type Label,
  type LabelledRows,
  loadModel,
  type Model,
  type MultiLabelModel,
  permutationImportance,
  planTraining,
  predictWithScores,
  reduceModel,
  refit,
  SVC,
  type Table,
  type TrainedModel,
  type TrainOptions,
  toBytes,
  trainModel,
} from "@svm/core";
import { parseCsv, parseLibsvm } from "@svm/data";

type IsSame<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
/** `typeOf(value).is<Type>(true)` compiles only if the value has exactly that type. */
declare function typeOf<Actual>(value: Actual): { is<Expected>(same: IsSame<Actual, Expected>): void };

interface Plant {
  id: string;
  length: number;
  soil: "clay" | "sand";
  note?: string;
  species: "fern" | "moss";
}
interface Order {
  price: number;
  late: boolean;
  paid: 0 | 1;
  lost: 0 | 1;
  tags: string[];
  label: string | null;
}
declare const plants: Plant[];
declare const orders: readonly Order[];
declare const X: number[][];
const csv = parseCsv("");

export async function theRow(): Promise<void> {
  const { model } = await trainModel({ rows: plants }, { target: "species" });
  model.predict(plants);
  model.predict(csv.rows);
  model.predict([
    { length: 1, soil: "peat" },
    { length: null, soil: undefined, note: "dry" },
  ]);
  // @ts-expect-error: a misspelt key
  model.predict([{ lenght: 1, soil: "clay" }]);
  // @ts-expect-error: a misspelt optional key
  model.predictProba([{ length: 1, soil: "clay", nite: "dry" }]);
  const misspelt = [{ length: 1, soyl: "clay" }];
  // @ts-expect-error: a misspelt key, in a variable
  model.predict(misspelt);
  // @ts-expect-error: the same
  predictWithScores(model, misspelt);
  // @ts-expect-error: the same
  await model.predictAsync(misspelt);
  // @ts-expect-error: a column is missing
  model.predict([{ length: 1 }]);
  // @ts-expect-error: a cell of the wrong type
  model.predict([{ length: "long", soil: "clay" }]);
  // @ts-expect-error: numbers, for a model of a table
  model.predict(X);

  (await trainModel({ rows: plants }, { target: "species", ignore: ["soil"] })).model.predict([{ length: 1 }]);
  (await trainModel({ rows: plants }, { target: "species", group: "soil" })).model.predict([{ length: 1 }]);
  const constant = [
    { size: 1, y: "a" },
    { size: 2, y: "b" },
  ] as const;
  (await trainModel({ rows: constant })).model.predict([{ size: 3 }]);
  const ragged = [
    { a: 1, b: null, y: "u" },
    { a: 2, b: 3, c: 1, y: "v" },
  ];
  (await trainModel({ rows: ragged })).model.predict([
    { a: 1, b: 2 },
    { a: 1, b: null, c: 5 },
  ]);
  (await refit(model, { rows: plants })).predict(plants);
  planTraining({ rows: plants }, { target: "species" });
}

export async function theLabelAndTheKind(): Promise<void> {
  const rows = orders;
  const species = await trainModel({ rows: plants }, { target: "species" });
  typeOf(species.model.predict(plants)).is<("fern" | "moss")[]>(true);
  typeOf(predictWithScores(species.model, plants).predictions).is<readonly ("fern" | "moss")[]>(true);
  typeOf(species.heldOut.scores.accuracy).is<number>(true);
  typeOf(evaluateModel(species.model, plants, ["fern"]).scores.accuracy).is<number>(true);
  // @ts-expect-error: a regression's score
  species.heldOut.scores.rmse;

  typeOf((await trainModel({ rows })).model.predict(rows)).is<string[]>(true);
  typeOf((await trainModel({ rows }, { target: "late" })).model.predict(rows)).is<boolean[]>(true);
  typeOf((await trainModel({ rows }, { target: "paid" })).model.kind).is<"classifier">(true);
  typeOf((await trainModel({ rows }, { target: "price" })).model.kind).is<"classifier" | "regressor">(true);
  typeOf((await trainModel({ rows }, { target: "price" })).model.predict(rows)).is<number[]>(true);
  typeOf((await trainModel({ rows }, { target: "price", estimator: "SVR" })).heldOut.scores.rmse).is<number>(true);
  typeOf((await trainModel({ rows }, { target: "tags" })).model.predict(rows)).is<string[][]>(true);
  typeOf((await trainModel({ rows }, { target: "tags" })).heldOut.scores.microF1).is<number>(true);
  typeOf((await trainModel({ rows }, { target: ["paid", "lost"] })).model.kind).is<"multi-label">(true);
  typeOf((await trainModel({ rows }, { estimator: "OneClassSVM" })).model.predict(rows)).is<(1 | -1)[]>(true);

  typeOf((await trainModel({ X, y: X.map(String) })).model).is<Classifier<string>>(true);
  typeOf((await trainModel({ X, y: [1.5, 2.5] })).model.predict(X)).is<number[]>(true);
  typeOf((await trainModel(parseLibsvm(""))).model.predict(X)).is<number[]>(true);
  typeOf((await trainModel(csv, { target: "any" })).model).is<Model>(true);
  typeOf((await trainModel(csv, { estimator: "SVC" })).heldOut.scores.accuracy).is<number>(true);
}

export async function theOptions(name: string, share: number): Promise<void> {
  const data = { rows: plants };
  const tuned = await trainModel(data, {
    target: "species",
    search: { grid: { C: [1, 10] } },
    onProgress: ({ fraction }) => typeOf(fraction).is<number>(true),
  });
  typeOf(tuned.search.rows).is<number>(true);
  typeOf(tuned.model.kind).is<"classifier">(true);
  // @ts-expect-error: there was no search
  (await trainModel(data, { target: "species" })).search.rows;
  // @ts-expect-error: no rows were held out
  (await trainModel(data, { target: "species", holdOut: 0 })).heldOut.scores;
  // @ts-expect-error: perhaps none were
  (await trainModel(data, { target: "species", holdOut: share })).heldOut.scores;
  (await trainModel(data, { target: "species", holdOut: 0.3 })).heldOut.scores;
  (await trainModel(data, { target: name })).model.predict([{ length: 1 }]);
  // @ts-expect-error: a misspelt target
  await trainModel(data, { target: "speces" });
  // @ts-expect-error: a misspelt option
  await trainModel(data, { target: "species", holdout: 0 });
  // @ts-expect-error: a misspelt option of the search
  await trainModel(csv, { search: { folds: 3, budjet: 5 } });
  // @ts-expect-error: no such estimator
  await trainModel(csv, { estimator: "SVM" });
}

export async function theGeneralTypes(data: Table | LabelledRows, options?: TrainOptions): Promise<void> {
  const general: TrainedModel = await trainModel(data, options);
  typeOf(general.heldOut).is<Evaluation | undefined>(true);
  typeOf((await trainModel(data, options)).model.predict(X)[0]).is<Label>(true);
  typeOf((await trainModel<MultiLabelModel>(data)).model).is<MultiLabelModel>(true);
  typeOf((await trainModel<AnyModel>(data, { holdOut: 0 })).model).is<AnyModel>(true);
  typeOf((await trainModel<Classifier<string>>({ rows: plants }, options)).model).is<Classifier<string>>(true);
  typeOf(loadModel<MultiLabelModel>("")).is<MultiLabelModel>(true);

  const inferred = await trainModel({ rows: plants }, { target: "species" });
  const widened: TrainedModel = inferred;
  const models: Model[] = [inferred.model, widened.model, reduceModel(inferred.model, plants, { vectors: 9 })];
  toBytes(models[0]);
  permutationImportance(inferred.model, plants, ["fern"]);
}

export async function outOfFold(y: boolean[]): Promise<void> {
  typeOf((await crossValidate(new SVC(), X, y)).predictions).is<(boolean | null)[]>(true);
  typeOf((await crossValidate(new SVC(), X, y, { metric: "rocAuc" })).predictions).is<(number | null)[]>(true);
  typeOf((await crossValidate(new SVC(), X, y, { metric: "logLoss" })).predictions).is<(number[] | null)[]>(true);
}

export async function aWrapper<Row extends Record<string, unknown>>(rows: Row[], target: string): Promise<Model> {
  const { model } = await trainModel({ rows }, { target });
  (await trainModel({ rows }, { target: "y" })).model.predict(rows);
  model.predict(rows);
  return model;
}
