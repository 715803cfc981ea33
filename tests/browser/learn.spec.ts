import { readdirSync, readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { enter, finished, LOGISTIC, openLearn, progress, score, train } from "./support/learn.ts";
import { button, figure, openModel, pixels, preset, test, visit } from "./support/page.ts";

test("Train learns the tutorial's term, and every view shows it", async ({ page }) => {
  await openLearn(page, preset("brusselator"));
  expect(await score(page, "A flat line scores")).toBeCloseTo(1.13, 2);
  await expect(page.getByText("The data are simulated.")).toBeVisible();
  const untrained = await pixels(page, "Learned g");
  const truth = await pixels(page, "Truth: U");
  await train(page);
  expect(await score(page, "Loss")).toBeLessThanOrEqual(1e-4);
  expect(await pixels(page, "Learned g")).not.toBe(untrained);
  for (const name of ["Model: U", "True g", "Loss", "At x = 0.53, y = 0.53"]) await expect(figure(page, name)).toBeVisible();
  await expect(page.locator(".layer.hidden canvas")).toHaveCount(16);
  await expect(page.locator(".answer math").last()).toHaveText(/U2.*V/);

  await page.getByRole("slider", { name: "Time of the pictures" }).press("Home");
  await expect.poll(() => pixels(page, "Truth: U")).not.toBe(truth);
  await page.getByRole("slider", { name: "Training history" }).press("Home");
  await expect(progress(page)).toHaveText("Untrained");
  expect(await score(page, "Loss")).toBeGreaterThan(0.1);
});

test("a pattern trains on a small run, and a slider then marks the result as out of date", async ({ page }) => {
  await visit(page);
  const report = await page.evaluate(() => window.lacuna.learn());
  expect(report.loss).toBeLessThan(report.baseline_loss / 100);
  await expect(page.getByText("small run of 32 × 32 cells")).toBeVisible();
  await expect(page.getByText("Out of date.")).toBeHidden();
  await enter(page, "A", 7);
  await expect(page.getByText("Out of date.")).toBeVisible();
  await enter(page, "A", 7.5);
  await expect(page.getByText("Out of date.")).toBeHidden();
});

test("a model in one dimension is pictured over space and time", async ({ page }) => {
  await openLearn(page, preset("burgers"));
  const untrained = await pixels(page, "Model: u");
  await button(page, "One step").click();
  await expect(progress(page)).toContainText("Iteration");
  await expect.poll(() => pixels(page, "Model: u")).not.toBe(untrained);
  await expect(page.getByRole("slider", { name: "Time of the pictures" })).toHaveCount(0);
});

test("every model of the gallery has something to train", async ({ page }) => {
  test.slow();
  await openLearn(page, LOGISTIC);
  for (const file of readdirSync("www/models").filter((file) => file.endsWith(".toml"))) {
    await test.step(file, async () => {
      await page.evaluate((model) => window.lacuna.open(model), preset(file.replace(".toml", "")));
      await expect(progress(page)).toHaveText("Untrained", { timeout: 60_000 });
      await expect(page.locator(".units, [data-fitted]").first()).toBeVisible();
      await button(page, "One step").click();
      await expect(progress(page)).toContainText("Iteration", { timeout: 60_000 });
    });
  }
});

test("training pauses, steps, resumes and resets", async ({ page }) => {
  await openLearn(page, preset("kicked-oscillator"));
  const first = await score(page, "Loss");
  await page.getByText("Settings", { exact: true }).click();
  await page.getByRole("combobox", { name: "Optimiser" }).selectOption("Adam");
  await page.getByRole("combobox", { name: "Iterations" }).selectOption("10000");
  await enter(page, "Learning rate", 1e-5);
  await button(page, "Train").click();
  await expect(progress(page)).toContainText("Iteration");
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  const steps = async (): Promise<number> => Number(await page.getByLabel("Training history").getAttribute("max"));
  await button(page, "Reset training").click();
  await expect(progress(page)).toHaveText("Untrained");
  for (const count of [1, 2]) {
    await button(page, "One step").click();
    await expect.poll(steps).toBe(count);
  }
  await button(page, "Resume").click();
  await expect.poll(steps).toBeGreaterThan(2);
  await button(page, "Reset training").click();
  await expect(progress(page)).toHaveText("Untrained");
  await button(page, "Default recipe").click();
  await finished(page);
  expect(await score(page, "Loss")).toBeLessThan(Math.min(1e-6, first));
});

test("the tutorial's recipe is one click, and is drawn over the default's run", async ({ page }) => {
  await openLearn(page, LOGISTIC);
  await train(page);
  const best = await score(page, "Loss");
  await button(page, "Tutorial's recipe").click();
  await expect(progress(page)).toContainText("Iteration 100,");
  expect(await score(page, "Loss")).toBeGreaterThan(10 * best);
  await expect(page.locator("figure", { has: figure(page, "Loss") }).locator(".key")).toHaveText(["flat line", "default", "tutorial's recipe"]);
});

test("width and depth shape the network, and a link keeps them", async ({ page }) => {
  await openLearn(page, LOGISTIC);
  await page.getByText("Settings", { exact: true }).click();
  await enter(page, "Width", 5);
  await enter(page, "Depth", 2);
  await expect(page.locator(".layer.hidden canvas")).toHaveCount(10);
  const link = await page.evaluate(() => window.lacuna.link());
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByText("Inside the 1-5-5-1 network")).toBeVisible();
});

