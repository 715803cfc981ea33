import { expect } from "@playwright/test";
import { enter, LOGISTIC, openLearn, parse, score, train } from "./support/learn.ts";
import { button, DECAY, drag, figure, lastRow, openModel, pixels, seek, status, test, visit } from "./support/page.ts";

// Other files mark the tests that Firefox runs too in the same way.
test.describe("the main journeys", { tag: "@firefox" }, () => {
  test("watch a pattern, paint on it, go back, and send it on", async ({ page, context }) => {
    await visit(page);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect.poll(async () => (await status(page)).time).toBeGreaterThan(1);
    await seek(page, 0.5);
    const before = await pixels(page, "U");
    await seek(page, 1);
    await drag(figure(page, "U"), [0.3, 0.3], [0.6, 0.5]);
    await enter(page, "A", 7);
    await expect(page.locator(".track i")).toHaveCount(1);
    await seek(page, 0.5);
    expect(await pixels(page, "U")).toBe(before);
    await seek(page, 2);
    const [painted, link] = [await pixels(page, "U"), await page.evaluate(() => window.lacuna.link())];
    const other = await context.newPage();
    await visit(other, link);
    await expect.poll(() => pixels(other, "U")).toBe(painted);
  });

  test("choose a model, edit its equation, reload, and differentiate it", async ({ page }) => {
    await openModel(page, DECAY.replace("Decay", "Other"));
    await page.getByTitle("Choose a model").click();
    await page.locator('[data-model="sir"]').click();
    await expect(figure(page, "Phase portrait")).toBeVisible();
    await button(page, "Undo").click();
    await button(page, "Edit").click();
    await page.getByLabel("Rate of u").fill("-2*k*u");
    await expect(page).toHaveURL(await page.evaluate(() => window.lacuna.link()));
    await page.reload();
    await expect(page.getByLabel("Rate of u")).toHaveValue("-2*k*u");
    expect((await lastRow(page)).u).toBeCloseTo(Math.exp(-4), 5);
    await page.getByRole("tab", { name: "Gradients" }).click();
    const values = async (): Promise<string[]> => (await page.locator("[data-label=Derivative]").allInnerTexts()).map((text) => parse(text).toFixed(4));
    await expect.poll(values).toEqual(Array(6).fill((-4 * Math.exp(-4)).toFixed(4)));
  });

  test("learn a missing term, and get its formula", async ({ page }) => {
    await openLearn(page, LOGISTIC);
    await train(page);
    expect(await score(page, "Loss")).toBeLessThan(1e-4);
    const { csv } = await page.evaluate(() => window.lacuna.simulate());
    expect((await page.evaluate((data) => window.lacuna.learn({ data }), csv)).formulas.g).toMatch(/^0\.(5|4999)\d*\*n\^2$/);
  });

  test("look at a trained operator", async ({ page }) => {
    await openModel(page, DECAY);
    await page.getByRole("tab", { name: "Operators" }).click();
    await expect(page.locator(".verdict")).toContainText(/relative error 0\.0[01]/, { timeout: 60_000 });
  });
});
