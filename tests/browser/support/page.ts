import { readFileSync } from "node:fs";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

/** Fails on any uncaught error of the page, and on any request that leaves its site. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (request.url().startsWith("http") && !request.url().startsWith(baseURL ?? "")) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const preset = (name: string): string => readFileSync(`www/models/${name}.toml`, "utf8");

export const status = (page: Page): Promise<Status> => page.evaluate(() => window.lacuna.status());

export const seek = (page: Page, time: number): Promise<void> => page.evaluate((t) => window.lacuna.seek(t), time);

export const set = (page: Page, name: string, value: number): Promise<void> =>
  page.evaluate(([key, number]) => window.lacuna.set(key, number), [name, value] as const);

/** Loads the page, and waits for its first figure. */
export async function visit(page: Page, address = "./"): Promise<void> {
  await page.goto(address);
  await page.locator(".main canvas").first().waitFor();
}

/** Loads the page with a model, paused at `time`. */
export async function openModel(page: Page, text: string, time = 0): Promise<void> {
  await visit(page);
  await page.evaluate((model) => window.lacuna.open(model), text);
  await seek(page, time);
}

export const figure = (page: Page, name: string): Locator => page.getByRole("img", { name, exact: true });

export const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });

/** A digest of every pixel of a figure. */
export function pixels(page: Page, name: string): Promise<string> {
  return figure(page, name).evaluate(async (canvas: HTMLCanvasElement) => {
    const digest = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(canvas.toDataURL()));
    return new Uint8Array(digest).join();
  });
}

/** What the figures within `part` say of themselves, once each has said something. */
export async function descriptions(page: Page, part = "body"): Promise<string[]> {
  const texts = page.locator(`${part} .surface + p`);
  await expect(texts.filter({ hasNotText: /./ })).toHaveCount(0);
  return texts.allTextContents();
}

/** Drags across an element, between places given as shares of its box. */
export async function drag(target: Locator, from: [number, number], to: [number, number]): Promise<void> {
  const box = await target.boundingBox();
  if (!box) throw new Error("The element is not on show.");
  const { mouse } = target.page();
  await mouse.move(box.x + from[0] * box.width, box.y + from[1] * box.height);
  await mouse.down();
  await mouse.move(box.x + to[0] * box.width, box.y + to[1] * box.height, { steps: 6 });
  await mouse.up();
}

/** The last row of the model's solution, by column. */
export async function lastRow(page: Page): Promise<Record<string, number>> {
  const lines = (await page.evaluate(() => window.lacuna.simulate())).csv.trim().split("\n");
  const values = lines[lines.length - 1].split(",").map(Number);
  return Object.fromEntries(lines[0].split(",").map((name, column) => [name, values[column]]));
}

export const DECAY = `format = 1
title = "Decay"

[parameters]
k = { value = 1, min = 0, max = 4 } # per second

[equations]
u = "-k*u"

[initial]
u = 1

[time]
end = 2
save = 0.5
`;

/** A field that stands still at u = x + 10y. */
export const RAMP = '[space]\nsize = [1, 1]\npoints = [50, 40]\n[equations]\nu = "0"\n[initial]\nu = "x + 10*y"\n[time]\nend = 1\n';
