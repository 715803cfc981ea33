/** Every feature at its usual size and at ten times that, in the page and on the command line. */
import { mkdirSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { duration, framesPerSecond, freshPage, type Job, megabytes, open, openPaused, python, repeat, type Row, workerBytes } from "./harness.ts";
import { colony, field, neuron, pendulum, SPACES } from "./untuned.ts";

const LACUNA = "target/release/lacuna";
const METHODS = ["forward", "reverse", "backsolve", "interpolating", "quadrature", "gauss"];
/** Ten times the size may cost this many times as much: n log n, and data that leave the caches. */
const MOST_GROWTH = 16;

export interface Cost {
  seconds: number;
  bytes: number;
  /** What a command printed, if it was asked for JSON. */
  output?: string;
}

type Measure = (scale: number) => Cost | Promise<Cost>;

export function saved(name: string, text: string): string {
  mkdirSync("target/scaling", { recursive: true });
  writeFileSync(`target/scaling/${name}`, text);
  return `target/scaling/${name}`;
}

export const command = (status: number, ...parameters: string[]): Cost =>
  JSON.parse(python("benches/measure.py", String(status), LACUNA, ...parameters)) as Cost;

/** In a page of its own, since WebAssembly memory never shrinks. */
async function inPage(beside: Page, model: string, time: (page: Page) => Promise<number>): Promise<Cost> {
  const page = await freshPage(beside);
  await openPaused(page, model);
  const cost = { seconds: await time(page), bytes: await workerBytes(page) };
  await page.close();
  return cost;
}

export async function growth(what: string, measure: Measure): Promise<Row> {
  const [usual, large] = [await measure(1), await measure(10)];
  const [time, memory] = [large.seconds / usual.seconds, large.bytes / usual.bytes];
  return {
    what,
    ours: `${duration(usual.seconds)} → ${duration(large.seconds)}`,
    peer: `${megabytes(usual.bytes)} → ${megabytes(large.bytes)}; time ×${time.toFixed(1)}, memory ×${memory.toFixed(1)}`,
    target: `≤ ×${MOST_GROWTH}`,
    met: Math.max(time, memory) <= MOST_GROWTH,
  };
}

export const scaleSolving: Job = async (page) => {
  const models: [string, (scale: number) => string][] = [
    ["an ODE", pendulum],
    ["events", neuron],
    ...Object.entries(SPACES).map(([name, space]): [string, (scale: number) => string] => [name, (scale) => field(space(scale))]),
  ];
  const solve = async (page: Page): Promise<number> =>
    Math.min(...(await repeat(2, () => page.evaluate(async () => (await window.lacuna.simulate()).seconds))));
  const rows: Row[] = [];
  for (const [name, model] of models) {
    // A live model is not solved in full on opening. It keeps the default tolerance of any other.
    const unplayed = (scale: number): string => model(scale).replace("[time]", model(scale).includes("[space]") ? "[time]\nlive = true\ntolerance = 3e-5" : "[time]");
    rows.push(await growth(`Solve ${name}, page`, (scale) => inPage(page, unplayed(scale), solve)));
    rows.push(await growth(`Solve ${name}, command`, (scale) => command(0, "simulate", saved("model.toml", model(scale)))));
  }
  return rows;
};

export const scaleDrawing: Job = async (page) => {
  const live = (scale: number): string => field(SPACES["2D, periodic"](scale)).replace("[time]", "[time]\nlive = true");
  const scrub = (page: Page): Promise<number> =>
    page.evaluate(async () => {
      await window.lacuna.seek(20);
      const start = performance.now();
      for (let index = 1; index <= 10; index++) await window.lacuna.seek(20 * ((0.618 * index) % 1));
      return (performance.now() - start) / 10_000;
    });
  const frame = async (page: Page, scale: number): Promise<number> => {
    await open(page, live(scale));
    return 1 / (await framesPerSecond(page, 3)).rate;
  };
  return [
    await growth("Scrub to an exact frame, page", (scale) => inPage(page, live(scale), scrub)),
    await growth("Play and draw one frame, page", (scale) => inPage(page, live(scale), (own) => frame(own, scale))),
  ];
};

export const scaleGradients: Job = async (page) => {
  const byScale = new Map<number, Gradients>();
  for (const scale of [1, 10]) {
    await openPaused(page, pendulum(scale));
    byScale.set(scale, await page.evaluate(() => window.lacuna.gradient({ of: "angle", wrt: "push" })));
  }
  const rows: Row[] = [];
  for (const [index, method] of METHODS.entries()) {
    const shown = (scale: number): Cost => {
      const { seconds = NaN, bytes = NaN } = byScale.get(scale)?.methods[index] ?? {};
      return { seconds, bytes };
    };
    const asked = (scale: number): Cost =>
      command(0, "gradient", saved("model.toml", pendulum(scale)), "--of", "angle", "--wrt", "push", "--method", method);
    rows.push(await growth(`Gradient, ${method}, page`, shown), await growth(`Gradient, ${method}, command`, asked));
  }
  return rows;
};

export const scaleLearning: Job = async (page) => {
  const { model, table } = colony;
  const searches = new Map<number, Cost>();
  const train = async (scale: number): Promise<Cost> => {
    let training = NaN;
    const whole = await inPage(page, model, async (own) => {
      const start = performance.now();
      const report = await own.evaluate((data) => window.lacuna.learn({ data, seed: 0 }), table(4 * scale, 100));
      training = report.history[report.history.length - 1][0];
      return (performance.now() - start) / 1000;
    });
    searches.set(scale, { ...whole, seconds: whole.seconds - training });
    return { ...whole, seconds: training };
  };
  // A mistake in the last row ends the job once the table has been read.
  const spoiled = (scale: number): string => `${table(100, 990 * scale)}1,1,many,1\n`;
  const read = (own: Page, data: string): Promise<number> =>
    own.evaluate(async (data) => {
      const start = performance.now();
      const refusal = await window.lacuna.learn({ data }).then(() => "", String);
      if (!refusal.includes("many")) throw new Error(`The table was not refused for its last row. ${refusal}`);
      return (performance.now() - start) / 1000;
    }, data);
  const learn = (status: number, data: string): Cost => command(status, "learn", saved("model.toml", model), "--data", saved("data.csv", data));
  return [
    await growth("Train on 4 and 40 runs, page", train),
    await growth("Find the formula, page", (scale) => searches.get(scale) ?? { seconds: NaN, bytes: NaN }),
    await growth("Train and find the formula, command", (scale) => learn(0, table(4 * scale, 100))),
    await growth("Read 99,000 and 990,000 rows, page", (scale) => inPage(page, model, (own) => read(own, spoiled(scale)))),
    await growth("Read them, command", (scale) => learn(2, spoiled(scale))),
  ];
};
