import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { choose, errorOf, hasLab, openLab, run, train, type } from "./support/lab.ts";
import { button, drag, figure, pixels, test, visit } from "./support/page.ts";

test.skip(!hasLab(), "The site was built without the operators feature.");

test("the lab loads only when opened, and shows pre-trained weights at once", async ({ page }) => {
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await visit(page);
  expect(loaded.filter((url) => /\/lab[._]|\/operators\//.test(url))).toEqual([]);
  await page.getByRole("tab", { name: "Operators" }).click();
  expect(await errorOf(run(page, "pre-trained"))).toBeLessThan(0.015);
  expect(await errorOf(run(page, "The linear part alone"))).toBeGreaterThan(0.2);
  const last = await pixels(page, "Truth and prediction");
  await page.getByRole("slider", { name: "Steps ahead" }).press("Home");
  await expect.poll(() => pixels(page, "Truth and prediction")).not.toBe(last);
  expect((await new AxeBuilder({ page }).include(".lab").analyze()).violations).toEqual([]);

  await button(page, "Finer grid").click();
  await expect(page.locator(".verdict")).toContainText("on a grid 2 times finer");
  await button(page, "Draw and race").click();
  await expect(page.locator(".verdict")).toHaveText(/Operator .* ms, solver .* ms/);
  const before = await pixels(page, "Truth and prediction");
  await drag(figure(page, "Draw the start"), [0.4, 0.2], [0.7, 0.3]);
  await expect.poll(() => pixels(page, "Truth and prediction")).not.toBe(before);
});

test("a run pauses, resumes, is kept when cancelled, and its weights save and load", async ({ page }) => {
  await openLab(page, "Epidemic");
  await type(page, "Seconds", 600);
  await button(page, "Train").click();
  await expect(figure(page, "Loss")).toBeVisible();
  await button(page, "Pause").click();
  await expect(page.getByText("paused")).toBeVisible();
  await button(page, "Resume").click();
  await expect(page.getByText("min left")).toBeVisible();
  await button(page, "Cancel").click();
  const error = await errorOf(run(page, "cancelled"));
  const saving = page.waitForEvent("download");
  await run(page, "cancelled").getByRole("button", { name: "Save" }).click();
  const path = test.info().outputPath("mine.operator");
  await (await saving).saveAs(path);
  await page.getByLabel("Load weights").setInputFiles(path);
  expect(await errorOf(run(page, "mine.operator"))).toBe(error);
});

test("a table of the user's is forecast beside last week's slope, and a bad one loses nothing", async ({ page }) => {
  await openLab(page, "Epidemic");
  const rows = Array.from({ length: 60 }, (_, day) => `${day},<b>North</b>,${100 + day * day}\n${day},South,${50 + day ** 3}`);
  const open = (text: string): Promise<void> =>
    page.getByLabel("Open reports").setInputFiles({ name: "mine.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await open(`day,region,cases\n${rows.join("\n")}`);
  await expect(page.getByText("Your reports: 2 regions")).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Region" })).toContainText("<b>North</b>");
  await open("day,region,cases\n1,North,many");
  await expect(page.getByRole("alert")).toContainText("mine.csv: line 2");
  await choose(page, "Model", "Fully connected");
  expect(await errorOf(await train(page, 2))).toBeLessThan(await errorOf(run(page, "Repeat the last frame")));
});

test("a size that would not fit is refused with its estimate", async ({ page }) => {
  await openLab(page, "Epidemic");
  await choose(page, "Model", "FNO over space and time");
  await page.getByText("Switches").click();
  await type(page, "Width", 128);
  await type(page, "Modes", 64);
  await expect(page.getByRole("alert")).toContainText(/about \d+ MB/);
  await expect(button(page, "Train")).toBeDisabled();
});

test("an experiment reports three seeds and a verdict", async ({ page }) => {
  await openLab(page);
  await type(page, "Seconds a run", 1);
  await button(page, "Run: Long rollouts of the front").click();
  await expect(page.locator(".experiment caption")).toHaveText([/article|overlap/, /article|overlap/], { timeout: 110_000 });
  await expect(page.getByRole("columnheader", { name: "100 steps" })).toBeVisible();
});
