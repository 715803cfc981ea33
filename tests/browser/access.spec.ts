import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { run } from "./support/lab.ts";
import { LOGISTIC, openLearn, train } from "./support/learn.ts";
import { button, DECAY, descriptions, figure, openModel, preset, RAMP, seek, status, test, visit } from "./support/page.ts";
import { menu } from "./support/work.ts";

const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 360, height: 740 };
/** A screen of 1280 by 720 at 200%. */
const ZOOMED = { width: 640, height: 360 };

/** Controls and figures that stick out at the side, unless they are in something made to scroll that way. */
function cutOff(): string[] {
  const within = document.querySelector("dialog[open]") ?? document;
  const scrolls = (element: Element | null): boolean =>
    !!element && ((element.matches("[tabindex], [role=tablist], .equations") && element.scrollWidth > element.clientWidth) || scrolls(element.parentElement));
  const sticksOut = (element: Element): boolean => element.getBoundingClientRect().right > innerWidth + 1 || element.getBoundingClientRect().left < -1;
  const all = [...within.querySelectorAll("button, input, select, textarea, figure, table, p")];
  const found = all.filter((each) => each.checkVisibility() && sticksOut(each) && !scrolls(each.parentElement)).map((each) => each.outerHTML.slice(0, 100));
  return document.documentElement.scrollWidth > innerWidth ? ["the page", ...found] : found;
}

/** Checks what is on show in both themes and at three sizes. */
async function audit(page: Page, view: string): Promise<void> {
  for (const [colorScheme, size] of [["dark", PHONE], ["light", DESKTOP]] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(ZOOMED);
    expect.soft(await page.evaluate(cutOff), `${view}, zoomed`).toEqual([]);
    await page.setViewportSize(size);
    expect.soft(await page.evaluate(cutOff), `${view}, ${size.width} wide`).toEqual([]);
    // The legacy mode spares opening a second page for each run; there are no frames to look into.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }).analyze();
    const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 100)).join(" ")}`);
    expect.soft(faults, `${view}, ${colorScheme}`).toEqual([]);
  }
  for (const text of await descriptions(page)) expect.soft(text, view).toMatch(/^A (chart of|picture over) /);
}

async function open(page: Page, model: string): Promise<void> {
  await page.evaluate((text) => window.lacuna.open(text), model);
  await seek(page, 0.5);
}

test("Explore, the editor and Gradients are accessible", async ({ page }) => {
  await openModel(page, preset("labyrinth"));
  await figure(page, "Stability map").waitFor();
  await audit(page, "a pattern");
  await open(page, preset("kicked-oscillator"));
  await page.getByTitle("Learn this part").first().press("Enter");
  await button(page, "Edit").click();
  await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
  await page.getByLabel("Rate of x").fill("v*q");
  await audit(page, "the editor");
  await open(page, preset("heat"));
  await button(page, "Text").click();
  await audit(page, "a line, as text");
  await page.getByRole("tab", { name: "Gradients" }).click();
  await figure(page, "The adjoint").waitFor();
  await audit(page, "Gradients");
});

test("Learn and the operators are accessible", async ({ page }) => {
  await openLearn(page, LOGISTIC);
  await train(page);
  await audit(page, "Learn");
  await page.getByRole("tab", { name: "Operators" }).click();
  await run(page, "pre-trained").waitFor({ timeout: 60_000 });
  await audit(page, "Operators");
});

// classroom.spec.ts does the same for lessons and the other dialogs.
test("the gallery and the export dialogs are accessible", async ({ page }) => {
  await openModel(page, DECAY);
  const openers = { Gallery: page.getByTitle("Choose a model"), "A figure's export": button(page, "Export u(t)") };
  for (const [name, opener] of Object.entries(openers)) {
    await opener.press("Enter");
    await audit(page, name);
    await page.keyboard.press("Escape");
    await expect(opener).toBeFocused();
  }
  await menu(page, "Export");
  await audit(page, "Export");
});

test("figures say what they show, and can be read by keyboard", async ({ page }) => {
  await openModel(page, RAMP);
  await expect(figure(page, "u")).toHaveAccessibleDescription(/Lowest: 0 at x = 0, y = 0\. Highest: 10\.73 at x = 0\.98, y = 0\.975\./);
  await open(page, DECAY.replace("-k*u", "1 - 2*k*t"));
  await expect(figure(page, "u(t)")).toHaveAccessibleDescription(/u: from 1 at t = 0 to −1 at t = 2, highest 1\.25 at t = 0\.(5|499)/);
  for (const key of ["ArrowRight", "Enter"]) await figure(page, "u(t)").press(key);
  await expect(page.locator(".readout")).toContainText("1.05,");
  await expect.poll(async () => (await status(page)).time).toBeCloseTo(1.05);
});

test("curves that share a style have symbols of their own", async ({ page }) => {
  await openModel(page, preset("sir"));
  const glyphs = await page.locator(".main .key i").evaluateAll((keys) => keys.map((key) => key.dataset.glyph));
  expect([glyphs.length, new Set(glyphs).size]).toEqual([3, 3]);
});

test("nothing moves unasked for one who prefers reduced motion", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await visit(page);
  expect(await status(page)).toMatchObject({ playing: false });
  await page.getByTitle("Choose a model").click();
  await page.locator('[data-model="sir"]').click();
  expect(await status(page)).toMatchObject({ playing: false });
  await button(page, "Play").click();
  await expect.poll(async () => (await status(page)).time).toBeGreaterThan(0);
});
