/** Speed of learning, and of the page meanwhile. */
import type { Page } from "@playwright/test";
import { against, duration, type Job, median, open, openPaused, peer, presets, reference, repeat, type Row, small, within } from "./harness.ts";

const GOAL = 1e-4;

async function train(page: Page, seed: number): Promise<Report> {
  const report = await page.evaluate((seed) => window.lacuna.learn({ seed }), seed);
  // The worker goes on to solve the comparison, which would be charged to the next run.
  await page.locator(".comparison").waitFor();
  return report;
}

/** Seconds from the call until the loss is first this low. */
const secondsTo = (report: Report, goal: number): number =>
  report.history.find(([, loss]) => loss <= goal)?.[0] ?? Infinity;

export const learn: Job = async (page) => {
  await openPaused(page, reference("brusselator.toml"));
  const reports = await repeat(5, (seed) => train(page, seed));
  const seconds = median(reports.map((report) => secondsTo(report, GOAL)));
  const jax = peer("learn_jax");
  const worst = Math.max(...reports.map((report) => report.loss));
  return [
    {
      what: "Learn U²V to 1e-4, median of 5 seeds",
      ours: duration(seconds),
      peer: against("hand-written JAX", jax, seconds),
      target: "5× faster",
      met: 5 * seconds <= jax.seconds,
    },
    {
      what: "Its worst final loss",
      ours: small(worst),
      peer: `each state's mean ${reports[0].baseline_loss.toFixed(2)}`,
      target: "≤ 1e-4",
      met: worst <= GOAL,
    },
  ];
};

export const smooth: Job = async (page) => {
  const rows: Row[] = [];
  for (const model of ["brusselator", "kicked-oscillator"]) {
    await openPaused(page, reference(`${model}.toml`));
    // Browsers report only the tasks that last over 50 ms.
    const long = await page.evaluate(async () => {
      const seconds: number[] = [];
      const observer = new PerformanceObserver((tasks) => seconds.push(...tasks.getEntries().map((task) => task.duration / 1000)));
      observer.observe({ type: "longtask" });
      await window.lacuna.learn();
      await new Promise((done) => setTimeout(done, 200));
      observer.disconnect();
      return seconds;
    });
    const ours = long.length ? `${long.length}, up to ${duration(Math.max(...long))}` : "none";
    rows.push({ what: `Tasks over 50 ms while ${model} trains`, ours, target: "none", met: !long.length });
  }
  return rows;
};

export const together: Job = async (page) => {
  const model = reference("stripes.toml").replaceAll("U^2*V", "g");
  await open(page, `${model}[terms]\ng = "U^2*V"\n[[learn.networks]]\ninputs = ["U", "V"]\noutputs = ["g"]\n`);
  const rates = await repeat(3, (seed) =>
    page.evaluate(async (seed) => {
      const training = window.lacuna.learn({ seed });
      await new Promise((done) => setTimeout(done, 100));
      [...document.querySelectorAll<HTMLElement>("[role=tab]")].find((tab) => tab.textContent === "Explore")?.click();
      await new Promise((done) => setTimeout(done, 200));
      const [before, start] = [await window.lacuna.status(), performance.now()];
      await training;
      return (1000 * ((await window.lacuna.status()).frames - before.frames)) / (performance.now() - start);
    }, seed),
  );
  const rate = Math.round(median(rates));
  return [{ what: "A 256² pattern while a network trains", ours: `${rate} frames/s`, target: "60 frames/s", met: rate >= 60 }];
};

export const patterns: Job = async (page) => {
  const rows: Row[] = [];
  for (const { name, text } of presets().filter(({ text }) => /^group = "Brusselator"/m.test(text) && /^live = true/m.test(text))) {
    await open(page, text);
    const report = await train(page, 0);
    rows.push(within(`Learn ${name} to 1% of the baseline`, secondsTo(report, report.baseline_loss / 100), 10));
  }
  return rows;
};

/** The peer's network as a model file holds it, since the work of a solve depends on the weights. */
function trained(weights: number[]): string {
  const width = weights.length >> 2;
  const [a, b, biases, out] = [0, 1, 2, 3].map((part) => weights.slice(part * width, (part + 1) * width));
  const layer = (rows: number[][], biases: number[]): string =>
    `{ weights = ${JSON.stringify(rows)}, biases = ${JSON.stringify(biases)} }`;
  const hidden = layer(a.map((weight, unit) => [weight, b[unit]]), biases);
  const raw = "{ centre = 0, spread = 1 }";
  const scales = `input_scales = [${raw}, ${raw}], output_scales = [${raw}]`;
  return `trained = { activation = "tanh", ${scales}, layers = [${hidden}, ${layer([out], weights.slice(-1))}] }\n`;
}

export const gradient: Job = async (page) => {
  const diffrax = peer("oscillator_gradient_diffrax");
  await openPaused(page, reference("kicked-oscillator.toml") + trained(diffrax.weights ?? []));
  const runs = await repeat(5, () => page.evaluate(() => window.lacuna.gradient()));
  const exact = runs[0].finite_difference;
  const methods = runs[0].methods.map(({ method, value = NaN }, index) => ({
    method,
    error: Math.abs(value / exact - 1),
    seconds: Math.min(...runs.map((run) => run.methods[index].seconds ?? Infinity)),
  }));
  const [{ method, error, seconds }] = methods.sort((a, b) => a.seconds - b.seconds);
  // Diffrax's mean leaves out the first of the 101 samples, where the error is zero.
  const theirs = { ...diffrax, error: Math.abs(((diffrax.sum ?? NaN) * 100) / 101 / exact - 1) };
  return [
    {
      what: `Oscillator gradient: ${method}`,
      ours: `${duration(seconds)} at ${small(error)}`,
      peer: against("Diffrax", theirs, seconds),
      target: "5× faster",
      met: 5 * seconds <= diffrax.seconds && error <= 2 * theirs.error,
    },
  ];
};
