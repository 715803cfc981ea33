import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { expect, type Page } from "@playwright/test";
import { button, DECAY, figure, test as base, visit } from "./support/page.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
const FOLDER = "/some/course/";
const FILES = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter((file) => statSync(`dist/${file}`).isFile());
const EDITION = /code-(\d+)/.exec(FILES.join())?.[1] ?? "";

/** A plain static host with dist/ in a folder. Another `edition` stands for a later release, whose code replaces this one's. */
interface Host {
  url: string;
  edition: string;
  isDown: boolean;
  /** Every path that was asked for, and those that it does not have. */
  asked: string[];
  missing: string[];
}

const test = base.extend<{ host: Host }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host: Host = { url: "", edition: EDITION, isDown: false, asked: [], missing: [] };
    const server = createServer((request, response) => {
      if (host.isDown) return void request.destroy();
      const path = (request.url ?? "").replace(/\?.*/, "").replace(/\/$/, "/index.html");
      const file = FILES.find((each) => FOLDER + each.replace(EDITION, host.edition) === path);
      host.asked.push(path);
      if (!file) host.missing.push(path);
      if (!file) return void response.writeHead(404).end();
      const bytes = readFileSync(`dist/${file}`);
      response.setHeader("Content-Type", TYPES[extname(file)] ?? "application/octet-stream");
      response.end(/^(index.html|service-worker.js)$/.test(file) ? bytes.toString().replaceAll(EDITION, host.edition) : bytes);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    host.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;
    await use(host);
    server.close().closeAllConnections();
  },
  // The page's fixture fails a test in which anything is asked of another address.
  baseURL: ({ host }, use) => use(host.url),
});

test.use({ serviceWorkers: "allow" });

const QUIET = "./#model=lotka-volterra";
const copies = async (page: Page): Promise<string[]> => (await page.evaluate(() => caches.keys())).map((name) => name.replace(/.*code-|\/$/g, ""));
const isCopied = (page: Page): Promise<unknown> => page.waitForFunction(() => navigator.serviceWorker.controller);

async function gradient(page: Page): Promise<number> {
  await page.evaluate((text) => window.lacuna.open(text), DECAY);
  return (await page.evaluate(() => window.lacuna.gradient({ of: "u", wrt: "k" }))).finite_difference;
}

test("after one visit to a sub-path, everything works with the host gone", { tag: "@firefox" }, async ({ page, host }) => {
  await visit(page, QUIET);
  await isCopied(page);
  expect(host.missing).toEqual([]);
  expect(new Set(host.asked).size).toBe(FILES.length);

  host.isDown = true;
  await visit(page, `./?again${QUIET.slice(2)}`);
  const unanswered = await page.evaluate(async (files) => {
    const answers = await Promise.all(files.map((file) => fetch(file).catch(() => undefined)));
    return files.filter((_, index) => !answers[index]?.ok);
  }, FILES);
  expect(unanswered).toEqual(["service-worker.js"]);
  expect(await gradient(page)).toBeCloseTo(-2 * Math.exp(-2), 6);
  await page.getByTitle("Choose a model").click();
  await expect(page.getByText("works without a network")).toBeVisible();
  await expect.poll(() => page.locator(".card img").first().evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
  await button(page, "Close").click();
  await page.getByRole("tab", { name: "Operators" }).click();
  await expect(figure(page, "Truth and prediction")).toBeVisible({ timeout: 60_000 });
});

test("through an update, each page keeps the workers of its own edition", async ({ page, context, host }) => {
  await visit(page, QUIET);
  await isCopied(page);
  host.edition = "2";
  const later = await context.newPage();
  await visit(later, QUIET);
  await later.evaluate(() => new Promise((done) => navigator.serviceWorker.addEventListener("controllerchange", done)));
  expect(await copies(later)).toEqual([EDITION, "2"]);

  host.isDown = true;
  for (const [each, edition] of [[page, EDITION], [later, "2"]] as const) {
    expect(await gradient(each)).toBeCloseTo(-2 * Math.exp(-2), 6);
    expect(new Set(each.workers().map((worker) => /code-(\d+)/.exec(worker.url())?.[1]))).toEqual(new Set([edition]));
  }
  await page.goto("about:blank");
  await later.reload();
  await expect.poll(() => copies(later)).toEqual(["2"]);
});

test.describe("with no offline copy", () => {
  test.use({ serviceWorkers: "block" });

  test("a page that an update has left behind says so, and meets no new worker", async ({ page, host }) => {
    await visit(page, QUIET);
    host.edition = "2";
    await page.getByRole("tab", { name: "Gradients" }).click();
    await expect(page.getByRole("alert")).toContainText("Lacuna has been updated");
    expect(host.asked.filter((path) => path.includes("code-2/"))).toEqual([]);
  });
});

test("it can be installed", async ({ page, context }) => {
  await visit(page, QUIET);
  const session = await context.newCDPSession(page);
  const { errors, data = "" } = await session.send("Page.getAppManifest");
  const manifest = JSON.parse(data) as { icons: { src: string; sizes: string }[] };
  expect([errors, manifest]).toMatchObject([[], { name: "Lacuna", start_url: "./", display: "standalone" }]);
  for (const { src, sizes } of manifest.icons) {
    const png = readFileSync(`dist/${src}`);
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }
});
