/** Models that are no preset, beside a native loop written for each. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { against, duration, type Job, type PeerResult, type Row, simulate, small } from "./harness.ts";

const LOOPS = "target/loops";
const FIELD_TOLERANCE = 3e-5;

const loops = (...parameters: string[]): unknown => JSON.parse(execFileSync(LOOPS, parameters, { encoding: "utf8", maxBuffer: 1e8 }));

export const typed: Job = async (page) => {
  execFileSync("rustc", ["--edition", "2024", "-C", "opt-level=3", "benches/peers/loops.rs", "-o", LOOPS]);
  const rows: Row[] = [];
  for (const [name, axes] of [["plane", 2], ["line", 1], ["short", 1], ["point", 0]] as const) {
    const [model, exact] = [readFileSync(`benches/typed/${name}.toml`, "utf8"), loops(name) as number[]];
    const solve = async (text: string): Promise<{ seconds: number; error: number }> => {
      const { seconds, solution } = await simulate(page, text, 12);
      const last = solution.slice(solution.length / 2).map((row) => row.slice(1 + axes));
      const error = exact.reduce((most, value, entry) => {
        return Math.max(most, Math.abs(value - last[entry % last.length][Math.floor(entry / last.length)]));
      }, 0);
      return { seconds, error };
    };
    let ours = await solve(model);
    const theirs = loops(name, String(ours.error)) as PeerResult & { order: number; error: number };
    const row = (what: string): Row => ({
      what,
      ours: `${duration(ours.seconds)} at ${small(ours.error)}`,
      peer: against(`a Rust loop of order ${theirs.order}`, theirs, ours.seconds),
    });
    rows.push({ ...row(`The typed model ${name}.toml`), target: "≤ 1.5× its time", met: ours.seconds <= 1.5 * theirs.seconds });
    if (axes === 0) continue;
    // On a field, stability keeps the loop's steps short, and so makes it more accurate than was asked.
    for (let tolerance = FIELD_TOLERANCE / 1.5; ours.error > theirs.error; tolerance /= 1.5) {
      ours = await solve(model.replace("[time]", `[time]\ntolerance = ${tolerance}`));
    }
    rows.push(row("The same, tightened to the loop's error"));
  }
  return rows;
};
