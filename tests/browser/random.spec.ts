import { expect, type Page } from "@playwright/test";
import { choose, errorOf, openLab, run, train } from "./support/lab.ts";
import { LOGISTIC } from "./support/learn.ts";
import { createMonkey } from "./support/monkey.ts";
import { button, DECAY, descriptions, preset, seek, status, test, visit } from "./support/page.ts";

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = 6;
const ACTIONS_PER_ROUND = 500;
const SIZES = [[1100, 700], [360, 640], [800, 500], [700, 360]];

const small = (name: string): string => preset(name).replace(/^points = .*/m, (line) => line.replace(/\d+/g, "16"));
const MODELS = [
  ...["labyrinth", "brusselator", "heat", "burgers", "kicked-oscillator", "bouncing-ball", "sir"].map(small),
  DECAY,
  LOGISTIC,
  DECAY.replace("-k*u", "k*u^2"),
  LOGISTIC.replace(/\[terms\]\n.*\n/, ""),
];

/** Also answers the dialogs that random clicks open. */
function watchPanics(page: Page): string[] {
  const panics: string[] = [];
  page.context().on("console", (message) => void (message.text().includes("panicked") && panics.push(message.text())));
  // Playwright would otherwise hold each file input, and all around it.
  page.on("filechooser", (chooser) => void chooser.element().dispose());
  page.on("dialog", (question) => void question.accept());
  return panics;
}

/** Leaves whatever is open. */
async function showTab(page: Page, name: string): Promise<void> {
  while (await page.locator("dialog[open], :popover-open").count()) await page.keyboard.press("Escape");
  await page.getByRole("tab", { name, includeHidden: true }).dispatchEvent("click");
}

async function settle(page: Page): Promise<void> {
  await showTab(page, "Explore");
  // A model with an unknown term has no frame to wait for.
  await seek(page, (await status(page)).time ?? 0).catch(() => undefined);
}

/** Gives the page `held()`. The browser's own count of nodes would include its cache of exported pictures. */
function watchMemory(): void {
  const made: WeakRef<Element>[] = [];
  const observer = new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]).filter((node) => node instanceof Element);
    for (const element of added.flatMap((each) => [each, ...each.querySelectorAll("*")])) made.push(new WeakRef(element));
  });
  observer.observe(document, { childList: true, subtree: true });
  addEventListener("TrunkApplicationStarted", (event) => {
    const { memory } = (event as CustomEvent<{ wasm: { memory: WebAssembly.Memory } }>).detail.wasm;
    const held = (): object => {
      const alive = [...new Set(made.splice(0).map((each) => each.deref()))].filter((each) => each !== undefined);
      made.push(...alive.map((element) => new WeakRef(element)));
      return { elements: alive.length, wasm: memory.buffer.byteLength };
    };
    Object.assign(window, { held });
  });
}

/** What the page holds once it is back on one small model. */
async function memory(page: Page): Promise<Record<string, number>> {
  await page.evaluate((text) => window.lacuna.open(text), DECAY);
  await seek(page, 0);
  // A figure is held until its description has been written.
  await descriptions(page);
  const session = await page.context().newCDPSession(page);
  // The browser keeps the controls of each entry of its history, of which it has at most fifty.
  await session.send("Page.resetNavigationHistory");
  await session.send("HeapProfiler.collectGarbage");
  const own = await page.evaluate<Record<string, number>>("held()");
  // Again, now that the watcher has let go of its own records.
  await session.send("HeapProfiler.collectGarbage");
  const { jsEventListeners: listeners } = await session.send("Memory.getDOMCounters");
  const { usedSize: heap } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  return { ...own, listeners, heap, workers: page.workers().length };
}

test(`${ROUNDS * ACTIONS_PER_ROUND} random actions end with no panic, stale result or growing memory`, async ({ page, browser }) => {
  test.slow();
  const panics = watchPanics(page);
  await page.addInitScript(watchMemory);
  await visit(page, "./#model=sir");
  const monkey = await page.evaluateHandle(createMonkey, { seed: SEED, models: MODELS });
  const held: Record<string, number>[] = [];

  for (let round = 0; round < ROUNDS; round++) {
    for (const [width, height] of SIZES) {
      await Promise.all([monkey.evaluate((it, count) => it.act(count), ACTIONS_PER_ROUND / SIZES.length), page.setViewportSize({ width, height })]);
      expect(panics, await monkey.evaluate((it) => it.log.slice(-40).join("\n"))).toEqual([]);
    }
    // What is on show must be what a page with no past makes of the same link.
    await settle(page);
    const fresh = await browser.newPage();
    await fresh.goto(await page.evaluate(() => window.lacuna.link()));
    await fresh.getByRole("tab", { name: "Explore", includeHidden: true }).waitFor({ state: "attached" });
    await expect(async () => expect(await descriptions(page, ".main")).toEqual(await descriptions(fresh, ".main"))).toPass({ timeout: 30_000 });
    await fresh.close();
    held.push(await memory(page));
  }

  // The first rounds fill what is bounded: the steps of Undo, and compiled code.
  const [early, late] = [held[1], held[ROUNDS - 1]];
  const slack = { elements: 500, listeners: 20, heap: 2e6, wasm: 8e6, workers: 2 };
  for (const [what, more] of Object.entries(slack)) expect(late[what], `${what} in ${JSON.stringify(held)}`).toBeLessThanOrEqual(early[what] + more);
  const { methods } = await page.evaluate(() => window.lacuna.gradient({ of: "u", wrt: "k" }));
  for (const { value } of methods) expect(value).toBeCloseTo(-2 * Math.exp(-2), 4);
  if (process.env.SEED) console.log(held);
});

test("after 600 random actions in the operator lab, it still trains", async ({ page }) => {
  test.slow();
  const panics = watchPanics(page);
  await openLab(page, "Epidemic");
  const monkey = await page.evaluateHandle(createMonkey, { seed: SEED, only: ".lab" });
  for (let burst = 0; burst < 40; burst++) {
    await monkey.evaluate((it) => it.act(15));
    // A shortcut may have left the tab.
    await showTab(page, "Operators");
    // The worker gets time to train, so that the next actions meet it in the midst.
    await page.waitForTimeout(250);
    expect(panics, await monkey.evaluate((it) => it.log.slice(-40).join("\n"))).toEqual([]);
  }
  await expect(async () => {
    if (await button(page, "Cancel").isVisible()) await button(page, "Cancel").click({ timeout: 500 });
    await expect(button(page, "Train")).toBeVisible({ timeout: 500 });
  }).toPass({ timeout: 100_000 });
  for (const task of ["Burgers", "Epidemic"]) await choose(page, "Task", task);
  await choose(page, "Size", "For the browser");
  await choose(page, "Model", "Fully connected");
  const baseline = await errorOf(run(page, "Repeat the last frame"));
  expect(await errorOf(await train(page, 1))).toBeLessThan(baseline);
  expect(panics).toEqual([]);
});
