import { expect } from "@playwright/test";
import { finished, LOGISTIC, openLearn, score, train } from "./support/learn.ts";
import { button, DECAY, openModel, set, status, test, visit } from "./support/page.ts";
import { drop, expectSaved, GROWTH, menu } from "./support/work.ts";

test("a table and a trained network survive a reload, and a crash", async ({ page, context, browserName }) => {
  await openLearn(page, LOGISTIC);
  await drop(page, "growth.csv", GROWTH);
  await expect(page.getByText("41 rows")).toBeVisible();
  await train(page);
  const loss = await score(page, "Loss");
  await page.reload();
  await expect(button(page, "growth.csv")).toBeVisible();
  await finished(page);
  expect(await score(page, "Loss")).toBe(loss);

  await set(page, "r", 2);
  await expect(page).toHaveURL(await page.evaluate(() => window.lacuna.link()));
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  test.skip(browserName !== "chromium", "only Chromium lets a test crash its tab");
  const browser = await context.newCDPSession(page);
  await Promise.race([page.waitForEvent("crash"), browser.send("Page.crash").catch(() => undefined)]);
  const next = await context.newPage();
  await next.goto("./");
  await button(next, "Reopen").click();
  await finished(next);
  expect(await score(next, "Loss")).toBe(loss);
  expect(await status(next)).toMatchObject({ parameters: { r: 2 } });
  await expectSaved(next, [/Logistic growth.*growth.csv, trained/]);
});

test("a change made just before a reload is kept", async ({ page }) => {
  await openModel(page, DECAY);
  for (const [k, doesLoseState] of [[2, false], [3, true]] as const) {
    // As Chromium does when the address changes during a reload.
    if (doesLoseState) await page.addInitScript(() => history.replaceState(null, ""));
    await set(page, "k", k);
    await page.reload();
    await expect.poll(() => page.evaluate(() => window.lacuna?.status())).toMatchObject({ parameters: { k } });
  }
  await expectSaved(page, [/Open now/]);
});

test("two tabs that change the same work both keep theirs", { tag: "@firefox" }, async ({ page, context }) => {
  await openModel(page, DECAY);
  await set(page, "k", 2);
  await expectSaved(page, [/Decay/]);
  const other = await context.newPage();
  await other.goto("./");
  await button(other, "Reopen").click();
  await expect.poll(() => status(other)).toMatchObject({ title: "Decay" });
  await set(other, "k", 3);
  await expectSaved(other, [/Decay/]);
  await set(page, "k", 4);
  await expect(page.getByText("saved as a copy")).toBeVisible();
  for (const [each, k] of [[page, 4], [other, 3]] as const) {
    await each.reload();
    await expectSaved(each, [/Decay/, /Decay/]);
    expect(await status(each)).toMatchObject({ parameters: { k } });
  }
});

test("neither a link nor Undo replaces saved work, which can be reopened and deleted", async ({ page }) => {
  await openModel(page, DECAY);
  const link = await page.evaluate(() => window.lacuna.link());
  await expectSaved(page, []);
  await set(page, "k", 2);
  await expectSaved(page, [/Decay/]);
  await page.goto(link);
  await expect.poll(() => status(page)).toMatchObject({ parameters: { k: 1 } });
  await set(page, "k", 3);
  await expectSaved(page, [/Open now/, /Decay/]);

  for (const undo of [true, false]) {
    await menu(page, "Saved work");
    await page.locator(".entry").last().click();
    await expect.poll(() => status(page)).toMatchObject({ parameters: { k: 2 } });
    if (undo) await button(page, "Undo").click();
  }
  await menu(page, "Saved work");
  page.once("dialog", (dialog) => void dialog.accept());
  await button(page, "Delete Decay").last().click();
  await expect(page.locator(".entries li")).toHaveCount(1);
  await page.locator(".entry").click();
  await expect.poll(() => status(page)).toMatchObject({ parameters: { k: 3 } });
});

test("full storage is reported, and the address still keeps the work", async ({ page, context, browserName }) => {
  test.skip(browserName !== "chromium", "only Chromium lets a test set the quota");
  await openModel(page, DECAY);
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(page.url()).origin, quotaSize: 1 });
  await drop(page, "long.csv", `t,u\n${Array.from({ length: 9000 }, (_, row) => `${row / 5000},${Math.sin(row)}`).join("\n")}`);
  await set(page, "k", 2);
  await expect(page.getByText("not being saved: the browser's storage is full")).toBeVisible();
  await Promise.all([page.waitForEvent("download"), button(page, "Save as a file").click()]);
  await page.reload();
  await expect.poll(() => page.evaluate(() => window.lacuna?.status())).toMatchObject({ parameters: { k: 2 } });
});

test("blocked storage is reported", async ({ page }) => {
  await page.addInitScript(() => {
    const refuse = (): never => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: refuse });
  });
  await visit(page, "./#model=lotka-volterra");
  await set(page, "alpha", 1);
  await expect(page.getByText("not being saved: the browser's storage is blocked")).toBeVisible();
  await menu(page, "Saved work");
  await expect(page.getByRole("alert")).toContainText("blocked");
});
