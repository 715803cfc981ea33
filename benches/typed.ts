/** Models that are no preset, beside a native loop written for each. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { against, duration, type Job, type PeerResult, type Row, simulate, small } from "./harness.ts";

const LOOPS = "target/loops";

const loops = (...parameters: string[]): unknown => JSON.parse(execFileSync(LOOPS, parameters, { encoding: "utf8", maxBuffer: 1e8 }));

export const typed: Job = async (page) => {
  execFileSync("rustc", ["--edition", "2024", "-C", "opt-level=3", "benches/peers/loops.rs", "-o", LOOPS]);
  const rows: Row[] = [];
  for (const [name, axes] of [["plane", 2], ["line", 1], ["short", 1], ["point", 0]] as const) {
    const { seconds, solution } = await simulate(page, readFileSync(`benches/typed/${name}.toml`, "utf8"), 12);
    const last = solution.slice(solution.length / 2).map((row) => row.slice(1 + axes));
    const exact = loops(name) as number[];
    const error = exact.reduce((most, value, entry) => {
      return Math.max(most, Math.abs(value - last[entry % last.length][Math.floor(entry / last.length)]));
    }, 0);
    const theirs = loops(name, String(error)) as PeerResult & { order: number };
    rows.push({
      what: `The typed model ${name}.toml`,
      ours: `${duration(seconds)} at ${small(error)}`,
      peer: against(`a Rust loop of order ${theirs.order}`, theirs, seconds),
      target: "≤ 1.5× its time",
      met: seconds <= 1.5 * theirs.seconds,
    });
  }
  return rows;
};
