/** Formulas that have run often are compiled to WebAssembly, which only a browser can run. */
import { expect, type Page } from "@playwright/test";
import { openModel, test } from "./support/page.ts";

/** Each uses a state, so that it is evaluated at every step and not once for all. */
const FORMULAS: [string, (s: number) => number][] = [
  ["-s*s*s + 2*s - 1/(1 + s)", (s) => -(s ** 3) + 2 * s - 1 / (1 + s)],
  ["sqrt(s) - abs(0.4 - s)", (s) => Math.sqrt(s) - Math.abs(0.4 - s)],
  ["min(s, 1 - s) + max(s*s, 0.3)", (s) => Math.min(s, 1 - s) + Math.max(s * s, 0.3)],
  ["sin(s) * tanh(s) + atan(s)", (s) => Math.sin(s) * Math.tanh(s) + Math.atan(s)],
  ["floor(5*s) + (s > 0.45) + sign(s - 0.55)", (s) => Math.floor(5 * s) + Number(s > 0.45) + Math.sign(s - 0.55)],
];

async function solve(page: Page, model: string): Promise<Record<string, number>[]> {
  await openModel(page, model);
  return solveAgain(page);
}

/** The rows of the last sample, by column. */
async function solveAgain(page: Page): Promise<Record<string, number>[]> {
  const [header, ...lines] = (await page.evaluate(() => window.lacuna.simulate())).csv.trim().split("\n");
  const rows = lines.map((line) => Object.fromEntries(line.split(",").map((value, at) => [header.split(",")[at], Number(value)])));
  return rows.filter((row) => row.t === rows[rows.length - 1].t);
}

for (const [name, space, start] of [
  ["an ODE", "", "0.62"],
  ["a field", "space = { size = 1, points = 301 }", "0.01 + 0.98*x"],
]) {
  test(`every operation is right in ${name} after thousands of steps`, async ({ page }) => {
    // The oscillator forces short steps, while each u grows at the constant rate of its formula.
    const rows = await solve(
      page,
      `${space}\ntime = { end = 1, save = 1 }
      [equations]\ns = "0"\np = "2000*q"\nq = "-2000*p"\n${FORMULAS.map(([formula], k) => `u${k} = "${formula}"`).join("\n")}
      [initial]\ns = "${start}"\np = 1\nq = 0\n${FORMULAS.map((_, k) => `u${k} = 0`).join("\n")}`,
    );
    const errors = rows.flatMap((row) => FORMULAS.map(([, exact], k) => Math.abs(row[`u${k}`] - exact(row.s))));
    expect(Math.max(...errors)).toBeLessThan(1e-9);
  });
}

for (const [boundary, wave] of [
  ["periodic", "sin(2*pi*x)*cos(pi*y)"],
  ["neumann", "cos(2*pi*x)*cos(pi*y)"],
  ["dirichlet", "sin(2*pi*x)*sin(pi*y)"],
]) {
  test(`a wave decays at the stencil's own rate with ${boundary} edges`, async ({ page }) => {
    // A state in the diffusivity keeps the solver to the stencil.
    const rows = await solve(
      page,
      `space = { size = [1, 2], points = [45, 38], boundary = "${boundary}" }\ntime = { end = 0.05, save = 0.05, tolerance = 1e-8 }
      equations = { u = "d*lap(u)", d = "0", first = "0" }\ninitial = { u = "${wave}", d = 1, first = "${wave}" }`,
    );
    const rate = (2 * 45 * Math.sin(Math.PI / 45)) ** 2 + (2 * 19 * Math.sin(Math.PI / 38)) ** 2;
    expect(Math.max(...rows.map((row) => Math.abs(row.u - row.first * Math.exp(-0.05 * rate))))).toBeLessThan(1e-6);
  });
}

test("a chaotic run ends on the same digits whether or not it is compiled", async ({ page }) => {
  const model = `space = { size = 40, points = 90, boundary = "neumann" }\ntime = { end = 300, save = 300 }
    equations.u = "-u*dx(u) - lap(u) - lap(lap(u))"\ninitial.u = "cos(x)"`;
  const compiled = await solve(page, model);
  for (const worker of page.workers()) {
    await worker.evaluate(`self.refused = 0; WebAssembly.Module = function () { self.refused++; throw new Error(); }; 0`);
  }
  expect(await solveAgain(page)).toEqual(compiled);
  const refusals = await Promise.all(page.workers().map((worker) => worker.evaluate<number>("self.refused")));
  expect(Math.max(...refusals)).toBeGreaterThan(0);
});
