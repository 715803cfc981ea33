import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { enter, parse } from "./support/learn.ts";
import { button, DECAY, figure, openModel, pixels, preset, test } from "./support/page.ts";

/** u(2) = 2 exp(-2k). */
const DOUBLED = `${DECAY}\n[[events]]\nat = [1]\nset = { u = "2*u" }\n`;

test("every method gives the closed form through a jump, and follows a slider", async ({ page }) => {
  await openModel(page, DOUBLED);
  await page.getByRole("tab", { name: "Gradients" }).click();
  const values = async (): Promise<string[]> =>
    (await page.locator("[data-label=Derivative]").allInnerTexts()).map((text) => parse(text).toFixed(4));
  await expect.poll(values).toEqual(Array(6).fill((-4 * Math.exp(-2)).toFixed(4)));
  await expect(page.getByText("after a jump", { exact: true })).toBeVisible();
  await enter(page, "k", 0.5);
  await expect.poll(values).toEqual(Array(6).fill((-4 * Math.exp(-1)).toFixed(4)));

  await enter(page, "At time", 0.8);
  await expect.poll(values).toEqual(Array(6).fill((-0.8 * Math.exp(-0.4)).toFixed(4)));

  const whole = await pixels(page, "The adjoint");
  await button(page, "Run it backwards").click();
  await expect.poll(() => pixels(page, "The adjoint")).not.toBe(whole);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});

test("backsolve says that it is unstable on diffusion, and gives no number", async ({ page }) => {
  await openModel(page, preset("brusselator"));
  const { finite_difference, methods } = await page.evaluate(() => window.lacuna.gradient({ of: "U", wrt: "A" }));
  for (const { method, value, refused } of methods) {
    if (method === "backsolve") expect([value, refused]).toEqual([undefined, expect.stringContaining("unstable")]);
    else expect(Math.abs((value ?? NaN) / finite_difference - 1)).toBeLessThan(1e-3);
  }
  await expect(page.getByRole("row", { name: /^backsolve/ })).toContainText("No answer");
  await expect(figure(page, "The adjoint")).toBeVisible();
});

test("the training loss is differentiated by every weight", async ({ page }) => {
  await openModel(page, preset("kicked-oscillator"));
  const { finite_difference, directions, methods } = await page.evaluate(() => window.lacuna.gradient());
  expect(directions).toBe(257);
  for (const { value } of methods) expect(Math.abs((value ?? NaN) / finite_difference - 1)).toBeLessThan(1e-3);
  await expect(page.evaluate(() => window.lacuna.gradient({ of: "x", wrt: "nothing" }))).rejects.toThrow(/no such/);
});
