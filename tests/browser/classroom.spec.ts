import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { finished, LOGISTIC, parse, score } from "./support/learn.ts";
import { button, DECAY, drag, figure, openModel, set, status, test, visit } from "./support/page.ts";
import { drop, expectSaved, menu, share, tab } from "./support/work.ts";

const text = (page: Page) => page.getByLabel("Lesson text");

test("a lesson sets up the page, takes a prediction, and then answers", async ({ page }) => {
  await visit(page, "./#model=lorenz");
  await button(page, "Lessons").click();
  await expect(page.locator(".entry")).toHaveCount(7);
  await page.getByRole("button", { name: "Why training stalls" }).click();
  await expect(tab(page, "Learn")).toHaveAttribute("aria-selected", "true");
  await expect(page.getByText("Show the answer")).toHaveCount(0);
  await button(page, "Near zero").click();
  await button(page, "Train").click();
  await expect(page.getByText("The loss stopped falling")).toBeVisible();
  await expect(page.locator(".progress")).toContainText("whole run");
  expect(await score(page, "Loss")).toBeGreaterThan(0.5 * (await score(page, "A flat line scores")));
  await page.getByText("Show the answer").click();
  await expect(page.getByText("Not what you predicted")).toBeVisible();
  await expect(page.locator("[data-right]")).toHaveText("Near what a flat line scores");

  await button(page, "Next").click();
  await button(page, "Train").click();
  await finished(page);
  expect(await score(page, "Loss")).toBeLessThan(1e-3);
  await page.goBack();
  await expect(button(page, "Near zero")).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByText("Step 1 of 5")).toBeVisible();
  expect(await share(page)).toMatch(/#lesson=stalls$/);
});

test("the lesson on neural operators tells the truth", async ({ page }) => {
  const verdict = page.locator(".lab .verdict");
  const errors = async (): Promise<number[]> => [...(await verdict.innerText()).matchAll(/(?:error|and) (\d\S*)/g)].map(([, error]) => parse(error));
  await page.goto("./#lesson=neural-operator");
  await button(page, "About 10%").click();
  await expect(verdict).toContainText("Case 1");
  expect((await errors())[0]).toBeLessThan(0.01);
  await button(page, "Next").click();
  await button(page, "Finer grid").click();
  await expect(verdict).toContainText("as trained");
  const [finer, usual] = await errors();
  expect(finer / usual).toBeCloseTo(1, 0);
  await button(page, "Next").click();
  await button(page, "Next").click();
  await expect(verdict).toContainText("solver");
  for (const x of [0.25, 0.45, 0.65, 0.8]) await drag(figure(page, "Draw the start"), [x, 0.08], [x + 0.06, 0.8]);
  await expect.poll(async () => (await errors())[0]).toBeGreaterThan(5 * usual);
});

test("a teacher writes a lesson from views, keeps it through a reload, and sends it by link", { tag: "@firefox" }, async ({ page, context }) => {
  await visit(page, "./#model=lotka-volterra");
  await set(page, "alpha", 0.9);
  await button(page, "Lessons").click();
  await button(page, "Write your own").click();
  await expect(text(page)).toHaveValue(/model: lotka-volterra\nset: alpha = 0.9\n/);
  await page.evaluate((model) => window.lacuna.open(model), DECAY);
  await set(page, "k", 2);
  await button(page, "Add this view as a step").click();
  const written = (await text(page).inputValue()).replace("My lesson", "Rates");
  await text(page).fill(written.replace("alpha = 0.9", "alpah = 0.9"));
  await expect(page.getByText(/Line 7: .*did you mean `alpha`/)).toBeVisible();
  await expect(button(page, "Preview")).toBeDisabled();
  await text(page).fill(written);
  await page.reload();
  await expect(text(page)).toHaveValue(written);

  const student = await context.newPage();
  await visit(student, await share(page));
  await expect(student.getByText("Step 1 of 2")).toBeVisible();
  expect(await status(student)).toMatchObject({ parameters: { alpha: 0.9 } });
  await button(student, "Next").click();
  await expect.poll(() => status(student)).toMatchObject({ title: "Decay", parameters: { k: 2 } });
  await expectSaved(student, [/Rates.*lesson being written/, /Predator/]);
});

