/** One training step of the same FNO in the lab, in TensorFlow.js's WebAssembly backend and in native PyTorch. */
import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import type * as core from "@tensorflow/tfjs-core";
import { costOf, openLab, train } from "../tests/browser/support/lab.ts";
import { enter } from "../tests/browser/support/learn.ts";
import { against, duration, type Job } from "./harness.ts";

const SIZES = { batch: 16, points: 128, width: 32, modes: 16, layers: 4 };
const SECONDS = 10;
const PACKAGES = "node_modules/@tensorflow";

/** As in the lab, the transforms are matrix products. */
async function stepInTensorFlow({ batch, points, width, modes, layers }: typeof SIZES): Promise<number> {
  const { tf } = window as unknown as { tf: typeof core & { wasm: { setWasmPaths(prefix: string): void } } };
  tf.wasm.setWasmPaths("./tfjs/");
  if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow.js has no WebAssembly backend.");
  const sizes = [1, ...Array<number>(layers + 2).fill(width), 1];
  const dense = sizes.slice(1).map((outputs, index) => {
    const [weights, bias] = [sizes[index], 1].map((rows) => tf.variable(tf.randomUniform([rows, outputs], -0.1, 0.1)));
    return (planes: core.Tensor) => tf.add(tf.matMul(planes, weights), bias);
  });
  const waves = Array.from({ length: 2 * modes * points }, (_, index) => {
    const row = Math.floor(index / points);
    return Math.cos((2 * Math.PI * (row >> 1) * (index % points)) / points + ((row % 2) * Math.PI) / 2);
  });
  const forward = tf.tensor2d(waves, [2 * modes, points]);
  const inverse = tf.div(tf.transpose(forward), points / 2);
  // Planes are laid out [point × sample][channel].
  const spectral = Array.from({ length: layers }, () => {
    const [real, imaginary] = [0, 1].map(() => tf.variable(tf.randomUniform([modes, width, width], 0, width ** -2)));
    return (planes: core.Tensor) => {
      const spectrum = tf.reshape(tf.matMul(forward, tf.reshape(planes, [points, -1])), [modes, 2 * batch, width]);
      const [[rr, ir], [ri, ii]] = [real, imaginary].map((part) => tf.split(tf.matMul(spectrum, part), 2, 1));
      const mixed = tf.reshape(tf.concat([tf.sub(rr, ii), tf.add(ri, ir)], 1), [2 * modes, -1]);
      return tf.reshape(tf.matMul(inverse, mixed), [-1, width]);
    };
  });
  // GELU is its cheapest usual approximation. These have no names of their own, which tsx would wrap in a helper.
  const [gelu] = [(x: core.Tensor) => tf.mul(x, tf.sigmoid(tf.mul(x, 1.702)))];
  const [norm] = [(x: core.Tensor) => tf.sqrt(tf.sum(tf.reshape(tf.square(x), [points, batch]), 0))];
  const [start, truth] = [0, 1].map(() => tf.randomNormal([points * batch, 1]));
  const optimiser = tf.train.adam();
  const [warmUp, steps] = [3, 40];
  let started = 0;
  for (let step = 0; step < warmUp + steps; step++) {
    if (step === warmUp) started = performance.now();
    optimiser.minimize(() => {
      let planes = dense[0](start);
      spectral.forEach((layer, index) => {
        planes = tf.add(layer(planes), dense[index + 1](planes));
        if (index + 1 < layers) planes = gelu(planes);
      });
      const prediction = tf.add(start, dense[layers + 2](gelu(dense[layers + 1](planes))));
      return tf.mean(tf.div(norm(tf.sub(prediction, truth)), norm(truth)));
    });
  }
  return (performance.now() - started) / 1000 / steps;
}

async function timeTensorFlow(page: Page): Promise<number> {
  const wasm = `${PACKAGES}/tfjs-backend-wasm/dist`;
  await page.route("**/tfjs/*", (route) => route.fulfill({ path: `${wasm}/${route.request().url().split("/").pop()}` }));
  await page.addScriptTag({ path: `${PACKAGES}/tfjs/dist/tf.min.js` });
  await page.addScriptTag({ path: `${wasm}/tf-backend-wasm.min.js` });
  return page.evaluate(stepInTensorFlow, SIZES);
}

export const operatorStep: Job = async (page) => {
  await openLab(page);
  await page.getByText("Switches").click();
  for (const label of ["Width", "Modes", "Batch"] as const) await enter(page, label, SIZES[label.toLowerCase() as keyof typeof SIZES]);
  // Like the peers, it is timed once warm.
  await train(page, 2);
  const { seconds, steps } = await costOf(await train(page, SECONDS));
  const ours = seconds / steps;
  const tensorFlow = await timeTensorFlow(page);
  const torch = Number(execFileSync(process.env.TORCH_PYTHON ?? "python", ["benches/peers/fno_step.py"], { encoding: "utf8" }));
  const row = { what: "One FNO training step", ours: duration(ours) };
  return [
    { ...row, peer: against("TensorFlow.js", { seconds: tensorFlow }, ours), target: "5× faster", met: 5 * ours <= tensorFlow },
    { ...row, peer: against("native PyTorch", { seconds: torch }, ours), target: "within 1.15×", met: ours <= 1.15 * torch },
  ];
};
