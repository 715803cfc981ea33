/** Speed and accuracy of whole solves. */
import { against, duration, faster, type Job, numbers, peer, reference, rows, simulate, small } from "./harness.ts";

function largestError(solution: number[][], exact: number[][]): number {
  return Math.max(...exact.map((row, index) => Math.max(...row.map((value, at) => Math.abs(value - solution[index][at])))));
}

export const solve: Job = async (page) => {
  const field = await simulate(page, reference("brusselator.toml"), 40);
  const fieldError = largestError(field.solution, rows(reference("brusselator.csv")));
  const mass = await simulate(page, reference("kicked-oscillator.toml"), 20);
  const massError = largestError(mass.solution, rows(reference("kicked-oscillator.csv")));
  return [
    {
      what: "Solve the tutorial's Brusselator",
      ours: `${duration(field.seconds)} at ${small(fieldError)}`,
      peer: against("Diffrax", peer("solve_diffrax"), field.seconds),
      target: "error ≤ 1e-3",
      met: fieldError <= 1e-3,
    },
    faster(2, "hand-written JAX", peer("solve_jax"), field.seconds),
    {
      what: "Solve the kicked oscillator",
      ours: `${duration(mass.seconds)} at ${small(massError)}`,
      target: "error ≤ 1e-5",
      met: massError <= 1e-5,
    },
  ];
};

export const stripes: Job = async (page) => {
  const { seconds, solution } = await simulate(page, reference("stripes.toml"), 6);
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
    faster(2, "hand-written JAX, 32 bits", peer("stripes_jax"), seconds),
  ];
};
