import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { choose, costOf, errorOf, openLab, openReports, outbreak, run, train } from "./support/lab.ts";
import { enter } from "./support/learn.ts";
import { button, drag, figure, pixels, test, visit } from "./support/page.ts";

async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).include(".lab").analyze()).violations).toEqual([]);
  }
}

/** Waits until the lab's database holds this text, which takes a moment. */
async function stored(page: Page, text: string): Promise<void> {
  const entries = (): Promise<string> =>
    new Promise((resolve) => {
      const opening = indexedDB.open("lacuna-lab");
      opening.onsuccess = () => {
        const reading = opening.result.transaction("entries").objectStore("entries").getAll();
        reading.onsuccess = () => resolve(reading.result.join());
      };
    });
  await expect.poll(() => page.evaluate(entries)).toContain(text);
}

async function drop(page: Page, name: string, bytes: Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, contents]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(contents)], fileName));
      return transfer;
    },
    [name, [...bytes]] as const,
  );
  await page.locator(".lab .stage").dispatchEvent("dragover", { dataTransfer });
  await expect(page.locator(".lab.dropping")).toBeVisible();
  await page.locator(".lab .stage").dispatchEvent("drop", { dataTransfer });
}

test("the lab loads only when opened, and shows pre-trained weights at once", async ({ page }) => {
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await visit(page, "./#model=van-der-pol");
  expect(loaded.filter((url) => /\/lab[._-]|\/operators\//.test(url))).toEqual([]);
  await page.getByRole("tab", { name: "Operators" }).click();
  expect(await errorOf(run(page, "pre-trained"))).toBeLessThan(0.015);
  expect(await errorOf(run(page, "The linear part alone"))).toBeGreaterThan(0.2);
  const last = await pixels(page, "Truth and prediction");
  await page.getByRole("slider", { name: "Steps ahead" }).press("Home");
  await expect.poll(() => pixels(page, "Truth and prediction")).not.toBe(last);
  await page.getByText("Switches").click();
  await expectAccessible(page);

  await button(page, "Finer grid").click();
  await expect(page.locator(".lab .verdict")).toContainText("on a grid 2 times finer");
  await button(page, "Draw and race").click();
  await expect(page.locator(".lab .verdict")).toHaveText(/Operator .* ms, solver .* ms/);
  const pad = figure(page, "Draw the start");
  for (const stroke of [() => drag(pad, [0.4, 0.2], [0.7, 0.3]), () => pad.press("Enter")]) {
    const before = await pixels(page, "Truth and prediction");
    await stroke();
    await expect.poll(() => pixels(page, "Truth and prediction")).not.toBe(before);
  }
});

test("a run pauses, resumes, is kept when cancelled, outlasts a reload, and saves and loads", async ({ page }) => {
  await openLab(page, "Epidemic");
  await enter(page, "Seconds", 600);
  await button(page, "Train").press("Enter");
  await expect(figure(page, "Loss")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByText("paused")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByText("min left")).toBeVisible();
  await button(page, "Cancel").click();
  const error = await errorOf(run(page, "cancelled"));

  await stored(page, "cancelled");
  await page.reload();
  expect(await errorOf(run(page, "cancelled"))).toBe(error);
  await button(page, "FNO, cancelled").click();
  await expect(figure(page, "Error by step")).toBeVisible();
  const saving = page.waitForEvent("download");
  await button(page, "Save FNO, cancelled").click();
  const path = test.info().outputPath("mine.operator");
  await (await saving).saveAs(path);
  page.once("dialog", (dialog) => void dialog.accept());
  await run(page, "cancelled").getByRole("button", { name: "Remove" }).click();
  await page.getByLabel("Load weights").setInputFiles(path);
  expect(await errorOf(run(page, "mine.operator"))).toBe(error);
  await expect(run(page, "cancelled")).toHaveCount(0);
});

test("the user's reports and a run in training outlast a reload, and the run can be finished @firefox", async ({ page }) => {
  await openLab(page, "Epidemic");
  await openReports(page, outbreak(3, 60));
  const mine = page.getByText(/Your reports .* 3 regions/);
  await expect(mine).toBeVisible();
  await openReports(page, "day,region,cases\n1,North,many");
  await enter(page, "Seconds", 6);
  await button(page, "Train").click();
  await stored(page, "budget");
  await page.reload();
  await expect(mine).toBeVisible();
  await expect(run(page, "Interrupted after")).toBeVisible();
  await button(page, "Finish FNO").click();
  const finished = run(page, /\d step/).filter({ hasNotText: "Interrupted" });
  expect((await costOf(finished)).seconds).toBeGreaterThanOrEqual(6);
  expect(await errorOf(finished)).toBeLessThan(await errorOf(run(page, "Repeat the last frame")));
  await expect(run(page, /\d step/)).toHaveCount(1);
  await button(page, "Close reports").click();
  await expect(page.locator(".lab .side")).toContainText(/simulated/i);
  await expect(finished).toHaveCount(0);
});

test("a link holds the lab's settings, on a phone too", async ({ page }) => {
  await openLab(page, "Navier-Stokes");
  await choose(page, "Model", "U-Net");
  await button(page, "Draw and race").click();
  await drag(figure(page, "Draw the start"), [0.4, 0.3], [0.6, 0.5]);
  const link = await page.evaluate(() => window.lacuna.link());
  const drawn = await pixels(page, "Draw the start");
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByRole("combobox", { name: "Model" })).toHaveValue("U-Net");
  await expect.poll(() => pixels(page, "Draw the start")).toBe(drawn);
  await page.setViewportSize({ width: 360, height: 740 });
  await expect(run(page, "pre-trained")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("a dropped file opens its task, and a bad one loses nothing", async ({ page }) => {
  await openLab(page);
  await drop(page, "mine.csv", Buffer.from(outbreak(2, 60).replaceAll("Region 0", "<b>North</b>")));
  await expect(page.getByText(/Your reports .* 2 regions/)).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Region" })).toContainText("<b>North</b>");
  await openReports(page, "day,region,cases\n1,North,many");
  await expect(page.locator(".lab").getByRole("alert")).toContainText("mine.csv: line 2");
  await choose(page, "Model", "Fully connected");
  expect(await errorOf(await train(page, 1))).toBeLessThan(await errorOf(run(page, "Repeat the last frame")));
  await drop(page, "waves.operator", readFileSync("www/operators/kdv.operator"));
  expect(await errorOf(run(page, "waves.operator"))).toBe(await errorOf(run(page, "pre-trained")));
});

test("a size that would not fit is refused with its estimate, and blocked storage is reported", async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Blocked", "SecurityError");
    };
  });
  await openLab(page, "Curing front");
  await choose(page, "Model", "FNO over space and time");
  await page.getByText("Switches").click();
  await enter(page, "Width", 128);
  await enter(page, "Modes", 64);
  await expect(page.locator(".lab").getByRole("alert").first()).toContainText(/about \d+ MB/);
  await expect(button(page, "Train")).toBeDisabled();
  await page.getByLabel("Load weights").setInputFiles("www/operators/curing.operator");
  await expect(page.locator(".lab").getByRole("alert").last()).toContainText("storage is full or blocked");
});

test("an experiment reports three seeds and a verdict, which outlast a reload", async ({ page }) => {
  await openLab(page);
  const card = page.getByRole("group", { name: "The pulsating front" });
  await enter(card, "Steps", 10);
  await button(page, "Run: The pulsating front").click();
  const verdicts = [/article|overlap/, /article|overlap/];
  await expect(card.locator("caption")).toHaveText(verdicts, { timeout: 100_000 });
  await expect(card.getByRole("columnheader", { name: "100 steps ahead" })).toBeVisible();
  await expectAccessible(page);
  await page.reload();
  await expect(card.locator("caption")).toHaveText(verdicts);
});
