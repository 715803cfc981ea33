import { expect, test } from "@playwright/test";

const LACKS = {
  WebAssembly: "delete window.WebAssembly",
  "WebAssembly SIMD": "WebAssembly.validate = () => false",
  "web workers": "delete window.Worker",
};

for (const [need, removal] of Object.entries(LACKS)) {
  test(`a browser without ${need} is told so`, async ({ page }) => {
    await page.addInitScript(removal);
    await page.goto("./#model=sir");
    // With this lack only feigned the page starts, and the message must outlast that.
    if (need.includes("SIMD")) await page.getByRole("tablist").waitFor();
    await expect(page.getByRole("alert")).toContainText(`This browser lacks ${need}, which Lacuna needs.`);
  });
}

test("a download that fails is reported", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the page says that it is needed", async ({ page }) => {
    await page.goto("./");
    await expect(page.getByText("needs JavaScript")).toBeVisible();
  });
});
