// The sidebar and the home page. Both come from the manual's own index, so a page is listed in one place.

import type { DefaultTheme } from "vitepress";
import { nameOf } from "./pages.js";
import type { Entry } from "./reference.js";
import type { Package } from "./repository.js";

/** With a target, the router leaves the link to the browser. The demo is a program of its own. */
export const DEMO_LINK = { link: "/demo/index.html", target: "_self" };

const readmeOf = ({ folder }: Package): string => nameOf(`${folder}/README.md`);

/** Each section of the index is a group, and each row of its table a page. */
export function sidebarOf(index: string, packages: Package[], entries: Entry[]): DefaultTheme.SidebarItem[] {
  const [, ...sections] = index.split(/^## /m);
  return [
    ...sections.map((section) => ({
      text: section.slice(0, section.indexOf("\n")),
      items: [...section.matchAll(/^\| \[(.*?)\]\((.*?)\)/gm)].map(([, text, page]) => ({ text, link: `/${page}` })),
    })),
    {
      text: "Packages",
      collapsed: true,
      items: packages.map((member) => ({ text: member.name, link: `/${readmeOf(member)}` })),
    },
    {
      text: "API reference",
      link: "/api.md",
      collapsed: true,
      items: entries.map(({ name, page }) => ({ text: name, link: `/${page}` })),
    },
  ];
}

/** The index, with its title and first paragraph as a banner. */
export function homePage(index: string): string {
  const [, tagline] = index.split("\n\n");
  const hero = {
    name: "@svm",
    text: "Support vector machines in TypeScript",
    tagline: tagline.replaceAll("\n", " "),
    image: { src: "/demo.png", alt: "The demo's playground, with an RBF boundary between two moons" },
    actions: [
      { theme: "brand", text: "Get started", link: "/getting-started.html" },
      { theme: "alt", text: "Try the demo", ...DEMO_LINK },
      { theme: "alt", text: "API reference", link: "/api.html" },
    ],
  };
  return `---\n${JSON.stringify({ layout: "home", hero })}\n---\n${index.slice(index.indexOf("\n## "))}`;
}

export function referenceIndex(packages: Package[], entries: Entry[]): string {
  const rows = packages.map((member) => {
    const own = entries.filter(({ name }) => `${name}/`.startsWith(`${member.name}/`));
    const links = own.map(({ name, page }) => `[\`${name}\`](./${page})`).join(", ");
    return links && `| ${links} | ${member.description} | [README](./${readmeOf(member)}) |\n`;
  });
  return `# API reference

Every export of every package, with its doc comment. Most programs need only [\`@svm/core\`](./api-core.md).

| Import | For | Example |
|---|---|---|
${rows.join("")}`;
}
