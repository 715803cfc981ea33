import { expect, type Locator, type Page } from "@playwright/test";
import { button } from "./page.ts";

/** Chooses an entry of the header's menu. */
export async function menu(page: Page, entry: string): Promise<void> {
  await button(page, "Menu").click();
  await page.locator("#menu").getByRole("button", { name: entry, exact: true }).click();
}

export const tab = (page: Page, name: string): Locator => page.getByRole("tab", { name });

/** Drops a file on the page. */
export async function drop(page: Page, name: string, content: string | Buffer): Promise<void> {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, [...Buffer.from(content)]] as const,
  );
}

/** The link in the Share dialog, after these boxes have been clicked. */
export async function share(page: Page, field = "Link", ...boxes: string[]): Promise<string> {
  await button(page, "Share").click();
  for (const box of boxes) await page.getByRole("dialog").getByRole("checkbox", { name: box }).click();
  const text = await page.getByRole("textbox", { name: field, exact: true }).inputValue();
  await page.keyboard.press("Escape");
  return text;
}

/** Waits until the list of saved work has these rows, newest first. */
export async function expectSaved(page: Page, rows: RegExp[]): Promise<void> {
  await menu(page, "Saved work");
  await expect(page.getByText(rows.length ? "in this browser only" : "Nothing yet")).toBeVisible();
  await expect(page.locator(".entries li")).toHaveText(rows);
  await page.keyboard.press("Escape");
}

/** The exact solution of `LOGISTIC`, with a ripple for noise. */
export const GROWTH = ["t,n"]
  .concat(Array.from({ length: 41 }, (_, row) => `${row / 5},${(2 / (1 + 19 * Math.exp(-row / 5)) + 0.002 * Math.sin(row * row)).toFixed(5)}`))
  .join("\n");
