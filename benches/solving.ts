/** Speed and accuracy of whole solves. */
import type { Page } from "@playwright/test";
import { against, duration, type Job, openPaused, peer, reference, repeat, small } from "./harness.ts";

const numbers = (text: string, separator: string | RegExp): number[][] =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim().split(separator).map(Number));

const rows = (csv: string): number[][] => numbers(csv, ",").slice(1);

/** The best of several solves, as the peers are timed. */
async function simulate(page: Page, model: string, runs: number): Promise<{ seconds: number; solution: number[][] }> {
  await openPaused(page, reference(model));
  const results = await repeat(runs, () => page.evaluate(() => window.lacuna.simulate()));
  return { seconds: Math.min(...results.map((run) => run.seconds)), solution: rows(results[0].csv) };
}

function largestError(solution: number[][], exact: number[][]): number {
  return Math.max(...exact.map((row, index) => Math.max(...row.map((value, at) => Math.abs(value - solution[index][at])))));
}

export const solve: Job = async (page) => {
  const field = await simulate(page, "brusselator.toml", 20);
  const fieldError = largestError(field.solution, rows(reference("brusselator.csv")));
  const mass = await simulate(page, "kicked-oscillator.toml", 20);
  const massError = largestError(mass.solution, rows(reference("kicked-oscillator.csv")));
  return [
    {
      what: "Solve the tutorial's Brusselator",
      ours: `${duration(field.seconds)} at ${small(fieldError)}`,
      peer: against("Diffrax", peer("solve_diffrax"), field.seconds),
      target: "error ≤ 1e-3",
      met: fieldError <= 1e-3,
    },
    { what: "", ours: "", peer: against("hand-written JAX", peer("solve_jax"), field.seconds) },
    {
      what: "Solve the kicked oscillator",
      ours: `${duration(mass.seconds)} at ${small(massError)}`,
      target: "error ≤ 1e-5",
      met: massError <= 1e-5,
    },
  ];
};

export const stripes: Job = async (page) => {
  const { seconds, solution } = await simulate(page, "stripes.toml", 4);
  const exact = numbers(reference("stripes-U-at-20.txt"), /\s+/).flat();
  const ours = solution.slice(-exact.length).map((row) => row[3]);
  const mean = exact.reduce((sum, value) => sum + value) / exact.length;
  const distance = (from: (cell: number) => number): number =>
    Math.sqrt(exact.reduce((sum, value, cell) => sum + (value - from(cell)) ** 2, 0));
  const error = distance((cell) => ours[cell]) / distance(() => mean);
  const pyPde = peer("stripes_py_pde");
  return [
    {
      what: "Stripes on 256², to t = 20",
      ours: `${duration(seconds)} at ${small(error)}`,
      peer: against("py-pde", pyPde, seconds),
      target: "faster, error ≤ 2e-3",
      met: seconds < pyPde.seconds && error <= 2e-3,
    },
    { what: "", ours: "", peer: against("hand-written JAX, 32 bits", peer("stripes_jax"), seconds) },
  ];
};
