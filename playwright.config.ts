import { defineConfig } from "@playwright/test";
import { findChromium, findFirefox } from "./tests/browser/support/browsers.ts";

const port = Number(process.env.PORT ?? 8137);

export default defineConfig({
  testDir: "tests/browser",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // Each page already keeps two workers busy.
  workers: 1,
  forbidOnly: !!process.env.CI,
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 1440, height: 900 },
    // The offline copy would be downloaded anew in every test, and would hide requests from them.
    serviceWorkers: "block",
  },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: findChromium() } } },
    {
      name: "firefox",
      grep: /@firefox/,
      // This channel drives a stock Firefox, through WebDriver BiDi. From 1.65 on, Playwright sends a command that
      // Firefox ESR 153 lacks, so package.json holds it back.
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: findFirefox() } },
    },
  ],
  webServer: { command: `npx sirv dist --quiet --dev --host 127.0.0.1 --port ${port}`, port },
});
