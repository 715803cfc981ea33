/** Runs the jobs named on the command line, or all of them, on the site in dist/. Run it through scripts/bench. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { cpus } from "node:os";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { findChromium } from "../tests/browser/support/browsers.ts";
import { discovery } from "./discovery.ts";
import { odes, pdes, size, slider, timeline } from "./exploring.ts";
import type { Job, Row } from "./harness.ts";
import { scaleOperators } from "./operator-scaling.ts";
import { operatorStep } from "./operator-step.ts";
import { operatorMemory, operators } from "./operators.ts";
import { scaleDrawing, scaleGradients, scaleLearning, scaleSolving } from "./scaling.ts";
import { solve, stripes } from "./solving.ts";
import { gradient, learn, patterns, smooth, together } from "./training.ts";
import { typed } from "./typed.ts";

const JOBS: Record<string, Job> = {
  ...{ size, solve, stripes, typed, slider, odes, pdes, timeline },
  ...{ learn, smooth, together, patterns, gradient, discovery },
  ...{ scaleSolving, scaleDrawing, scaleGradients, scaleLearning },
  ...{ operators, operatorStep, operatorMemory, scaleOperators },
};

function print({ what, ours, peer = "", target = "", met }: Row): void {
  const verdict = met === undefined ? "" : met ? "met" : "MISSED";
  console.log([what.padEnd(52), ours.padEnd(28), target.padEnd(21), verdict.padEnd(6), peer].join(" ").trimEnd());
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(JOBS);
if (!names.every((name) => Object.hasOwn(JOBS, name))) {
  console.error(`usage: scripts/bench [JOB ...]\njobs: ${Object.keys(JOBS).join(" ")}`);
  process.exit(2);
}

const server = createServer(sirv("dist")).listen(0, "127.0.0.1");
await once(server, "listening");
const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
const browser = await chromium.launch({ executablePath: findChromium() });
console.log(`Chromium ${browser.version()} on ${cpus().length} × ${cpus()[0].model}\n`);
try {
  for (const name of names) {
    // Without this, the offline copy would download during the timings.
    const context = await browser.newContext({ baseURL, viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    const rows = await JOBS[name](await context.newPage());
    await context.close();
    rows.forEach(print);
    if (rows.some((row) => row.met === false)) process.exitCode = 1;
  }
} finally {
  await browser.close();
  server.close();
}