test("a trainer that dies is restarted, and gives the same result", async ({ page }) => {
  await openLearn(page, LOGISTIC);
  const expected = await page.evaluate(() => window.lacuna.learn({ seed: 7 }));
  await button(page, "Reset training").click();
  await button(page, "One step").click();
  await expect(progress(page)).toContainText("Iteration");
  const before = await score(page, "Loss");
  await page.workers().find((worker) => worker.url().includes("trainer"))?.evaluate(() => void setTimeout(() => self.close()));
  await expect(page.getByText("The trainer stopped and was restarted")).toBeVisible();
  await expect(progress(page)).toContainText("Iteration");
  expect(await score(page, "Loss")).toBe(before);
  await button(page, "Resume").click();
  await finished(page);
  expect(await score(page, "Loss")).toBe(Number(expected.loss.toPrecision(3)));
});

test("the page API learns from given data, repeats with a seed, and refuses bad input", async ({ page }) => {
  await openModel(page, preset("kicked-oscillator"));
  const data = readFileSync("tests/reference/kicked-oscillator.csv", "utf8");
  const learn = (request: object): Promise<Report> => page.evaluate((request) => window.lacuna.learn(request), request);
  const [first, second] = [await learn({ data, seed: 3 }), await learn({ data, seed: 3 })];
  expect(first.loss).toBeLessThanOrEqual(1e-6);
  expect(first.formulas).toEqual({ drift: "0" });
  expect(second.history.map(([, loss]) => loss)).toEqual(first.history.map(([, loss]) => loss));
  await expect(learn({ data: "t,x,v\n0,1,0\n1,oops,2\n" })).rejects.toThrow(/line 3/);
  await expect(learn({ seed: -1 })).rejects.toThrow(/whole number/);
});

test("the ladder's dial goes from one rung to the next", async ({ page }) => {
  await openLearn(page, preset("ladder-known-kick"));
  await page.getByRole("slider", { name: "Rung" }).press("End");
  await expect(page.locator(".masthead .model")).toContainText("Ladder 6");
  await enter(page, "Rung", 2);
  const size = async (): Promise<number> => parseFloat(await page.locator("[data-fitted=k0] dd").innerText());
  await expect(page.locator(".masthead .model")).toContainText("Ladder 2");
  await expect.poll(size).toBe(0.5);
  await train(page);
  expect(await size()).toBeCloseTo(1, 3);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the tab is accessible, and fits a phone, in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openLearn(page, LOGISTIC);
    await train(page);
    await page.getByText("Settings", { exact: true }).click();
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await page.setViewportSize({ width: 360, height: 740 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });
}
