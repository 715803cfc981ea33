/** The operator lab: what a default FNO reaches from random weights, and the memory that large sizes take. */
import type { Page } from "@playwright/test";
import { choose, costOf, errorOf, openLab, run, train, workerMegabytes } from "../tests/browser/support/lab.ts";
import { enter } from "../tests/browser/support/learn.ts";
import { type Job, type Row, within } from "./harness.ts";

/** Each task's seconds, and its goal given the best trivial baseline's error. */
const GOALS: [string, number, (baseline: number) => number][] = [
  ["Burgers", 60, () => 0.015],
  ["Korteweg-de Vries", 120, () => 0.01],
  ["Navier-Stokes", 300, () => 0.03],
  ["Kuramoto-Sivashinsky", 300, (baseline) => baseline / 3],
  ["Curing front", 300, (baseline) => baseline / 3],
];

async function reach(page: Page, [task, limit, goal]: (typeof GOALS)[number]): Promise<Row[]> {
  await openLab(page, task);
  const baseline = await errorOf(run(page, /Repeat|linear part/).first());
  // The page's own default, where that is within the limit.
  const seconds = Math.min(limit, Number(await page.getByRole("slider", { name: "Seconds", exact: true }).getAttribute("aria-valuetext")));
  const started = performance.now();
  const row = await train(page, seconds);
  const [waited, error, cost] = [(performance.now() - started) / 1000, await errorOf(row), await costOf(row)];
  return [
    {
      what: `${task}, ${seconds} s of training`,
      ours: `${error} in ${cost.steps} steps`,
      peer: `best trivial baseline ${baseline}; ${(await workerMegabytes(page)).toFixed(0)} MB`,
      target: `≤ ${Number(goal(baseline).toPrecision(3))} in ${limit} s`,
      met: error <= goal(baseline),
    },
    { ...within("  From the click to the result, less training", waited - cost.seconds, 30), peer: `${cost.generation} s solving for data` },
  ];
}

export const operators: Job = async (page) => {
  const rows: Row[] = [];
  for (const goal of GOALS) rows.push(...(await reach(page, goal)));
  return rows;
};

/** Published sizes, with batches that bring the estimate near the limit. */
const LARGE: [task: string, model: string, batch: number][] = [
  ["Navier-Stokes", "FNO", 64],
  ["Navier-Stokes", "FNO over space and time", 1],
  ["Navier-Stokes", "U-Net", 48],
  ["Curing front", "FNO with large kernel attention", 64],
  ["Epidemic", "Multiwavelet", 64],
  ["Epidemic", "Padé exponential", 64],
  ["Epidemic", "Low-rank (LNO)", 32],
  ["Epidemic", "Seq2Seq", 64],
  ["Epidemic", "Transformer", 64],
];

export const operatorMemory: Job = async (page) => {
  const rows: Row[] = [];
  for (const [task, model, batch] of LARGE) {
    await openLab(page, task);
    await choose(page, "Model", model);
    await choose(page, "Size", "As published");
    await page.getByText("Switches").click();
    await enter(page, "Batch", batch);
    const estimate = Number(/about (\d+) MB/.exec(await page.getByText(/about \d+ MB/).innerText())?.[1]);
    await train(page, 1);
    const used = await workerMegabytes(page);
    rows.push({ what: `${task}, ${model}, batch ${batch}`, ours: `${used.toFixed(0)} MB`, target: `≤ ${estimate} MB estimated`, met: used <= estimate });
  }
  return rows;
};