test("markup in a title, a lesson or a column name stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await openModel(page, LOGISTIC.replace('"Logistic growth"', `"${markup}"\ndescription = "${markup}"`));
  await expect(page.getByText(markup)).toHaveCount(2);
  await drop(page, `${markup}.csv`, `t,n,${markup}\n0,1,${markup}\n1,2,3\n`);
  await expect(page.getByRole("combobox", { name: markup })).toBeVisible();
  await drop(page, "lesson.md", `# "${markup}\n\n## ${markup}\n\n**${markup}**\n\n- [x] ${markup}\n\n> ${markup}`);
  await page.locator(".lesson fieldset button").click();
  await expect(page.locator(".lesson").getByText(markup)).toHaveCount(5);
  expect(await share(page, "Embedding code")).toContain('title="&quot;&lt;img');
  await menu(page, "Saved work");
  await expect(page.locator(".entry").getByText(markup)).toHaveCount(4);
  await expect(page.locator("img")).toHaveCount(0);
});

test("the copied frame shows the chosen controls, and never touches saved work", async ({ page }) => {
  await openModel(page, DECAY);
  await set(page, "k", 2);
  const code = await share(page, "Embedding code", "Gallery", "Tabs", "Editor", "Timeline");
  await expectSaved(page, [/Decay/]);
  await page.addInitScript(() => {
    const touched = (): void => reportError(new Error("The frame reached for storage."));
    if (parent !== window) for (const name of ["indexedDB", "localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: touched });
  });
  await page.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body: code }));
  await page.goto("./course.html");
  const [frame, entries] = [page.frameLocator("iframe"), await page.evaluate(() => history.length)];
  const k = frame.getByRole("textbox", { name: "k value" });
  await expect(k).toHaveValue("2");
  for (const hidden of [frame.getByRole("tablist"), frame.getByTitle("Choose a model"), frame.getByLabel("Timeline"), frame.getByText("Edit")]) {
    await expect(hidden).toBeHidden();
  }
  await k.fill("3");
  await k.press("Enter");
  await frame.getByRole("button", { name: "Menu" }).press("2");
  await frame.getByRole("button", { name: "Menu" }).click();
  await expect(frame.getByText("Saved work")).toHaveCount(0);
  const [own] = await Promise.all([page.context().waitForEvent("page"), frame.getByText("Open in its own tab").click()]);
  await expect(tab(own, "Explore")).toHaveAttribute("aria-selected", "true");
  expect(await status(own)).toMatchObject({ parameters: { k: 3 } });
  await expectSaved(own, [/Decay/]);
  expect(await page.evaluate(() => history.length)).toBe(entries);
});

test("shortcuts work, are listed under ?, and leave typing alone", async ({ page }) => {
  await page.goto("./#lesson=stiffness");
  await expect(page.getByText("Step 1 of 5")).toBeVisible();
  await expect(page.locator(".main canvas")).toBeHidden();
  await page.locator(".lesson fieldset button").first().click();
  await expect(page.locator(".main canvas")).toBeVisible();
  await expect(page.getByText("Phase portrait").first()).toBeHidden();
  const size = (): Promise<number> => page.evaluate(() => parseFloat(getComputedStyle(document.body).fontSize));
  const usual = await size();
  await page.keyboard.press("p");
  await expect.poll(size).toBeGreaterThan(1.3 * usual);
  await page.keyboard.press("PageDown");
  await expect(page.getByText("Step 2 of 5")).toBeVisible();
  await page.keyboard.press("p");
  await expect.poll(size).toBe(usual);
  await page.keyboard.press(".");
  await expect.poll(() => status(page)).toMatchObject({ time: 0.005 });
  await page.getByRole("textbox", { name: "h value" }).press("3");
  await tab(page, "Explore").press("End");
  await expect(tab(page, "Operators")).toBeFocused();
  await page.keyboard.press("3");
  await expect(tab(page, "Gradients")).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("?");
  await page.getByLabel("Letters and digits are shortcuts").uncheck();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.keyboard.press("1");
  await expect(tab(page, "Gradients")).toHaveAttribute("aria-selected", "true");
});

for (const [colorScheme, width] of [["light", 1440], ["dark", 360]] as const) {
  test(`lessons and dialogs pass axe and fit the window: ${colorScheme}, ${width} px`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const check = async (part: string): Promise<void> => {
      const { violations } = await new AxeBuilder({ page }).include(part).analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };
    await page.goto("./#lesson=stiffness");
    await page.locator(".lesson fieldset button").first().click();
    await page.getByText("Show the answer").click();
    await button(page, "Menu").click();
    await check(".masthead, .lesson");
    await page.keyboard.press("Escape");
    for (const [key, content] of [["l", ".entry"], ["s", "textarea"], ["?", "kbd"], ["", ".entry"]]) {
      await (key ? page.keyboard.press(key) : menu(page, "Saved work"));
      await page.getByRole("dialog").locator(content).first().waitFor();
      await check("dialog");
      await button(page, "Close").click();
    }
    await button(page, "Edit the lesson").click();
    await check(".lesson");
  });
}
