/** Hidden terms found through the page, beside PySINDy on the same data. */
import { mkdirSync, writeFileSync } from "node:fs";
import { type Job, open, python, type Row, within } from "./harness.ts";

const REPORTS = "target/discovery-reports.json";

interface Case {
  name: string;
  model: string;
  data: string;
}

export const discovery: Job = async (page) => {
  const cases = JSON.parse(python("-m", "benches.discovery", "--jobs")) as Case[];
  const reports: Record<string, Report & { seconds: number }> = {};
  for (const { name, model, data } of cases) {
    await open(page, model);
    reports[name] = await page.evaluate(async (data) => {
      const start = performance.now();
      const report = await window.lacuna.learn({ data, seed: 0 });
      return { ...report, seconds: (performance.now() - start) / 1000 };
    }, data);
  }
  mkdirSync("target", { recursive: true });
  writeFileSync(REPORTS, JSON.stringify(reports));
  const table = python("-m", "benches.discovery", "--reports", REPORTS);
  console.log(table);

  const rows: Row[] = [];
  for (const [, set, found, tried] of table.matchAll(/^Lacuna, (\w+) set: (\d+) of (\d+)/gm)) {
    const peer = new RegExp(`^PySINDy, ${set} set: (\\d+ of \\d+)`, "m").exec(table)?.[1];
    const met = 12 * Number(found) >= 10 * Number(tried);
    rows.push({ what: `Hidden terms found, ${set} set`, ours: `${found} of ${tried}`, peer: `PySINDy ${peer}`, target: "≥ 10 in 12", met });
  }
  const slowest = Math.max(...Object.values(reports).map((report) => report.seconds));
  return [...rows, within("The slowest, from data to formula", slowest, 15)];
};
