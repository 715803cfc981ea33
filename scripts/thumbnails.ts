/** Crops each model's most telling figure out of the page in dist/. Run it through scripts/thumbnails. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findChromium } from "../tests/browser/support/browsers.ts";

const SIDE = 176;
/** The first of these that a model has is its picture. */
const FIGURES = [".main .heatmap canvas", 'canvas[aria-label="Phase portrait"]', ".main canvas"];
const SMALL_FIGURES = ".views .chart { flex: none !important; width: 200px; height: 200px !important } .views .tall { flex: none; height: 400px }";

function crop(canvas: HTMLCanvasElement, side: number): string {
  const [left, top, width, height] = (canvas.dataset.plot ?? "").split(" ").map((value) => Number(value) * devicePixelRatio);
  const picture = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = picture.getContext("2d");
  if (!context) throw new Error("The browser cannot draw.");
  context.imageSmoothingQuality = "high";
  // A field loses its rim, where the probe and the playhead are.
  const rim = canvas.closest(".heatmap") ? 0.04 : 0;
  context.drawImage(canvas, left + rim * width, top + rim * height, width * (1 - 2 * rim), height * (1 - 2 * rim), 0, 0, side, side);
  return picture.toDataURL("image/webp", 0.8).split(",")[1];
}

const all = readdirSync("www/models").map((file) => file.replace(".toml", ""));
const browser = await chromium.launch({ executablePath: findChromium() });
const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 2 });
await context.route("**/*", (route) => route.fulfill({ path: `dist${new URL(route.request().url()).pathname}` }));
const page = await context.newPage();
await page.goto("http://127.0.0.1/index.html");
await page.locator(".main canvas").waitFor();
await page.addStyleTag({ content: SMALL_FIGURES });

for (const name of process.argv.length > 2 ? process.argv.slice(2) : all) {
  await page.evaluate(async (text) => {
    await window.lacuna.open(text);
    await window.lacuna.seek((await window.lacuna.status()).end);
  }, readFileSync(`www/models/${name}.toml`, "utf8"));
  const counts = await Promise.all(FIGURES.map((selector) => page.locator(selector).count()));
  const figure = page.locator(FIGURES[counts.findIndex((count) => count > 0)]).first();
  if ((await figure.getAttribute("class")) === "grabs") {
    const [x, y] = ((await figure.getAttribute("data-plot")) ?? "").split(" ").map((value) => Number(value) + 2);
    await figure.click({ position: { x, y }, modifiers: ["Shift"] });
  }
  await page.waitForTimeout(500);
  await page.evaluate(async () => window.lacuna.seek((await window.lacuna.status()).end));
  writeFileSync(`www/thumbnails/${name}.webp`, await figure.evaluate(crop, SIDE), "base64");
  console.log(name);
}
await browser.close();
