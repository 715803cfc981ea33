import { expect, type Locator, type Page } from "@playwright/test";
import { button, openModel } from "./page.ts";

/** Opens the Learn tab on a model, and waits for the untrained figures. */
export async function openLearn(page: Page, model: string): Promise<void> {
  await openModel(page, model);
  await page.getByRole("tab", { name: "Learn" }).click();
  await expect(progress(page)).toHaveText("Untrained");
}

export const progress = (page: Page): Locator => page.locator(".progress");

/** Waits until training and the search for a formula are both over. */
export const finished = (page: Page): Promise<void> => button(page, "Train again").waitFor();

export async function train(page: Page): Promise<void> {
  await button(page, "Train").click();
  await finished(page);
}

/** Types into the field beside a slider. */
export async function enter(within: Page | Locator, slider: string, value: number): Promise<void> {
  const field = within.getByRole("textbox", { name: `${slider} value`, exact: true });
  // In Firefox, `fill` is followed by no change event.
  await field.selectText();
  await field.pressSequentially(String(value));
  await field.press("Enter");
}

/** A number as the page prints it, such as 2.5×10⁻⁴. */
export function parse(text: string): number {
  const plain = text.replace(/^10(?=[⁻⁰¹²³⁴-⁹])/, "1×10").replace("×10", "e");
  return parseFloat(plain.normalize("NFKC").replaceAll("−", "-"));
}

/** A figure of the headline, by its label. */
export async function score(page: Page, label: string): Promise<number> {
  return parse(await page.locator(`.headline dt:text-is("${label}") + dd`).innerText());
}

/** Logistic growth with the crowding term left to a network. */
export const LOGISTIC = `format = 1
title = "Logistic growth"

[parameters]
r = { value = 1, min = 0, max = 3 }

[terms]
g = "0.5*n^2" # crowding

[equations]
n = "r*n - g"

[initial]
n = 0.1

[time]
end = 8
save = 0.2

[[learn.networks]]
inputs = ["n"]
outputs = ["g"]
`;
