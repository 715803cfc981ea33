import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { button } from "./page.ts";

/** Firefox does not report a blob's download to the driver, so there the file is read from the page's link. */
function nextOffer(): { file: Promise<[name: string, base64: string]> } {
  const file = new Promise<[string, string]>((resolve) => {
    HTMLAnchorElement.prototype.click = function () {
      const reader = new FileReader();
      reader.onload = () => resolve([this.download, (reader.result as string).replace(/.*,/, "")]);
      void fetch(this.href).then(async (response) => reader.readAsDataURL(await response.blob()));
    };
  });
  return { file };
}

/** Presses a button, and gives the file that it saves. */
export async function saved(page: Page, label: string): Promise<{ name: string; bytes: Buffer }> {
  if (page.context().browser()?.browserType().name() === "firefox") {
    const offer = await page.evaluateHandle(nextOffer);
    await button(page, label).click();
    const [name, base64] = await offer.evaluate(({ file }) => file);
    return { name, bytes: Buffer.from(base64, "base64") };
  }
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export const rowsOf = (csv: Buffer): string[][] => csv.toString().trim().split("\n").map((line) => line.split(","));

export interface Picture {
  width: number;
  height: number;
  /** The share of its pixels that are strongly coloured, as neither paper nor text is. */
  coloured: number;
  /** A coarse copy, to compare with another's. */
  sample: number[];
  seconds: number;
}

/** Decodes an image, or the first or last frame of a video. */
export function decode(page: Page, bytes: Buffer, type: string, atEnd = false): Promise<Picture> {
  return page.evaluate(
    async ([base64, type, atEnd]) => {
      const src = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], { type }));
      const [image, video] = [new Image(), document.createElement("video")];
      const event = (name: string): Promise<unknown> => new Promise((done) => video.addEventListener(name, done, { once: true }));
      if (type.startsWith("image")) await Object.assign(image, { src }).decode();
      else {
        Object.assign(video, { src, muted: true, playbackRate: 4 });
        await event("loadeddata");
        video.currentTime = 0.01;
        await event("seeked");
        if (atEnd) await Promise.all([event("ended"), video.play()]);
      }
      const context = new OffscreenCanvas(100, 100).getContext("2d") as OffscreenCanvasRenderingContext2D;
      context.drawImage(image.src ? image : video, 0, 0, 100, 100);
      const sample = [...context.getImageData(0, 0, 100, 100).data];
      const coloured = sample.filter((red, index) => index % 4 === 0 && Math.abs(red - sample[index + 2]) > 30).length / 1e4;
      return { width: image.width || video.videoWidth, height: image.height || video.videoHeight, coloured, sample, seconds: video.duration };
    },
    [bytes.toString("base64"), type, atEnd] as const,
  );
}
