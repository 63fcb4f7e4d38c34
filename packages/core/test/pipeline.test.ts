import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { csrParts, randomClasses } from "../../../test-support/samples.js";
import { CsrMatrix, certify, loadModel, MinMaxScaler, Pipeline, StandardScaler, SVC } from "../src/index.js";

const table = [
  [0, 0.1, 1.7e9 + 1, 0],
  [0, 0.1, 1.7e9 + 2, 0],
  [6, 0.1, 1.7e9 + 3, 0],
];
const [r2, r15] = [Math.SQRT1_2, Math.sqrt(1.5)];

test.each([
  [
    new StandardScaler(),
    [
      [-r2, 0, -r15, 0],
      [-r2, 0, 0, 0],
      [2 * r2, 0, r15, 0],
    ],
  ],
  [
    new MinMaxScaler(),
    [
      [-1, 0, -1, 0],
      [-1, 0, 0, 0],
      [1, 0, 1, 0],
    ],
  ],
  [
    new MinMaxScaler({ range: [0, 1] }),
    [
      [0, 0, 0, 0],
      [0, 0, 0.5, 0],
      [1, 0, 1, 0],
    ],
  ],
])("a scaler counts unstored zeros and drops constant columns: %#", (scaler, expected) => {
  for (const X of [table, new CsrMatrix(...csrParts(table))])
    expectClose(scaler.fit(X).transform(X).toRows(), expected, 1e-12);
  const wider = new CsrMatrix(...csrParts(table.map((row) => [...row, 5])));
  expectClose(scaler.fit(table).transform(wider).toRows(), expected, 1e-12);
});

test("a large sparse matrix stays sparse, and the report says so", () => {
  const rows = 4200;
  const X = new CsrMatrix(rows, rows, [...Array(rows + 1).keys()], [...Array(rows).keys()], Array(rows).fill(3));
  const model = new Pipeline([new MinMaxScaler(), new SVC()]).fit(
    X,
    Array.from(X.indices, (k) => k % 2),
  );
  expect(model.report.warnings.map(({ code }) => code)).toEqual(["NOT_SHIFTED"]);
  expect([...model.supportVectors.values]).toEqual(Array(rows).fill(2));
});

test("a pipeline's model takes raw rows everywhere, and is saved whole", () => {
  const { X: plain, y } = randomClasses(new Random(1), 90, 2, 3);
  const X = plain.map(([a, b]) => [1e4 * a + 5e4, b]);
  const scaled = new StandardScaler().fit(X).transform(X);
  const expected = new SVC().fit(scaled, y).pairwiseDecisions(scaled);
  const model = loadModel(JSON.stringify(new Pipeline([new StandardScaler(), new SVC()]).fit(X, y)));
  expect(model.pairwiseDecisions(X)).toEqual(expected);
  expectClose(
    model.machines[2].decisionFunction(X),
    expected.map((row) => row[2]),
    1e-12,
  );
  expect(certify(model, X, y).kktViolation).toBeLessThan(1e-3);
  expectRefusal(() => model.predict([[1]]), "SHAPE_MISMATCH", /1 feature, but the model has 2/);
});

test.each([[[]], [[new StandardScaler()]], [[new SVC(), new SVC()]], [[StandardScaler, new SVC()]], [new SVC()]])(
  "bad steps are refused: %#",
  (steps) => {
    expectRefusal(() => new Pipeline(steps), "INVALID_OPTION", /Pipeline/);
  },
);
