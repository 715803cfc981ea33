import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { status, test, visit } from "./support/page.ts";

test("every model of the gallery has a picture and a description, and plays", async ({ page }) => {
  test.slow();
  await visit(page);
  for (const file of readdirSync("www/models")) {
    await test.step(file, async () => {
      await page.getByTitle("Choose a model").click();
      const card = page.locator(`[data-model="${file.replace(".toml", "")}"]`);
      await card.scrollIntoViewIfNeeded();
      await expect.poll(() => card.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
      await expect(card.locator(".note")).not.toBeEmpty();
      const title = await card.locator("b").textContent();
      await card.click();
      const { frames } = await status(page);
      await expect.poll(async () => (await status(page)).frames).toBeGreaterThan(frames + 3);
      expect(await status(page)).toMatchObject({ title, failure: undefined });
    });
  }
});
