import { readFileSync } from "node:fs";
import { deflateRawSync, deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { finished, LOGISTIC, openLearn, score, train } from "./support/learn.ts";
import { button, DECAY, drag, figure, openModel, pixels, preset, seek, set, status, test, visit } from "./support/page.ts";
import { drop, GROWTH, menu, share, tab } from "./support/work.ts";

const stored = (name: string): Buffer => readFileSync(`tests/browser/stored/${name}`);

test("a link reopens the very frame on show, and so does a reload", async ({ page, context }) => {
  await openModel(page, preset("spots"), 2);
  await drag(figure(page, "U"), [0.3, 0.3], [0.5, 0.6]);
  await seek(page, 3);
  await set(page, "A", 5);
  await seek(page, 5);
  const [shown, link] = [await pixels(page, "U"), await page.evaluate(() => window.lacuna.link())];

  await expect(page).toHaveURL(link);
  await page.reload();
  await expect.poll(() => pixels(page, "U")).toBe(shown);
  const other = await context.newPage();
  await visit(other, link);
  await expect.poll(() => pixels(other, "U")).toBe(shown);
  expect(await status(other)).toMatchObject({ time: 5, playing: false, parameters: { A: 5 } });
});

test("a link holds a trained network, and the table only on request", async ({ page, context }) => {
  await openLearn(page, LOGISTIC);
  await drop(page, "growth.csv", GROWTH);
  await expect(page.getByText("41 rows")).toBeVisible();
  await train(page);
  const [loss, without, whole] = [await score(page, "Loss"), await share(page), await share(page, "Link", "Include your table")];

  const other = await context.newPage();
  await other.goto(whole);
  await finished(other);
  expect(await score(other, "Loss")).toBe(loss);
  await expect(other.getByLabel("Training history")).toBeDisabled();
  await other.goto(without);
  await expect(other.getByText("The table is not in this link")).toBeVisible();
  await expect(button(other, "growth.csv")).toHaveCount(0);
  await tab(other, "Explore").click();
  await button(other, "Edit").click();
  await button(other, "Text").click();
  await expect(other.getByLabel("Model file text")).toHaveValue(/trained/);

  await tab(page, "Explore").click();
  await page.reload();
  await expect(tab(page, "Explore")).toHaveAttribute("aria-selected", "true");
  await expect(button(page, "Use the fit")).toHaveCount(0);
  await other.goto(await share(page));
  await button(other, "Edit").click();
  await button(other, "Text").click();
  await expect(other.getByLabel("Model file text")).not.toHaveValue(/trained/);
  await button(other, "Use the fit").click();
  await expect(other.getByLabel("Model file text")).toHaveValue(/trained/);
});

test("Back and Forward go through models and tabs, and take back nothing else", async ({ page }) => {
  await openModel(page, DECAY);
  await tab(page, "Gradients").click();
  await set(page, "k", 3);
  await page.evaluate((model) => window.lacuna.open(model), LOGISTIC);
  await page.goBack();
  await expect.poll(() => status(page)).toMatchObject({ title: "Decay", parameters: { k: 3 } });
  await page.goBack();
  await expect(tab(page, "Explore")).toHaveAttribute("aria-selected", "true");
  expect(await status(page)).toMatchObject({ parameters: { k: 3 } });
  await page.goForward();
  await expect(tab(page, "Gradients")).toHaveAttribute("aria-selected", "true");
  await page.goForward();
  await expect.poll(() => status(page)).toMatchObject({ title: "Logistic growth" });
});

test("what is too large for a link goes into a project file", async ({ page }) => {
  await openLearn(page, LOGISTIC);
  const rows = Array.from({ length: 9000 }, (_, row) => `${row / 1200},${1 + Math.sin(row)}`);
  await drop(page, "long.csv", ["t,n", ...rows].join("\n"));
  await button(page, "Share").click();
  await page.getByLabel("Include your table").check();
  await expect(page.getByText("too large for a link")).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save project").click()]);
  expect(download.suggestedFilename()).toBe("logistic-growth.lacuna");
  const project = readFileSync(await download.path());

  await visit(page, "./#model=lorenz");
  await drop(page, "cut.lacuna", project.subarray(0, -1));
  await expect(page.getByText("cut.lacuna is damaged")).toBeVisible();
  await drop(page, "new.lacuna", "Lacuna project 2\n");
  await expect(page.getByText("newer Lacuna")).toBeVisible();
  await drop(page, "whole.lacuna", project);
  await expect(page.getByText("9000 rows")).toBeVisible();
});

test("a damaged, newer or oversized link says so, and changes nothing", async ({ page }) => {
  await openModel(page, DECAY);
  const link = await page.evaluate(() => window.lacuna.link());
  const at = link.length - 30;
  const huge = Buffer.alloc(200 << 20, " ");
  const cases = [
    [link.slice(0, -1), "link is damaged"],
    ["./#v9=abc", "newer Lacuna"],
    [link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1), "link is damaged"],
    [`./#v2=${deflateSync(huge, { level: 4 }).toString("base64url")}`, "unpacks to over 32 MB"],
    ["./#v1=abc", "link is damaged"],
    [`./#v1=${deflateRawSync(huge.subarray(0, 33 << 20)).toString("base64url")}`, "unpacks to over 32 MB"],
    ["./#lesson=none", "no lesson called"],
  ];
  for (const [address, message] of cases) {
    await page.goto(address);
    await expect(page.getByText(message)).toBeVisible();
    expect(await status(page)).toMatchObject({ title: "Decay" });
  }
  await visit(page, "./#model=kicked-oscillator");
  await expect(figure(page, "x(t)")).toBeVisible();
});

test("a link of version 1 still opens", async ({ page }) => {
  await visit(page, `./${stored("link-v1.txt").toString().trim()}`);
  await expect.poll(() => status(page)).toMatchObject({ time: 5, playing: false, parameters: { A: 5, B: 2 } });
  await expect(page.locator(".track i")).toHaveCount(2);
});

// All three hold the same work: a lesson, a table, and a network trained on it.
for (const format of ["link-v2.txt", "project-1.lacuna", "saved-1.json"]) {
  test(`the stored sample ${format} still opens`, async ({ page }) => {
    await visit(page, "./#model=lotka-volterra");
    if (format.startsWith("link")) await page.goto(`./${stored(format).toString().trim()}`);
    else if (format.startsWith("project")) await drop(page, format, stored(format));
    else {
      await page.evaluate(async (text) => {
        const { work, table } = JSON.parse(text) as { work: { table: string }; table: string };
        const opening = indexedDB.open("lacuna", 1);
        opening.onupgradeneeded = () => {
          opening.result.createObjectStore("works", { keyPath: "id" }).put(work);
          opening.result.createObjectStore("tables").put(new TextEncoder().encode(table), work.table);
        };
        await new Promise((resolve) => (opening.onsuccess = resolve));
        opening.result.close();
      }, stored(format).toString());
      await menu(page, "Saved work");
      await page.locator(".entry").click();
    }
    await finished(page);
    await expect(page.getByLabel("Training history")).toBeDisabled();
    await expect(button(page, "growth.csv")).toBeVisible();
    await expect(button(page, "Crowding")).toHaveAttribute("aria-pressed", "true");
    // The formula is found afresh, from the stored weights.
    await expect(page.getByRole("button", { name: /^g = 0\.(49|5)\d*\*n\^2$/, pressed: true })).toBeVisible();
  });
}
