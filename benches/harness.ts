/** What the benchmark's jobs share: rows of results, model files and the peers. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";

export interface Row {
  what: string;
  ours: string;
  peer?: string;
  target?: string;
  met?: boolean;
}

/** A job gets a blank page that knows the site's address. */
export type Job = (page: Page) => Promise<Row[]>;

export interface PeerResult {
  seconds: number;
  error?: number;
  max_error?: number;
  losses?: number[];
  /** Where a gradient was taken, and the sum of its entries. */
  weights?: number[];
  sum?: number;
}

export const reference = (file: string): string => readFileSync(`tests/reference/${file}`, "utf8");

export const presets = (): { name: string; text: string }[] =>
  readdirSync("www/models")
    .filter((file) => file.endsWith(".toml"))
    .map((file) => ({ name: file.replace(".toml", ""), text: readFileSync(`www/models/${file}`, "utf8") }));

export const hasSpace = (model: string): boolean => /^\[space\]/m.test(model);

/** Loads the page with this model, playing. */
export async function open(page: Page, model: string): Promise<void> {
  if (page.url() === "about:blank") await page.goto("./");
  await page.waitForFunction(() => "lacuna" in window);
  await page.evaluate((text) => window.lacuna.open(text), model);
}

/** Loads the page with this model, and stops it so that nothing else competes for the processor. */
export async function openPaused(page: Page, model: string): Promise<void> {
  await open(page, model);
  await page.evaluate(() => window.lacuna.seek(0));
}

/** A blank page like this one, with workers of its own. */
export const freshPage = (beside: Page): Promise<Page> => beside.context().newPage();

export const numbers = (text: string, separator: string | RegExp): number[][] =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim().split(separator).map(Number));

export const rows = (csv: string): number[][] => numbers(csv, ",").slice(1);

/** The best of several solves, as the peers are timed. */
export async function simulate(page: Page, model: string, runs: number): Promise<{ seconds: number; solution: number[][] }> {
  await openPaused(page, model);
  const { csv } = await page.evaluate(() => window.lacuna.simulate());
  const seconds = await repeat(runs, () => page.evaluate(async () => (await window.lacuna.simulate()).seconds));
  return { seconds: Math.min(...seconds), solution: rows(csv) };
}

/** Frames that the solver delivers, until the run ends or the time is up. */
export function framesPerSecond(page: Page, seconds: number): Promise<{ rate: number; time: number }> {
  return page.evaluate(async (limit) => {
    const [first, start] = [await window.lacuna.status(), performance.now()];
    let now = first;
    while (now.playing && performance.now() - start < limit) {
      await new Promise((done) => setTimeout(done, 100));
      now = await window.lacuna.status();
    }
    return { rate: (1000 * (now.frames - first.frames)) / (performance.now() - start), time: now.time };
  }, 1000 * seconds);
}

/** WebAssembly memory never shrinks, so its size is the most that the workers have ever held. */
export async function workerBytes(page: Page): Promise<number> {
  const size = "typeof wasm_bindgen === 'undefined' ? 0 : wasm_bindgen().then((wasm) => wasm.memory.buffer.byteLength)";
  const sizes = await Promise.all(page.workers().map((worker) => worker.evaluate<number>(size)));
  return sizes.reduce((sum, bytes) => sum + bytes, 0);
}

export const megabytes = (bytes: number): string => `${Number((bytes / 1e6).toPrecision(3))} MB`;

export function python(...parameters: string[]): string {
  return execFileSync("python", parameters, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

export const peer = (job: string): PeerResult => JSON.parse(python("-m", "benches.peers", job)) as PeerResult;

/** The results of `count` runs, one after another. */
export async function repeat<T>(count: number, run: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < count; index++) results.push(await run(index));
  return results;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export const duration = (seconds: number): string =>
  seconds < 1 ? `${Number((1000 * seconds).toPrecision(3))} ms` : `${seconds.toPrecision(3)} s`;

export const small = (value: number | undefined): string => value?.toExponential(1) ?? "";

/** A peer's time, and how many times ours that is. */
export const against = (name: string, theirs: PeerResult, seconds: number): string => {
  const error = theirs.error ?? theirs.max_error ?? (theirs.losses && median(theirs.losses));
  const ratio = Number((theirs.seconds / seconds).toPrecision(2));
  return `${name} ${duration(theirs.seconds)}${error === undefined ? "" : ` at ${small(error)}`}: ${ratio}× ours`;
};

/** A row of its own for a target against a peer. */
export const faster = (times: number, name: string, theirs: PeerResult, seconds: number): Row => ({
  what: "",
  ours: "",
  peer: against(name, theirs, seconds),
  target: `${times}× faster`,
  met: times * seconds <= theirs.seconds,
});

export const within = (what: string, seconds: number, limit: number): Row => ({
  what,
  ours: duration(seconds),
  target: `≤ ${duration(limit)}`,
  met: seconds <= limit,
});
