import { expect } from "@playwright/test";
import { decode, rowsOf, saved } from "./support/export.ts";
import { button, DECAY, openModel, RAMP, seek, set, status, test } from "./support/page.ts";
import { menu } from "./support/work.ts";

test("a chart saves as SVG, PNG and its numbers", { tag: "@firefox" }, async ({ page }) => {
  await openModel(page, DECAY);
  await button(page, "Export u(t)").click();
  const svg = await saved(page, "SVG");
  expect(svg.name).toBe("u-t.svg");
  expect(svg.bytes.toString()).toMatch(/<desc>A chart of u against t\. u: from 1 at t = 0 to 0\.1353 at t = 2\./);
  expect(svg.bytes.toString()).not.toContain("<image");
  const drawn = await decode(page, svg.bytes, "image/svg+xml");
  const png = await decode(page, (await saved(page, "PNG")).bytes, "image/png");
  expect([png.width, png.height]).toEqual([3 * drawn.width, 3 * drawn.height]);
  expect(Math.min(...png.sample)).toBeLessThan(200);

  const [header, ...rows] = rowsOf((await saved(page, "CSV")).bytes);
  expect(header).toEqual(["series", "t", "u"]);
  expect(rows.length).toBeGreaterThan(100);
  expect(Math.max(...rows.map(([, t, u]) => Math.abs(Number(u) - Math.exp(-Number(t)))))).toBeLessThan(1e-5);
  await page.keyboard.press("Escape");
  await expect(button(page, "Export u(t)")).toBeFocused();
});

test("a heatmap saves its picture and its cells", async ({ page }) => {
  await openModel(page, RAMP);
  await button(page, "Export u").click();
  expect((await decode(page, (await saved(page, "PNG")).bytes, "image/png")).coloured).toBeGreaterThan(0.4);
  const [header, ...rows] = rowsOf((await saved(page, "CSV")).bytes);
  expect([header, rows.length]).toEqual([["x", "y", "u"], 50 * 40]);
  expect(Math.max(...rows.map((row) => row.map(Number)).map(([x, y, u]) => Math.abs(x + 10 * y - u)))).toBeLessThan(1e-5);
  expect((await saved(page, "NumPy .npz")).bytes.toString("latin1")).toMatch(/u\.npy\x93NUMPY.*'shape': \(50,40,\)/s);
});

test("a run saves with its slider changes, and the view as a picture", { tag: "@firefox" }, async ({ page }) => {
  await openModel(page, `${DECAY}live = true\n`, 1);
  await set(page, "k", 3);
  await seek(page, 3);
  await menu(page, "Export");
  const csv = await saved(page, "CSV");
  const [header, ...rows] = rowsOf(csv.bytes);
  expect([csv.name, header, rows.map(([t]) => Number(t))]).toEqual(["decay.csv", ["t", "u"], [0, 0.5, 1, 1.5, 2, 2.5, 3]]);
  expect(Number(rows[4][1])).toBeCloseTo(Math.exp(-1 - 3), 5);

  await page.evaluate((text) => window.lacuna.open(text), RAMP);
  const view = await decode(page, (await saved(page, "PNG")).bytes, "image/png");
  expect(view.width).toBe(2 * 1440);
  expect(view.coloured).toBeGreaterThan(0.15);
});

test("a run records as a video that moves, and the playhead comes back", { tag: "@firefox" }, async ({ page }) => {
  await page.setViewportSize({ width: 800, height: 600 });
  await openModel(page, RAMP.replace('u = "0"', 'u = "-20*y"'), 0.25);
  await menu(page, "Export");
  await page.getByLabel("Length").selectOption("2 s");
  const { name, bytes } = await saved(page, "Record");
  expect(name).toMatch(/^model\.(mp4|webm)$/);
  const [first, last] = [await decode(page, bytes, `video/${name.slice(6)}`), await decode(page, bytes, `video/${name.slice(6)}`, true)];
  expect(Math.min(first.coloured, last.coloured)).toBeGreaterThan(0.1);
  expect(first.sample.filter((value, index) => Math.abs(value - last.sample[index]) > 50).length).toBeGreaterThan(1000);
  expect(last.seconds).toBeGreaterThan(1.5);
  expect((await status(page)).time).toBe(0.25);
});

test("markup and control characters in a description do not spoil the picture", async ({ page }) => {
  await openModel(page, DECAY.replace('"Decay"', '"Decay"\ndescription = "</p><script>&nbsp;\\u0007"'));
  await menu(page, "Export");
  expect((await decode(page, (await saved(page, "PNG")).bytes, "image/png")).width).toBe(2 * 1440);
});
