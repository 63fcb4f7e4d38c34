// Every export is a promise. Each entry's report is committed, and `npm test -- exports -u` rewrites it.
import { existsSync } from "node:fs";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { LIBRARIES } from "../test-support/workspace.js";

const entries = LIBRARIES.flatMap(({ folder, manifest }) =>
  Object.entries(manifest.exports)
    .filter(([path]) => path !== "./internal")
    .map(([path, { types }]) => ({
      title: manifest.name + path.slice(1),
      folder,
      types: `${folder}/${types.slice(2)}`,
      report: `${folder}/test/${path.slice(2) || "index"}.exports.txt`,
    })),
);
const program = ts.createProgram(
  entries.map(({ types }) => types),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

/** The declarations of the exports, and of all that they mention in the same package. */
function declarationsOf(symbols, folder) {
  const found = new Set();
  const visitSymbol = (symbol) => {
    for (const declaration of resolved(symbol).declarations ?? []) {
      const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
      if (!statement.parent || !ts.isSourceFile(statement.parent) || found.has(statement)) continue;
      if (!statement.parent.fileName.startsWith(`${folder}/dist`)) continue;
      found.add(statement);
      visitNode(statement);
    }
  };
  const visitNode = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) visitSymbol(symbol);
    ts.forEachChild(node, visitNode);
  };
  symbols.forEach(visitSymbol);
  return [...found]
    .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.parent).replace(/^declare /, ""))
    .sort();
}

describe.each(entries)("$title", ({ folder, types, report }) => {
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(types)));

  test("exports what its report says", async () => {
    // A missing report would be written, and so never differ.
    expect(existsSync(report) || expect.getState().snapshotState.snapshotUpdateState === "all").toBe(true);
    const names = symbols.map(({ name }) => name).sort();
    await expect(
      [`// Exports\n${names.join("\n")}`, "// Declarations", ...declarationsOf(symbols, folder), ""].join("\n\n"),
    ).toMatchFileSnapshot(report);
  });

  test("documents every export", () => {
    expect(
      symbols
        .filter((symbol) => resolved(symbol).getDocumentationComment(checker).length === 0)
        .map(({ name }) => name),
    ).toEqual([]);
  });
});
