import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { button, DECAY, figure, lastRow, openModel, pixels, seek, status, test } from "./support/page.ts";

async function edit(page: Page, text = DECAY): Promise<void> {
  await openModel(page, text);
  await button(page, "Edit").click();
}

test("an equation is typeset and solved as it is typed, and Undo takes it back", async ({ page }) => {
  await edit(page);
  await page.getByLabel("Rate of u").press("End");
  await page.keyboard.type("^2/2");
  await expect(page.locator(".equations .formula mfrac msup")).toHaveText("u2");
  expect((await lastRow(page)).u).toBeCloseTo(0.5, 5);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByLabel("Rate of u")).not.toHaveValue("-k*u^2/2");
  await button(page, "Redo").click();
  await expect(page.getByLabel("Rate of u")).toHaveValue("-k*u^2/2");
});

test("a mistake is underlined with its cause, while the last good model runs on", async ({ page }) => {
  await edit(page);
  await page.getByLabel("Rate of u").fill("-k*sine(u)");
  await expect(page.locator("mark")).toHaveText("sine");
  await expect(page.locator(".mistake")).toContainText("did you mean `sin`");
  await button(page, "Text").click();
  await expect(page.locator("mark")).toHaveText("sine");
  await button(page, "Play").click();
  await expect.poll(async () => (await status(page)).time).toBeGreaterThan(0.05);
  expect((await lastRow(page)).u).toBeCloseTo(Math.exp(-2), 5);
});

test("a new name offers to become a slider", async ({ page }) => {
  await edit(page);
  await page.getByLabel("Rate of u").fill("feed - k*u");
  await button(page, "Make feed a slider").click();
  await expect(page.getByRole("slider", { name: "feed" })).toBeVisible();
  expect((await lastRow(page)).u).toBeCloseTo(1, 5);
});

test("states, starts and events are edited as fields", async ({ page }) => {
  await edit(page);
  await page.getByLabel("Name of a new state").fill("w");
  await page.keyboard.press("Enter");
  await page.getByLabel("Rate of w").fill("1");
  await page.getByText("Initial state").click();
  await page.getByLabel("Initial w").fill("3*k");
  await page.getByText("Events", { exact: true }).click();
  await button(page, "At given times").click();
  await page.getByLabel("Event 1: times").fill("0.5; 1; 1.5");
  const row = await lastRow(page);
  expect([row.u, row.w]).toEqual([expect.closeTo(Math.exp(-2) / 8, 5), expect.closeTo(5, 5)]);
  await expect(figure(page, "Phase portrait")).toBeVisible();
});

test("the views follow the space, and a boundary is a field", async ({ page }) => {
  await edit(page);
  await page.getByText("Space and boundaries").click();
  await page.getByLabel("Space", { exact: true }).selectOption("A plane");
  await expect(figure(page, "u")).toBeVisible();
  await page.getByLabel("Space", { exact: true }).selectOption("A line");
  await expect(figure(page, "Profile of u")).toBeVisible();
  await expect(figure(page, "u in space and time")).toBeVisible();
  await page.getByLabel("Rate of u").fill("10*lap(u)");
  await page.getByLabel("Boundary", { exact: true }).selectOption("No flux");
  await page.getByLabel("A boundary for each side").check();
  await page.getByLabel("At the left", { exact: true }).selectOption("Given value");
  await page.getByLabel("At the left: value").fill("3");
  expect((await lastRow(page)).u).toBeCloseTo(3, 3);
});

test("a saved file keeps its comments and the sliders, and opens again", async ({ page }) => {
  await edit(page);
  await page.getByLabel("k value").fill("2.5");
  await page.keyboard.press("Enter");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save file").click()]);
  const saved = readFileSync(await download.path(), "utf8");
  expect([download.suggestedFilename(), saved]).toEqual(["decay.toml", DECAY.replace("value = 1", "value = 2.5")]);

  const asWindowsSavesIt = `\uFEFF${saved.replace("Decay", "Again").replaceAll("\n", "\r\n")}`;
  await page.locator(".editor input[type=file]").setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer: Buffer.from(asWindowsSavesIt) });
  await expect.poll(() => status(page)).toMatchObject({ title: "Again", parameters: { k: 2.5 } });
});

test("a file with a mistake opens in the editor", async ({ page }) => {
  await openModel(page, DECAY);
  const buffer = Buffer.from(DECAY.replace("end =", "emd ="));
  await page.getByLabel("Project, lesson, model or table").setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer });
  await expect(page.locator(".mistake")).toContainText("Line 14");
  await button(page, "Text").click();
  await expect(page.locator("mark")).toHaveText("emd");
});

test("text that is not yet TOML is kept, also across a reload", async ({ page }) => {
  await edit(page);
  await seek(page, 1);
  await button(page, "Text").click();
  const before = await pixels(page, "u(t)");
  await page.getByLabel("Model file text").fill(`${DECAY}[[eve`);
  await expect(page.locator(".mistake")).toContainText("Line 16");
  await expect(page).toHaveURL(await page.evaluate(() => window.lacuna.link()));
  await page.reload();
  await expect(page.getByLabel("Model file text")).toHaveValue(`${DECAY}[[eve`);
  await expect.poll(() => pixels(page, "u(t)")).toBe(before);
});
