import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser that the variable names, or else the first one installed. */
function find(variable: string, programs: string[], macApps: string[]): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => programs.map((name) => join(folder, name)));
  return process.env[variable] ?? [...onPath, ...macApps.map((app) => `/Applications/${app}`)].find((path) => existsSync(path));
}

export function findChromium(): string {
  const apps = ["Chromium", "Google Chrome"].map((app) => `${app}.app/Contents/MacOS/${app}`);
  const found = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"], apps);
  if (!found) throw new Error("No Chromium was found. Install one, or set CHROMIUM to its path.");
  return found;
}

export const findFirefox = (): string | undefined => find("FIREFOX", ["firefox-esr", "firefox"], ["Firefox.app/Contents/MacOS/firefox"]);
