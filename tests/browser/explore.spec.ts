import { expect } from "@playwright/test";
import { button, DECAY, drag, figure, openModel, pixels, preset, RAMP, seek, set, status, test, visit } from "./support/page.ts";

test("opens on a labyrinth that is forming, with its sliders and charts in view", async ({ page }) => {
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await visit(page);
  expect((await status(page)).title).toContain("labyrinth");
  const first = await pixels(page, "U");
  await expect.poll(() => pixels(page, "U")).not.toBe(first);
  for (const name of ["A", "B", "alpha", "ratio", "Time"]) {
    await expect(page.getByRole("slider", { name, exact: true })).toBeInViewport();
  }
  for (const name of ["V", "Means", "At the probe", "Phase portrait", "Growth of each wavelength", "Stability map"]) {
    await expect(figure(page, name)).toBeInViewport();
  }
  expect(loaded.filter((url) => /trainer|thumbnails/.test(url))).toEqual([]);
});

test("plays, pauses, steps and resets", async ({ page }) => {
  await openModel(page, preset("labyrinth"));
  const start = await pixels(page, "U");
  await button(page, "Step").click();
  await expect.poll(async () => (await status(page)).time).toBeCloseTo(0.8);
  await page.getByLabel("Speed").selectOption("4×");
  await page.locator("h1").click();
  await page.keyboard.press("Space");
  await expect.poll(async () => (await status(page)).time).toBeGreaterThan(5);
  await button(page, "Pause").click();
  await button(page, "Reset").click();
  await expect.poll(() => pixels(page, "U")).toBe(start);
});

test("a slider takes keys and typed numbers, and lights its letter", async ({ page }) => {
  await openModel(page, preset("labyrinth"));
  await page.getByRole("slider", { name: "A", exact: true }).press("ArrowLeft");
  const entry = page.getByLabel("alpha value");
  await entry.fill("3e-4");
  await entry.press("Enter");
  await expect(page.locator(".equations [data-lit]")).toHaveText(["α", "α"]);
  await entry.fill("fast");
  await entry.press("Enter");
  await expect(entry).toHaveAttribute("aria-invalid", "true");
  expect((await status(page)).parameters).toMatchObject({ A: 7.45, alpha: 3e-4 });
});

test("the readout gives the value under the pointer", async ({ page }) => {
  await openModel(page, RAMP.replace("50, 40", "200, 200"));
  await figure(page, "u").hover({ position: { x: 400, y: 150 } });
  const [value, x, y] = ((await page.locator(".readout").textContent())?.match(/[\d.]+/g) ?? []).map(Number);
  expect(y).toBeGreaterThan(0.6);
  expect(Math.abs(value - (x + 10 * y))).toBeLessThan(0.03);
});

test("scrubbing back shows exactly what was there, strokes and sliders included", async ({ page }) => {
  await openModel(page, preset("labyrinth"), 3);
  const seen = new Map<number, string>();
  const look = async (time: number): Promise<void> => {
    await seek(page, time);
    seen.set(time, await pixels(page, "U"));
  };
  await look(4);
  await look(5);
  const unpainted = seen.get(5);
  await drag(figure(page, "U"), [0.3, 0.3], [0.6, 0.5]);
  await look(5);
  expect(seen.get(5)).not.toBe(unpainted);
  await look(8);
  await set(page, "A", 6.5);
  await look(12);
  for (const time of [4, 12, 5, 8]) {
    await seek(page, time);
    expect(await pixels(page, "U"), `at t = ${time}`).toBe(seen.get(time));
    await expect(page.getByLabel("A value", { exact: true })).toHaveValue(time < 8 ? "7.5" : "6.5");
  }
});

test("an edit in the past forks the run, and Undo restores it", async ({ page }) => {
  await openModel(page, preset("labyrinth"), 10);
  const old = await pixels(page, "U");
  await seek(page, 4);
  await set(page, "B", 4);
  await expect(page.getByText("new course")).toBeVisible();
  await seek(page, 10);
  expect(await pixels(page, "U")).not.toBe(old);
  await button(page, "Undo").click();
  await seek(page, 10);
  expect(await pixels(page, "U")).toBe(old);
});

