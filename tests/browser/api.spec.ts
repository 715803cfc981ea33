import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { DECAY, lastRow, openModel, seek, set, status, test } from "./support/page.ts";

const numbers = (csv: string): number[] => csv.trim().split("\n").slice(1).join().split(",").map(Number);

for (const [name, tolerance] of [["brusselator", 1e-3], ["kicked-oscillator", 1e-5]] as const) {
  test(`simulate agrees with the reference ${name}`, async ({ page }) => {
    await openModel(page, readFileSync(`tests/reference/${name}.toml`, "utf8"));
    const found = numbers((await page.evaluate(() => window.lacuna.simulate())).csv);
    const reference = numbers(readFileSync(`tests/reference/${name}.csv`, "utf8"));
    expect(found).toHaveLength(reference.length);
    expect(found.reduce((worst, value, index) => Math.max(worst, Math.abs(value - reference[index])), 0)).toBeLessThan(tolerance);
  });
}

test("of many calls at once the last wins, and all resolve", async ({ page }) => {
  await openModel(page, DECAY);
  await page.evaluate(() => Promise.all([0.5, 3, 2].map((k) => window.lacuna.set("k", k))));
  expect((await lastRow(page)).u).toBeCloseTo(Math.exp(-4), 5);
});

test("a wrong call is rejected with its cause, and changes nothing", async ({ page }) => {
  await openModel(page, DECAY);
  await expect(page.evaluate((text) => window.lacuna.open(text), DECAY.replace("-k*u", "-kk*u"))).rejects.toThrow(/line 8.*kk/);
  await expect(set(page, "q", 1)).rejects.toThrow(/no parameter `q`/);
  await expect(set(page, "k", NaN)).rejects.toThrow(/finite/);
  await expect(seek(page, NaN)).rejects.toThrow(/finite/);
  expect(await status(page)).toMatchObject({ title: "Decay", parameters: { k: 1 }, time: 0 });
});

test("an embedding page makes the same calls by postMessage, from any sub-path", async ({ page }) => {
  await page.route("**/lesson.html", (route) => route.fulfill({ contentType: "text/html", body: '<iframe src="deep/er/" width="1000" height="700"></iframe>' }));
  await page.context().route("**/deep/er/**", async (route) => {
    await route.fulfill({ response: await route.fetch({ url: route.request().url().replace("deep/er/", "") }) });
  });
  await page.goto("./lesson.html");
  const call = (name: string, ...args: unknown[]): Promise<unknown> =>
    page.evaluate(
      (message) =>
        new Promise((resolve) => {
          addEventListener("message", (event) => { resolve(event.data); }, { once: true });
          frames[0].postMessage(message, "*");
        }),
      { id: 7, call: name, args },
    );
  expect(await call("open", DECAY)).toEqual({ id: 7, result: undefined });
  expect(await call("status")).toMatchObject({ result: { title: "Decay" } });
  expect(await call("link")).toMatchObject({ result: expect.stringContaining("/deep/er/#v2=") });
  expect(await call("set", "q", 1)).toMatchObject({ id: 7, error: expect.stringContaining("no parameter") });
});
