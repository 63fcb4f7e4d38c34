// Checks that this platform's binary loads and works. Run a copy of it in a folder that has @svm/core installed. It
// needs no test framework, so it runs in an emulator, in Bun and in Deno too.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { LinearSVC, SVC } from "@svm/core";
import { instructionSet } from "@svm/native";

const { loadAddon, platformName } = createRequire(import.meta.url)("@svm/native/internal");

// A refusal is a C++ exception, which a wrongly linked binary cannot catch.
assert.throws(() => loadAddon().useInstructionSet(-1), { code: "INVALID_CALL" });

const X = Array.from({ length: 400 }, (_, i) => Array.from({ length: 20 }, (_, j) => Math.sin((i + 1) * (j + 1.5))));
const y = X.map(([a, b]) => a * b > 0);

const svcWith = (kernel) => (options) => new SVC({ kernel, tol: 1e-6, ...options });
const estimators = {
  rbf: svcWith("rbf"),
  laplacian: svcWith("laplacian"),
  poly: svcWith("poly"),
  linear: (options) => new LinearSVC({ tol: 1e-8, ...options }),
};

for (const [name, make] of Object.entries(estimators)) {
  const expected = make({ backend: "plain", threads: 1 }).fit(X, y).decisionFunction(X);
  const alone = make({ backend: "native", threads: 1 });
  const threaded = make({ backend: "native", threads: 3 });
  const models = [alone.fit(X, y), threaded.fit(X, y), await threaded.fitAsync(X, y)];
  const [first, ...others] = models.map((model) => model.decisionFunction(X));
  for (const { report } of models) assert.equal(report.backend, "native");
  for (const decisions of others) assert.deepEqual(decisions, first, `${name}: threads changed the result`);
  for (const [i, value] of expected.entries())
    assert.ok(Math.abs(value - first[i]) < 1e-3, `${name}: row ${i} has the decision ${first[i]}, not ${value}`);
}
console.log(`${platformName()} works, with ${instructionSet()}.`);
