// Builds the site, and uses the one folder in Chromium under several paths.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { lacksBrowser, launchBrowser, serveFolder } from "../../../test-support/browser.js";
import { LIBRARIES, ROOT } from "../../../test-support/workspace.js";

const SITE = join(ROOT, "apps/site");
const DIST = join(SITE, "dist");

beforeAll(() => {
  // Vitest's NODE_ENV would give a development build.
  const options = { cwd: SITE, env: { ...process.env, NODE_ENV: "production" }, encoding: "utf8" } as const;
  const { status, stderr } = spawnSync(process.execPath, ["node_modules/vitepress/bin/vitepress.js", "build"], options);
  expect(status, stderr).toBe(0);
}, 600_000);

// The names come from the reports that exports.test.ts checks, and so owe nothing to TypeDoc.
const entries = LIBRARIES.flatMap(({ name, folder, manifest }) =>
  Object.keys(manifest.exports)
    .filter((path) => path !== "./internal")
    .map((path) => ({
      page: `api-${name}${path.slice(1).replace("/", "-")}.html`,
      report: `${folder}/test/${path.slice(2) || "index"}.exports.txt`,
    })),
);

test.each(entries)("$page has a heading for every export", ({ page, report }) => {
  const [, ...names] = readFileSync(report, "utf8").split("\n\n")[0].split("\n");
  const headings = Array.from(readFileSync(join(DIST, page), "utf8").matchAll(/<h3[^>]*>(\w+)/g), ([, name]) => name);
  expect(names.length).toBeGreaterThan(0);
  expect(names.filter((name) => !headings.includes(name))).toEqual([]);
});

test("the reference has the doc comments, and no internal member", () => {
  const html = readFileSync(join(DIST, "api-core.html"), "utf8");
  expect([html.includes("Sets some rows aside"), html.includes("fitInSteps")]).toEqual([true, false]);
});

test("dollar signs in prose are not taken for mathematics", () => {
  const html = readFileSync(join(DIST, "tables.html"), "utf8");
  expect([html.includes("$1,200"), html.includes("<mjx-container")]).toEqual([true, false]);
});

describe.skipIf(lacksBrowser)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** `faults` gathers errors, failed requests, and requests for anything outside the site. */
  async function open(prefix: string, width: number): Promise<{ page: Page; url: string; faults: string[] }> {
    const site = await serveFolder(DIST, { prefix });
    const context = await browser.newContext({ viewport: { width, height: 850 } });
    onTestFinished(async () => {
      await context.close();
      await site.close();
    });
    const url = new URL(site.url).href;
    const faults: string[] = [];
    const page = await context.newPage();
    context.on("request", (request) => {
      if (!request.url().startsWith(url) && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    context.on("response", (response) => response.ok() || faults.push(response.url()));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(url, { waitUntil: "networkidle" });
    return { page, url, faults };
  }

  const follow = (page: Page, within: string, name: string): Promise<void> =>
    page.locator(within).getByRole("link", { name, exact: true }).first().click();
  const heading = (page: Page, name: string): Promise<void> => page.locator("h1", { hasText: name }).waitFor();

  test.each(["/", "/some/deep/path/", "/my sité/"])("the folder works under %s", async (prefix) => {
    const { page, url, faults } = await open(prefix, 1400);
    await follow(page, ".VPHero", "Get started");
    await heading(page, "Using a package");
    await follow(page, ".vp-doc", "@svm/qp");
    await heading(page, "@svm/qp");
    expect(page.url()).toBe(`${url}package-qp.html`);

    await follow(page, ".VPSidebar", "The demo");
    await page
      .locator(".vp-doc img")
      .first()
      .evaluate((image: HTMLImageElement) => image.decode());
    await follow(page, ".VPSidebar", "Many machines");
    await page.locator("mjx-container svg").first().waitFor();

    await page.getByRole("button", { name: "Search" }).click();
    await page.getByRole("searchbox").fill("trainTestSplit");
    await page.locator('.results a[href*="api-core.html#traintestsplit"]').click();
    await heading(page, "@svm/core");
    await page.reload({ waitUntil: "networkidle" });
    expect(page.url()).toBe(`${url}api-core.html#traintestsplit`);
    await expect.poll(async () => (await page.locator("#traintestsplit").boundingBox())?.y).toBeLessThan(300);

    await follow(page, ".VPNavBar", "Demo");
    await page.getByRole("application").waitFor();
    await page.waitForLoadState("networkidle");
    expect(page.url()).toContain(`${url}demo/`);
    expect(faults).toEqual([]);
  });

  test("a link that the demo made when it was at the top still opens it", async () => {
    const { page, url } = await open("/site/", 1400);
    await page.goto("about:blank");
    await page.goto(`${url}#view=tour&lesson=2`, { waitUntil: "commit" });
    await page.getByRole("application").waitFor();
    expect(page.url()).toMatch(/\/site\/demo\/index.html#.*view=tour&lesson=2/);
  });

  test("every page fits a phone, and has no error", async () => {
    const { page, url, faults } = await open("/site/", 375);
    for (const name of readdirSync(DIST).filter((name) => name.endsWith(".html") && !name.startsWith("file-"))) {
      await page.goto(url + name);
      await page.waitForFunction(() => "__vue_app__" in (document.querySelector("#app") ?? {}));
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push(`${name} is wide`);
    }
    expect(faults).toEqual([]);
  }, 300_000);
});
