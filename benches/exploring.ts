/** How quickly the page loads, answers and plays. */
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { framesPerSecond, hasSpace, type Job, median, megabytes, open, openPaused, presets, reference, repeat, type Row, within, workerBytes } from "./harness.ts";

const PLAY_SECONDS = 10;
const TIMELINE_MINUTES = Number(process.env.TIMELINE_MINUTES ?? 2);

export const size: Job = async (page) => {
  const bodies: Promise<Buffer>[] = [];
  page.context().on("response", (response) => bodies.push(response.body()));
  await page.goto("./");
  await page.waitForFunction(() => "lacuna" in window);
  while ((await page.evaluate(() => window.lacuna.status())).frames === 0) await page.waitForTimeout(10);
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  const ours = `${Math.round(bytes / 1000)} kB in ${bodies.length} files`;
  return [{ what: "Gzipped before the first frame", ours, target: "≤ 800 kB", met: bytes <= 800_000 }];
};

/** The median time from a move of each slider, by up to 10%, until the page has drawn the new solution. */
async function sliderSeconds(page: Page, model: string): Promise<number> {
  await openPaused(page, model);
  const moves = await page.evaluate(async () => {
    const seconds: number[] = [];
    for (const [name, value] of Object.entries((await window.lacuna.status()).parameters)) {
      for (const factor of [1.02, 0.98, 1.05, 0.95, 1.1, 0.9, 1]) {
        // Each move is timed alone, after the browser has painted the last.
        await new Promise((done) => setTimeout(done, 50));
        const start = performance.now();
        await window.lacuna.set(name, value * factor);
        seconds.push((performance.now() - start) / 1000);
      }
    }
    return seconds;
  });
  return median(moves);
}

/** Seconds until the page shows something of time `t`, and until it shows the exact frame. */
function scrubSeconds(page: Page, t: number): Promise<{ first: number; exact: number }> {
  return page.evaluate(async (time) => {
    const before = (await window.lacuna.status()).time;
    const start = performance.now();
    const exact = window.lacuna.seek(time).then(() => performance.now());
    while ((await window.lacuna.status()).time === before) await new Promise((done) => setTimeout(done));
    const first = performance.now();
    return { first: (first - start) / 1000, exact: ((await exact) - start) / 1000 };
  }, t);
}

/** Shares of a run, spread over it and in no order. */
const scattered = (index: number): number => ((index + 1) * 0.618) % 1;

export const slider: Job = async (page) => {
  const move = await sliderSeconds(page, reference("brusselator.toml"));
  const scrubs = await repeat(20, (index) => scrubSeconds(page, 11.5 * scattered(index)));
  return [
    within("Slider on the tutorial's problem", move, 0.05),
    within("Scrub there, slowest of 20", Math.max(...scrubs.map((scrub) => scrub.exact)), 0.05),
  ];
};

export const timeline: Job = async (page) => {
  await open(page, reference("stripes.toml"));
  const speed = page.getByLabel("Speed");
  await speed.selectOption({ index: (await speed.locator("option").count()) - 1 });
  await page.waitForTimeout(60_000 * TIMELINE_MINUTES);
  const { time } = await page.evaluate(() => window.lacuna.status());
  await page.evaluate((t) => window.lacuna.seek(t), time);
  const scrubs = await repeat(10, (index) => scrubSeconds(page, time * scattered(index)));
  const bytes = await workerBytes(page);
  return [
    {
      what: `Solver's memory after ${TIMELINE_MINUTES} min at 256² (t = ${Math.round(time)})`,
      ours: megabytes(bytes),
      target: "< 256 MB",
      met: bytes < 256e6,
    },
    within("Preview of a scrub there, slowest of 10", Math.max(...scrubs.map((scrub) => scrub.first)), 0.05),
    within("Its exact frame", Math.max(...scrubs.map((scrub) => scrub.exact)), 3),
  ];
};

export const odes: Job = async (page) => {
  const rows: Row[] = [];
  for (const { name, text } of presets().filter(({ text }) => !hasSpace(text))) {
    rows.push(within(`Slider on ${name}`, await sliderSeconds(page, text), 0.016));
  }
  return rows;
};

export const pdes: Job = async (page) => {
  const rows: Row[] = [];
  for (const { name, text } of presets().filter(({ text }) => hasSpace(text))) {
    await open(page, text);
    const { rate, time } = await framesPerSecond(page, PLAY_SECONDS);
    const ours = `${Math.round(rate)} frames/s, to t = ${Number(time.toPrecision(3))}`;
    rows.push({ what: `${PLAY_SECONDS} s of ${name}`, ours, target: "≥ 30 frames/s", met: rate >= 30 });
  }
  return rows;
};
