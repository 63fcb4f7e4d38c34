import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";

/** The lines of a program on which the type checker finds fault. */
function faultyLines(program) {
  const file = fileURLToPath(new URL("program.ts", import.meta.url));
  const options = {
    module: ts.ModuleKind.NodeNext,
    strict: true,
    skipLibCheck: true,
    types: [],
    lib: ["lib.es2023.d.ts"],
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === file ? program : readFile(name));
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram([file], options, host));
  return diagnostics.map(({ file, start }) => file.getLineAndCharacterOfPosition(start).line + 1);
}

test("a pipeline step of one's own is a type error", () => {
  const program = `import { Pipeline, type Rows, StandardScaler, SVC } from "@svm/core";
    const own = { name: "Log", options: {}, fit: (X: Rows) => new StandardScaler().fit(X) };
    new Pipeline([new StandardScaler(), new SVC()]);
    new Pipeline([own, new SVC()]);`;
  expect(faultyLines(program)).toEqual([4]);
});