test("dragging the dot on the map moves A and B", async ({ page }) => {
  await openModel(page, preset("labyrinth"));
  await drag(figure(page, "Stability map"), [0.7, 0.2], [0.4, 0.55]);
  const { A, B } = (await status(page)).parameters;
  expect([A < 5, B < 3]).toEqual([true, true]);
});

test("the grid can be changed", async ({ page }) => {
  await openModel(page, preset("brusselator"));
  await page.getByLabel("Grid points").selectOption("32 × 32");
  const { csv } = await page.evaluate(() => window.lacuna.simulate());
  expect(csv.trim().split("\n")).toHaveLength(1 + 24 * 32 * 32);
});

test("the oscillator has a mass that follows x, and the unkicked motion", async ({ page }) => {
  await openModel(page, preset("kicked-oscillator"));
  const place = async (): Promise<number> => (await page.locator(".mass .block").boundingBox())?.x ?? NaN;
  await set(page, "kick", 0);
  const stretched = await place();
  await seek(page, Math.PI);
  expect(await place()).toBeLessThan(stretched - 100);
  await expect(page.getByText("unkicked")).toHaveCount(3);
  for (const name of ["x(t)", "v(t)", "Phase portrait"]) await expect(figure(page, name)).toBeInViewport();
});

test("a blow-up stops with its time, and the run so far stays", async ({ page }) => {
  await openModel(page, DECAY.replace("-k*u", "k*u^2"), 2);
  await expect(page.getByRole("alert")).toContainText(/t [=≈] (1|0\.99)/);
  expect((await status(page)).time).toBeCloseTo(1, 2);
  await set(page, "k", 0.25);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a solver that dies is restarted, with the run as it was", async ({ page }) => {
  await openModel(page, preset("labyrinth"), 2);
  await expect.poll(() => page.workers().length).toBe(1);
  await set(page, "A", 7);
  await seek(page, 4);
  const before = await pixels(page, "U");
  const reborn = page.waitForEvent("worker");
  await page.workers()[0].evaluate(() => void setTimeout(self.close.bind(self)));
  await reborn;
  await expect(page.getByText("restarted")).toBeVisible();
  await seek(page, 1);
  await seek(page, 4);
  expect(await pixels(page, "U")).toBe(before);
});

test("the compact solver carries on if the fast one cannot load, and gives the same frames", async ({ page, context }) => {
  await context.route("**/solver*", (route) => route.abort());
  await visit(page);
  await seek(page, 2);
  const compact = await pixels(page, "U");
  await context.unrouteAll();
  await page.reload();
  await expect.poll(() => page.workers().map((worker) => worker.url())).toEqual([expect.stringContaining("solver")]);
  await seek(page, 2);
  expect(await pixels(page, "U")).toBe(compact);
});

test("the field can be read and painted from the keyboard", async ({ page }) => {
  await openModel(page, preset("labyrinth"), 1);
  for (const key of ["ArrowLeft", "ArrowUp", "Enter"]) await figure(page, "U").press(key);
  await expect(page.locator(".readout")).toHaveText(/^6\.\d+ at x = 0\.47\d*, y = 0\.52/);
});

test("a click on a term offers to learn it", async ({ page }) => {
  await openModel(page, preset("kicked-oscillator"));
  await page.locator('.equations [data-name="a"]').click();
  await button(page, "Learn a*v").click();
  await expect(page.getByRole("tab", { name: "Learn" })).toHaveAttribute("aria-selected", "true");
  await page.getByRole("tab", { name: "Explore" }).click();
  await button(page, "Edit").click();
  await expect(page.getByLabel("Rate of v")).toHaveValue("-b*x - g");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 });

  test("fits one column, is sharp, and paints by touch", async ({ page }) => {
    await openModel(page, preset("labyrinth"), 1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const field = figure(page, "U");
    await expect(field).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole("slider", { name: "A", exact: true })).toBeInViewport();
    expect(await field.evaluate((canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth)).toBe(2);
    await field.tap();
    await expect(page.locator(".track i")).toHaveCount(1);
  });
});
