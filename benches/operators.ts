/** The operator lab: what a default FNO reaches from random weights. */
import type { Page } from "@playwright/test";
import { costOf, errorOf, openLab, run, train } from "../tests/browser/support/lab.ts";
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
  const row = await train(page, seconds);
  const [error, { steps, generation }] = [await errorOf(row), await costOf(row)];
  return [
    {
      what: `${task}, ${seconds} s of training`,
      ours: `${error} in ${steps} steps`,
      peer: `best trivial baseline ${baseline}`,
      target: `≤ ${Number(goal(baseline).toPrecision(3))} in ${limit} s`,
      met: error <= goal(baseline),
    },
    within("Solving for its training data", generation, 30),
  ];
}

export const operators: Job = async (page) => {
  const rows: Row[] = [];
  for (const goal of GOALS) rows.push(...(await reach(page, goal)));
  return rows;
};
