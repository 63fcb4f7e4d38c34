/** Normal entries, of which about `density` are not zero. */
export function randomRows(random, rows, cols, density = 1) {
  return Array.from({ length: rows }, () =>
    Array.from({ length: cols }, () => (random.uniform() < density ? random.normal() : 0)),
  );
}

/** Overlapping classes 0, 1, …, told apart by the sum of a row. Each has at least one row. */
export function randomClasses(random, rows, cols, classes = 2, density = 1) {
  const X = randomRows(random, rows, cols, density);
  const noisySum = (row) =>
    row.reduce((sum, value) => sum + value, 0) / Math.sqrt(cols * density) + 0.4 * random.normal();
  return { X, y: X.map((row, k) => (k < classes ? k : Math.floor(classes / (1 + Math.exp(-1.7 * noisySum(row)))))) };
}

/** The arguments of CsrMatrix's constructor for these rows. */
export function csrParts(rows) {
  const entries = rows.map((row) => [...row.entries()].filter(([, value]) => value !== 0));
  let stored = 0;
  const indptr = [0];
  for (const row of entries) {
    stored += row.length;
    indptr.push(stored);
  }
  return [
    rows.length,
    rows[0].length,
    indptr,
    entries.flat().map(([column]) => column),
    entries.flat().map(([, value]) => value),
  ];
}

function total(x, y, term) {
  let sum = 0;
  for (let k = 0; k < x.length; k++) if (x[k] !== 0 || y[k] !== 0) sum += term(x[k], y[k]);
  return sum;
}

/** Each kernel straight from its definition. */
export function textbookKernel({ type, gamma, degree, coef0 }, x, y) {
  if (type === "laplacian") return Math.exp(-gamma * total(x, y, (a, b) => Math.abs(a - b)));
  if (type === "rbf" || type === "exponential") {
    const squared = total(x, y, (a, b) => (a - b) ** 2);
    return Math.exp(-gamma * (type === "rbf" ? squared : Math.sqrt(squared)));
  }
  const dot = total(x, y, (a, b) => a * b);
  return { linear: dot, poly: (gamma * dot + coef0) ** degree, sigmoid: Math.tanh(gamma * dot + coef0) }[type];
}

/** One of each built-in kernel. */
export const KERNELS = [
  { type: "linear" },
  { type: "poly", gamma: 0.1, degree: 3, coef0: 1 },
  { type: "sigmoid", gamma: 0.05, coef0: -0.5 },
  { type: "rbf", gamma: 0.1 },
  { type: "laplacian", gamma: 0.1 },
  { type: "exponential", gamma: 0.1 },
];
