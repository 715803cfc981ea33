import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { DECAY, drag, figure, lastRow, openModel, pixels, preset, seek, set, status, test, visit } from "./support/page.ts";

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

test("a link reopens the very frame on show, and so does a reload", async ({ page, context }) => {
  await openModel(page, preset("spots"), 2);
  await drag(figure(page, "U"), [0.3, 0.3], [0.5, 0.6]);
  await seek(page, 3);
  await set(page, "A", 5);
  await seek(page, 5);
  const [shown, link] = [await pixels(page, "U"), await page.evaluate(() => window.lacuna.link())];

  await expect(page).toHaveURL(link);
  await page.reload();
  await expect.poll(() => pixels(page, "U")).toBe(shown);
  const other = await context.newPage();
  await visit(other, link);
  await expect.poll(() => pixels(other, "U")).toBe(shown);
  expect(await status(other)).toMatchObject({ time: 5, playing: false, parameters: { A: 5 } });
});

test("a link of the first version still opens", async ({ page }) => {
  await visit(page, `./${readFileSync("tests/browser/support/link-v1.txt", "utf8").trim()}`);
  await expect.poll(() => status(page)).toMatchObject({ time: 5, playing: false, parameters: { A: 5, B: 2 } });
  await expect(page.locator(".track i")).toHaveCount(2);
});

test("a damaged or newer link says so, and the page still works", async ({ page }) => {
  await visit(page, "./#v1=abc");
  await expect(page.getByText("link is damaged")).toBeVisible();
  await visit(page, "./#v9=abc");
  await expect(page.getByText("newer Lacuna")).toBeVisible();
  await visit(page, "./#model=kicked-oscillator");
  await expect(figure(page, "x(t)")).toBeVisible();
});

test("a model's text stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await openModel(page, DECAY.replace('"Decay"', `"${markup}"\ndescription = "${markup}"`));
  await expect(page.getByText(markup)).toHaveCount(2);
  await expect(page.locator("img")).toHaveCount(0);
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
  expect(await call("link")).toMatchObject({ result: expect.stringContaining("/deep/er/#v1=") });
  expect(await call("set", "q", 1)).toMatchObject({ id: 7, error: expect.stringContaining("no parameter") });
});
