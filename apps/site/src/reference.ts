// The API reference, from the doc comments: one page for each entry that a program may import.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Application, Converter, type Reflection, type TypeDocOptions } from "typedoc";
import type { PluginOptions } from "typedoc-plugin-markdown";
import type { Files } from "./pages.js";
import { type Package, ROOT } from "./repository.js";

export interface Entry {
  /** As it is imported, such as "@svm/core/predict". */
  readonly name: string;
  readonly source: string;
  readonly page: string;
}

const LAYOUT: PluginOptions = {
  hidePageHeader: true,
  hideBreadcrumbs: true,
  expandObjects: true,
  expandParameters: true,
  useHTMLAnchors: true,
  anchorPrefix: "api-",
  sanitizeComments: true,
  parametersFormat: "table",
  interfacePropertiesFormat: "table",
  classPropertiesFormat: "table",
  typeAliasPropertiesFormat: "table",
  typeDeclarationFormat: "table",
  tableColumnSettings: {
    hideDefaults: true,
    hideInherited: true,
    hideModifiers: true,
    hideOverrides: true,
    hideSources: true,
  },
};

/** Sections that only repeat the signature above them. One with a description does not match. */
const REPETITIONS = [
  /^#+ (Returns|Overrides|Inherited from|Implementation of)\n\n.+\n(\n(?=#|<a |\*\*\*)|(?![\s\S]))/gm,
  /^#+ Parameters\n\n\| Parameter \| Type \|\n(\|.*\n)+/gm,
  /^#+ Get Signature\n/gm,
];

function entriesOf({ name, folder, exports = {} }: Package): Entry[] {
  return Object.keys(exports).map((path) => ({
    name: name + path.slice(1),
    source: join(ROOT, folder, "src", `${path.slice(2) || "index"}.ts`),
    page: `api-${(name + path.slice(1)).replace("@svm/", "").replaceAll("/", "-")}.md`,
  }));
}

/** An entry named `internal` is no promise, and so has no page. */
export function publicEntries(packages: readonly Package[]): Entry[] {
  return packages.flatMap(entriesOf).filter(({ name }) => !name.endsWith("/internal"));
}

/** TypeDoc describes an export under the first entry that has it, and links there from the others. */
function dependenciesFirst(packages: readonly Package[]): Package[] {
  const withDependencies = (member: Package): Package[] => [
    ...packages.filter(({ name }) => member.dependencies?.[name]).flatMap(withDependencies),
    member,
  ];
  return [...new Set(packages.flatMap(withDependencies))];
}

export async function referencePages(packages: readonly Package[], scratch: string): Promise<Files> {
  const entries = publicEntries(dependenciesFirst(packages));
  const tsconfig = join(scratch, "tsconfig.json");
  const paths = Object.fromEntries(packages.flatMap(entriesOf).map(({ name, source }) => [name, [source]]));
  mkdirSync(scratch, { recursive: true });
  writeFileSync(
    tsconfig,
    JSON.stringify({
      extends: join(ROOT, "tsconfig.base.json"),
      compilerOptions: { paths, types: ["node"] },
      files: entries.map(({ source }) => source),
    }),
  );
  const out = join(scratch, "pages");
  const options: TypeDocOptions = {
    ...LAYOUT,
    plugin: ["typedoc-plugin-markdown"],
    router: "module",
    // They are globs, in which a backslash is an escape.
    entryPoints: entries.map(({ source }) => source.replaceAll("\\", "/")),
    tsconfig,
    out,
    name: "@svm",
    readme: "none",
    disableSources: true,
    excludeProtected: true,
    excludeExternals: true,
    groupOrder: ["Classes", "Functions", "Variables", "Interfaces", "Type Aliases", "Constructors", "Properties", "*"],
    // `npm run check` does that, with each package's own settings.
    skipErrorChecking: true,
    validation: { notExported: false },
    logLevel: "Warn",
  };
  const app = await Application.bootstrapWithPlugins(options);
  // TypeScript hands `@internal` down to an overriding method, and TypeDoc does not.
  const internal: Reflection[] = [];
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    const tags = context.getSymbolFromReflection(reflection)?.getJsDocTags(context.checker);
    if (tags?.some(({ name }) => name === "internal")) internal.push(reflection);
  });
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const reflection of internal) project.removeReflection(reflection);
    // A module's name is that of its file.
    for (const [k, module] of (project.children ?? []).entries()) module.name = entries[k].page.replace(".md", "");
  });
  const project = await app.convert();
  if (project) await app.generateOutputs(project);
  if (!project || app.logger.hasErrors()) throw new Error("TypeDoc could not make the reference.");
  return new Map(entries.map(({ name, page }) => [page, finished(name, readFileSync(join(out, page), "utf8"))]));
}

function finished(title: string, markdown: string): string {
  return REPETITIONS.reduce((text, section) => text.replace(section, ""), markdown.replace(/^# .*/, `# ${title}`));
}
