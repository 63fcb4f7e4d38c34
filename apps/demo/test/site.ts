import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { AxeResults } from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { type Hosting, launchBrowser, type Site, serveFolder } from "../../../test-support/browser.js";

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));

/** The message of an error that a test causes itself. */
export const ON_PURPOSE = "It failed on purpose.";

/** A page waits for conditions, which take long to come true while other tests have the cores. */
export const PATIENCE = { timeout: 100_000 };

export type Open = (fragment?: string, options?: BrowserContextOptions) => Promise<Page>;

/** Serves the built site from a sub-path. Each test then fails on a console error or a request to anywhere else. */
export function useSite(
  headers: Record<string, string> = {},
  launch: (site: Site) => Promise<Browser> = () => launchBrowser(),
  edit?: Hosting["edit"],
): Open {
  let browser: Browser;
  let site: Site;
  const faults: string[] = [];
  beforeAll(async () => {
    site = await serveFolder(DIST, { prefix: "/some/where/", headers, edit });
    browser = await launch(site);
  }, 60_000);
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0).filter((fault) => !fault.includes(ON_PURPOSE))).toEqual([]);
  }, 60_000);
  afterAll(() => Promise.all([browser.close(), site.close()]), 60_000);
  return async (fragment = "", options = {}) => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE.timeout);
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => {
      if (!request.url().startsWith(site.url) && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    const page = await context.newPage();
    await page.goto(`${site.url}#${fragment}`);
    return page;
  };
}

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).click();

/** A figure of the result, once the fit has caught up with the scene. */
export async function figureOf(page: Page, name: string): Promise<string> {
  await page.waitForSelector('[data-fit="fitted"]');
  return page.innerText(`[data-figure="${name}"]`);
}

export async function axeFindings(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate<AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

export async function downloadedBytes(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}

export const downloaded = async (page: Page, button: string): Promise<string> =>
  (await downloadedBytes(page, button)).toString();

export const downloadedModel = (page: Page): Promise<string> => downloaded(page, "Download model");
