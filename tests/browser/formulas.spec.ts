import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { enter, LOGISTIC, openLearn, progress, score, train } from "./support/learn.ts";
import { button, DECAY, figure, lastRow, openModel, pixels, test } from "./support/page.ts";

/** Decay at the rate 0.7 with a fixed ripple on it, as a German spreadsheet saves it. */
function sheet(header = "Zeit;Menge"): string {
  const row = (index: number): string => `${index / 5};${(Math.exp(-0.14 * index) + 0.002 * Math.sin(index * index)).toFixed(4)}`;
  return `\uFEFF${header}\r\n${Array.from({ length: 21 }, (_, index) => row(index).replaceAll(".", ",")).join("\r\n")}\r\n`;
}

const pick = (page: Page, text: string): Promise<void> =>
  page.getByLabel("Table file").setInputFiles({ name: "decay.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

const transfer = (page: Page, event: "drop" | "paste", text: string): Promise<void> =>
  page.locator("main").evaluate(
    (zone, [event, text]) => {
      const dataTransfer = new DataTransfer();
      if (event === "paste") dataTransfer.setData("text/plain", text);
      else dataTransfer.items.add(new File([text], "dropped.csv"));
      const options = { bubbles: true, dataTransfer, clipboardData: dataTransfer };
      zone.dispatchEvent(event === "paste" ? new ClipboardEvent(event, options) : new DragEvent(event, options));
    },
    [event, text],
  );

test("a picked table is matched by hand, and a ticked parameter comes back with its error", async ({ page }) => {
  await openLearn(page, DECAY);
  await pick(page, sheet("a;b"));
  await expect(page.getByRole("alert")).toContainText("no column is taken for");
  await page.getByRole("combobox", { name: "a", exact: true }).selectOption("time t");
  await page.getByRole("combobox", { name: "b", exact: true }).selectOption("state u");
  await expect(page.getByRole("alert")).toBeHidden();
  await page.getByRole("checkbox", { name: "k", exact: true }).check();
  await train(page);
  const [value, error] = (await page.locator("[data-fitted=k] dd").innerText()).split(" ± ");
  expect(Number(value)).toBeCloseTo(0.7, 2);
  expect(error).toMatch(/^\d/);
  await expect(page.getByText("The data are simulated.")).toBeHidden();
  await button(page, "Use the fitted values").click();
  expect((await lastRow(page)).u).toBeCloseTo(Math.exp(-1.4), 2);
  await expect(page.getByText("Out of date.")).toBeHidden();
});

test("a table can be dropped or pasted, and its text stays text", async ({ page }) => {
  await openModel(page, DECAY);
  await transfer(page, "drop", sheet("t;u"));
  await expect(page.locator(".preview summary")).toContainText("dropped.csv: 21 rows");
  await transfer(page, "paste", "t\tu\t<b>note</b>\n0\t1\t<img src=x>\n1\t0.5\t\n2\t0.2\t\n");
  await expect(page.locator(".preview summary")).toContainText("Pasted table: 3 rows");
  await expect(page.getByRole("cell", { name: "<img src=x>" })).toBeVisible();
  await button(page, "Simulated").click();
  await expect(page.getByText("The data are simulated.")).toBeVisible();
});

test("one run of several can be fitted alone", async ({ page }) => {
  await openLearn(page, DECAY);
  const rows = [1, 2].flatMap((rate) => [0, 0.5, 1, 1.5, 2].map((t) => `s${rate},${t},${Math.exp(-rate * t)}`));
  await pick(page, ["run,t,u", ...rows].join("\n"));
  await page.getByRole("combobox", { name: "Runs to fit" }).selectOption("Only s2");
  await page.getByRole("checkbox", { name: "k", exact: true }).check();
  await train(page);
  expect(parseFloat(await page.locator("[data-fitted=k] dd").innerText())).toBeCloseTo(2, 3);
});

test("simulated data follow their sliders, and held-out data are scored apart", async ({ page }) => {
  await openLearn(page, LOGISTIC);
  const clean = await pixels(page, "n");
  await enter(page, "Noise, %", 2);
  await expect.poll(() => pixels(page, "n")).not.toBe(clean);
  await enter(page, "Held out, %", 25);
  await expect(page.locator("figure", { has: figure(page, "n") }).getByText("held out")).toBeVisible();
  await enter(page, "Runs", 4);
  await expect(page.getByRole("combobox", { name: "Run", exact: true }).locator("option")).toHaveCount(4);
  await train(page);
  expect(await score(page, "Held out")).toBeLessThan((await score(page, "A flat line scores")) / 100);
});

test("a blanked-out part comes back as a formula that can be compared, used, saved and copied", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openLearn(page, LOGISTIC.replace('"r*n - g"', '"r*n - 0.5*n^2" # growth').replace(/\[\[learn[^]*/, "").replace(/\[terms\]\n.*\n/, ""));
  await page.locator(".equations [role=button]").last().press("Enter");
  await button(page, "Learn 0.5*n^2").click();
  await expect(figure(page, "Learned g")).toBeVisible();
  await train(page);
  const proposed = page.locator(".candidates button", { hasText: "proposed" });
  await expect(proposed).toHaveAccessibleName(/^g = 0\.(5|4999)\d*\*n\^2$/);

  const anew = await pixels(page, "n from a new start");
  await enter(page, "Move the start, in deviations", 2);
  await expect.poll(() => pixels(page, "n from a new start")).not.toBe(anew);
  const legend = page.locator("figure", { has: figure(page, "n beyond the data") }).locator(".key");
  await expect(legend).toHaveText(["original", "network", "formula"]);

  await button(page, "Copy as Python").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("def g(n)");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save model").click()]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/# growth[^]*g = "0\.(5|4999)\d*\*n\^2"/);

  const exact = (await lastRow(page)).n;
  await page.locator(".candidates button").first().click();
  expect((await lastRow(page)).n).not.toBeCloseTo(exact, 3);
  await expect(page.getByText("Out of date.")).toBeHidden();
  await button(page, "Undo").click();
  expect((await lastRow(page)).n).toBe(exact);
  await expect(progress(page)).toContainText("Iteration");
});

test("the page says when the data cannot tell formulas apart", async ({ page }) => {
  await openLearn(
    page,
    `format = 1
[terms]
g = "-x*(x^2 + y^2)"
[equations]
x = "x - y + g"
y = "x"
[initial]
x = 1
y = 0
[time]
end = 12
save = 0.1
[[learn.networks]]
inputs = ["x", "y"]
outputs = ["g"]
`,
  );
  await train(page);
  await expect(page.getByText("Formula in doubt")).toBeVisible();
  await expect(page.locator(".formulas .banner")).toContainText("cannot tell");
});

test("a model with an unknown term shows no other model's run, and survives a bad table after a good one", async ({ page }) => {
  await openModel(page, DECAY);
  const unknown = '[equations]\nu = "-g"\n[initial]\nu = 1\n[time]\nend = 4\n[[learn.networks]]\ninputs = ["u"]\noutputs = ["g"]';
  await page.evaluate((text) => window.lacuna.open(text), unknown);
  await expect(page.locator(".stage")).toContainText("cannot run yet");
  const learn = (data: string): Promise<string> => page.evaluate((data) => window.lacuna.learn({ data }).then(() => "done", String), data);
  expect(await learn(sheet("t;u"))).toBe("done");
  expect(await learn("")).not.toBe("done");
  await expect(page.getByRole("alert")).toContainText("Cannot train");
  expect(await learn(sheet("t;u"))).toBe("done");
  await expect(page.locator(".comparison")).toBeVisible();
});
