import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";

/** Whether the site in dist/ was built with the `operators` feature. */
export const hasLab = (): boolean => readFileSync("dist/service-worker.js", "utf8").includes("/lab.js");

export const run = (page: Page, name: string | RegExp): Locator =>
  page.getByRole("table", { name: "Your runs" }).getByRole("row").filter({ hasText: name });

export const errorOf = async (row: Locator): Promise<number> => Number(await row.getByRole("cell").first().innerText());

export async function choose(page: Page, label: string, option: string): Promise<void> {
  await page.locator(".lab").getByRole("combobox", { name: label }).selectOption(option);
}

export async function type(page: Page, label: string, value: number): Promise<void> {
  const slider = page.locator(".lab .slider").filter({ has: page.getByRole("slider", { name: label, exact: true }) });
  await slider.getByRole("textbox").fill(String(value));
  await slider.getByRole("textbox").press("Enter");
}

/** Opens the tab on a task, and waits until its test data are solved. */
export async function openLab(page: Page, task = "Burgers"): Promise<void> {
  await page.goto("./");
  await page.getByRole("tab", { name: "Operators" }).click();
  if (task !== "Burgers") await choose(page, "Task", task);
  await run(page, "Repeat the last frame").waitFor({ timeout: 100_000 });
}

/** Trains the chosen model, and gives its new row in the table of runs. */
export async function train(page: Page, seconds: number): Promise<Locator> {
  const trained = page.getByRole("row").filter({ has: page.locator("td[title]") });
  const row = trained.nth(await trained.count());
  await type(page, "Seconds", seconds);
  await page.getByRole("button", { name: "Train", exact: true }).click();
  await row.waitFor({ timeout: 1000 * (seconds + 60) });
  return row;
}

export async function costOf(row: Locator): Promise<{ steps: number; generation: number }> {
  const numbers = (await row.locator("td[title]").getAttribute("title"))?.match(/[\d.]+/g) ?? [];
  return { steps: Number(numbers[0]), generation: Number(numbers[1]) };
}
