// What "Your data" keeps and forgets, as files are dropped and workers fail.
import { loadModel } from "@svm/core";
import { describe, expect, test } from "vitest";
import { lacksBrowser } from "../../../test-support/browser.js";
import { downloadedModel, ON_PURPOSE, press, useSite } from "./site.js";
import { drop, table, upload } from "./uploads.js";

const TRAINING = table("a,b,label", 60, (_, a, b) => [a, b, a > b ? "up" : "down"]);
const NEW_ROWS = "a,b\n0.9,-0.9\n";

describe.skipIf(lacksBrowser).each([
  { width: 1440, height: 900 },
  { width: 375, height: 553 },
])("$width pixels wide", (viewport) => {
  const open = useSite();

  test("only a drop on the first box replaces the training file", async () => {
    const page = await open("view=your-data", { viewport });
    await page.getByText("Or try a made-up sample").waitFor();
    expect(await drop(page.locator("header"), "first.csv", TRAINING)).toBe(true);
    await page.getByText("first.csv: 60 rows").waitFor();
    await drop(page.locator("header"), "early.csv", NEW_ROWS);
    await page.getByText("early.csv will be predicted once there is a model").waitFor();
    await press(page, "Train");
    await page.getByText("early.csv: 1 prediction.").waitFor();
    const model = await downloadedModel(page);
    for (const [k, place] of [".file-layout > .column:last-child", ".confusion", "body"].entries()) {
      expect(await drop(page.locator(place), `new${k}.csv`, NEW_ROWS)).toBe(true);
      await page.getByText(`new${k}.csv: 1 prediction.`).waitFor();
    }
    await press(page, "Playground");
    expect(await drop(page.locator("body"), "stray.csv", NEW_ROWS)).toBe(true);
    await press(page, "Your data");
    expect(await page.getByText("stray.csv").count()).toBe(0);
    expect(await downloadedModel(page)).toBe(model);
    await drop(page.locator(".drop").first(), "second.csv", TRAINING);
    await page.getByText("second.csv: 60 rows").waitFor();
    expect(await page.getByText(/Download model|new2.csv/).count()).toBe(0);
  });

  test("a new file starts from the default settings, and the focus stays on Train", async () => {
    const page = await open("view=your-data", { viewport });
    const values = (): Promise<unknown[]> =>
      page
        .locator(".file-layout :is(select, input)")
        .evaluateAll((controls) => controls.map((control) => [control.value, control.checked]));
    await upload(page, "a.csv", TRAINING);
    await page.getByLabel("Estimator").waitFor();
    const defaults = await values();
    await page.getByLabel("Choose C automatically").uncheck();
    await page.getByLabel("C", { exact: true }).press("End");
    await page.getByLabel("Kernel").selectOption("linear");
    await page.getByLabel("Weight the classes equally").check();
    await page.getByLabel("Time for Tune").selectOption("5 seconds");
    await page.getByLabel("Keep rows together").selectOption("b");
    await page.getByLabel("Estimator").selectOption("SVR");
    await upload(page, "b.csv", TRAINING);
    await page.getByText("b.csv: 60 rows").waitFor();
    expect(await values()).toEqual(defaults);
    await page.getByRole("button", { name: "Train" }).press("Enter");
    await page.getByText("Trained.").waitFor();
    expect(await page.evaluate(() => document.activeElement?.textContent)).toBe("Train");
    expect(loadModel(await downloadedModel(page)).kernel.type).toBe("laplacian");
  });
});

describe.skipIf(lacksBrowser)("what fails", () => {
  const open = useSite();
  const broken = { contentType: "text/javascript", body: `throw new Error("${ON_PURPOSE}")` };

  test("a worker is reported, and the file can be read again", async () => {
    const page = await open("view=your-data");
    await page.context().route(/file\.worker/, (route) => route.fulfill(broken));
    await upload(page, "a.csv", TRAINING);
    expect(await page.getByRole("alert").innerText()).toContain(ON_PURPOSE);
    await page.context().unrouteAll();
    await press(page, "Read the file again");
    await press(page, "Train");
    expect(loadModel(await downloadedModel(page)).classes).toEqual(["down", "up"]);
  });

  test("a chart is reported, and the other cards go on working", async () => {
    const page = await open("view=your-data");
    // Only the bars ask for three decimals.
    await page.evaluate(`const { toFixed } = Number.prototype;
      Number.prototype.toFixed = function (digits) {
        if (digits === 3) throw new Error("${ON_PURPOSE}");
        return toFixed.call(this, digits);
      }; 0`);
    await press(page, "House prices");
    await page.getByText(`What the model relies on could not be shown. ${ON_PURPOSE}`).waitFor();
    await press(page, "Use new rows of the sample");
    await page.getByText("50 predictions").waitFor();
    expect(loadModel(await downloadedModel(page)).kind).toBe("regressor");
  });
});
