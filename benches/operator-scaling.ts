/** Each task's data, and each model's training and prediction, at the usual size and at ten times that. */
import type { Page } from "@playwright/test";
import { choose, costOf, openLab, openReports, outbreak, train, workerMegabytes } from "../tests/browser/support/lab.ts";
import type { Job, Row } from "./harness.ts";
import { command, type Cost, growth, saved } from "./scaling.ts";

/** A tenth of the training runs that are solved for each task. */
const RUNS = { burgers: 100, kdv: 5, ks: 4, "navier-stokes": 4, curing: 3 };
/** Every model takes the epidemic task, whose size is its number of regions. */
const MODELS = {
  fno: "FNO",
  fno3d: "FNO over space and time",
  "fno-lka": "FNO with large kernel attention",
  unet: "U-Net",
  mwt: "Multiwavelet",
  pade: "Padé exponential",
  lno: "Low-rank (LNO)",
  fc: "Fully connected",
  seq2seq: "Seq2Seq",
  transformer: "Transformer",
  "neural-ode": "Neural ODE",
};
/** So many days that the quickest prediction lasts several ticks of a browser's clock. */
const [REGIONS, DAYS] = [50, 400];

interface Costs {
  step: Cost;
  prediction: Cost;
}

async function inPage(page: Page, title: string, regions: number): Promise<Costs> {
  await openLab(page, "Epidemic");
  await openReports(page, outbreak(regions, DAYS));
  await page.getByText(new RegExp(`Your reports .* ${regions} regions`)).waitFor();
  await choose(page, "Model", title);
  const { seconds, steps } = await costOf(await train(page, 1));
  const [, time, unit] = /in ([\d.]+) (m?s)/.exec(await page.getByText("predicts them in").innerText()) ?? [];
  const bytes = 1e6 * (await workerMegabytes(page));
  return { step: { seconds: seconds / steps, bytes }, prediction: { seconds: Number(time) / (unit === "s" ? 1 : 1000), bytes } };
}

function onCommandLine(model: string, regions: number): Costs {
  const data = saved("outbreak.csv", outbreak(regions, DAYS));
  const { bytes, output } = command(0, "operator", "epidemic", "--model", model, "--data", data, "--seconds", "0.4", "--json");
  const report = JSON.parse(output ?? "") as { seconds: number; steps: number; prediction_seconds: number };
  return { step: { seconds: report.seconds / report.steps, bytes }, prediction: { seconds: report.prediction_seconds, bytes } };
}

async function both(model: string, where: string, measure: (regions: number) => Costs | Promise<Costs>): Promise<Row[]> {
  const [usual, large] = [await measure(REGIONS), await measure(10 * REGIONS)];
  const row = (part: keyof Costs): Promise<Row> => growth(`${model}, ${part}, ${where}`, (scale) => (scale === 1 ? usual : large)[part]);
  return [await row("step"), await row("prediction")];
}

export const scaleOperators: Job = async (page) => {
  const rows: Row[] = [];
  for (const [task, runs] of Object.entries(RUNS)) {
    const solve = (scale: number): Cost => command(0, "operator-set", task, "--runs", String(scale * runs));
    rows.push(await growth(`Solve ${runs} and ${10 * runs} runs of ${task}, command`, solve));
  }
  for (const [model, title] of Object.entries(MODELS)) {
    rows.push(...(await both(model, "page", (regions) => inPage(page, title, regions))));
    rows.push(...(await both(model, "command", (regions) => onCommandLine(model, regions))));
  }
  return rows;
};
