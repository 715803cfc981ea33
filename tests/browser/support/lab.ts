import { expect, type Locator, type Page } from "@playwright/test";
import { enter, parse } from "./learn.ts";

export const run = (page: Page, name: string | RegExp): Locator =>
  page.getByRole("table", { name: "Your runs" }).getByRole("row").filter({ hasText: name });

const numberIn = async (cell: Locator): Promise<number> => parse(await cell.innerText());

export const errorOf = (row: Locator): Promise<number> => numberIn(row.getByRole("cell").first());

export async function choose(page: Page, label: string, option: string): Promise<void> {
  await page.locator(".lab").getByRole("combobox", { name: label }).selectOption(option);
}

/** Loads the page afresh, opens the tab on a task, and waits until its test data are there. */
export async function openLab(page: Page, task = "Burgers"): Promise<void> {
  await page.goto("about:blank");
  await page.goto("./#model=van-der-pol");
  await page.getByRole("tab", { name: "Operators" }).click();
  await choose(page, "Task", task);
  await run(page, task === "Epidemic" ? "Last week's slope" : "pre-trained").waitFor({ timeout: 100_000 });
}

/** Trains the chosen model, and gives its new row in the table of runs. */
export async function train(page: Page, seconds: number): Promise<Locator> {
  const trained = run(page, /\d step/);
  const row = trained.nth(await trained.count());
  await enter(page, "Seconds", seconds);
  await page.getByRole("button", { name: "Train", exact: true }).click();
  await expect(row).toBeVisible({ timeout: 1000 * (seconds + 90) });
  return row;
}

export async function costOf(row: Locator): Promise<{ steps: number; seconds: number; generation: number }> {
  const [steps, generation = 0] = (await row.locator("small").innerText()).replaceAll(",", "").match(/[\d.]+/g)?.map(Number) ?? [];
  return { steps, generation, seconds: await numberIn(row.getByRole("cell").nth(2)) };
}

/** WebAssembly memory never shrinks, so this is the most that the lab's worker has held. */
export async function workerMegabytes(page: Page): Promise<number> {
  const worker = page.workers().find((each) => each.url().endsWith("lab_loader.js"));
  if (!worker) throw new Error("The lab has no worker.");
  return (await worker.evaluate<number>("wasm_bindgen.initSync().memory.buffer.byteLength")) / 1e6;
}

/** A tidy table of `regions` smooth waves of cases. */
export function outbreak(regions: number, days: number): string {
  const cases = (day: number, region: number): number => Math.round((100 + region) * (1 + day + 15 * Math.sin(day / 20 + region) + 15));
  const rows = Array.from({ length: days * regions }, (_, index) => {
    const [day, region] = [Math.floor(index / regions), index % regions];
    return `${day},Region ${region},${cases(day, region)}`;
  });
  return `day,region,cases\n${rows.join("\n")}\n`;
}

export const openReports = (page: Page, text: string): Promise<void> =>
  page.getByLabel("Open reports").setInputFiles({ name: "mine.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
