// Records the Explore tab's figures. It steps through the run and holds the recording while the solver works,
// so a slow computer takes longer but makes the same film.
import { onPaper, snapshot } from "./picture.js";

const FRAME_MS = 1000 / 30;
const BITS_PER_SECOND = 8e6;
const MOST_WIDTH = 1920;
const MOST_HEIGHT = 1080;
/** Around the figures, and below them for the title and the time. */
const MARGIN = 16;
const FOOT = 32;
/** Slide shows play the first. */
const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/mp4"];

/**
 * Resolves to the film, or to nothing if `screen` leaves the page first.
 * @param {HTMLElement} screen shows the film as it is made
 * @param {number} from
 * @param {number} to
 * @param {number} seconds
 * @returns {Promise<Blob | undefined>}
 */
export async function record(screen, from, to, seconds) {
  const mimeType = TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
  if (!mimeType) throw new Error("this browser lacks MediaRecorder, which video needs.");
  const { time: before, title } = await window.lacuna.status();
  await window.lacuna.seek(from);
  const { canvas, draw } = await projector(title, to - from);
  const frames = Math.round((1000 * seconds) / FRAME_MS);
  const progress = Object.assign(document.createElement("progress"), { max: frames, ariaLabel: "Recording" });
  screen.replaceChildren(canvas, progress);
  screen.scrollIntoView({ block: "nearest" });

  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: BITS_PER_SECOND });
  /** @type {Promise<Blob>} */
  const film = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  const timeOf = (/** @type {number} */ frame) => from + (to - from) * Math.min(frame / (frames - 1), 1);
  try {
    recorder.start();
    for (let frame = 0, due = performance.now(); frame < frames && screen.isConnected; frame++) {
      draw(timeOf(frame));
      progress.value = frame;
      const next = window.lacuna.seek(timeOf(frame + 1));
      due += FRAME_MS;
      await new Promise(requestAnimationFrame);
      await sleep(due - performance.now());
      if (await Promise.race([next, Promise.resolve("solving")])) {
        const held = performance.now();
        recorder.pause();
        await next;
        recorder.resume();
        due += performance.now() - held;
      }
    }
  } finally {
    recorder.stop();
    recorder.stream.getTracks().forEach((track) => track.stop());
    screen.replaceChildren();
  }
  await window.lacuna.seek(before);
  if (!screen.isConnected) return undefined;
  if ((await film).size === 0) throw new Error("the browser could not encode the video.");
  return new Blob([await film], { type: mimeType });
}

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * A canvas, and the function that copies the figures onto it as they stand.
 * @param {string} title
 * @param {number} span of the model's time
 */
async function projector(title, span) {
  // On a phone the figures are spread down the page, so only the main ones are filmed.
  const part = Array.from(document.querySelectorAll(".views, .views .main")).find((each) => each.clientWidth > 0);
  if (!part) throw new Error("there are no figures to record.");
  const [still, corner] = [await snapshot(part), part.getBoundingClientRect()];
  const [width, height] = [still.width + 2 * MARGIN, still.height + 2 * MARGIN + FOOT];
  const density = Math.min(devicePixelRatio, MOST_WIDTH / width, MOST_HEIGHT / height);
  const captions = onPaper(still, density);
  // Encoders need even sides.
  const even = (/** @type {number} */ side) => 2 * Math.floor((side * density) / 2);
  const canvas = Object.assign(document.createElement("canvas"), { width: even(width), height: even(height) });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  const { backgroundColor: paper, color: ink, fontFamily } = getComputedStyle(document.documentElement);
  const surfaces = Array.from(part.querySelectorAll(".surface > *"), (element) => ({ element, box: element.getBoundingClientRect() }));
  const decimals = Math.max(0, Math.min(12, 3 - Math.floor(Math.log10(span))));
  context.scale(density, density);
  context.translate(MARGIN, MARGIN);
  context.font = `16px ${fontFamily}`;

  /** @param {number} time */
  function draw(time) {
    context.fillStyle = paper;
    context.fillRect(-MARGIN, -MARGIN, width, height);
    context.drawImage(captions, 0, 0, still.width, still.height);
    for (const { element, box } of surfaces) {
      context.save();
      context.translate(box.x - corner.x, box.y - corner.y);
      context.fillRect(0, 0, box.width, box.height);
      if (element instanceof HTMLCanvasElement) context.drawImage(element, 0, 0, box.width, box.height);
      else element.querySelectorAll("path").forEach((path) => trace(context, path));
      context.restore();
    }
    context.fillStyle = ink;
    context.fillText(`t = ${time.toFixed(decimals)}`, 0, still.height + FOOT);
    context.fillText(title, 130, still.height + FOOT, still.width - 130);
  }
  return { canvas, draw };
}

/**
 * Draws a path of an inline picture, such as the mass on its spring.
 * @param {CanvasRenderingContext2D} context
 * @param {SVGPathElement} path
 */
function trace(context, path) {
  const { fill, stroke, strokeWidth, strokeDasharray, opacity } = getComputedStyle(path);
  const shape = new Path2D();
  shape.addPath(new Path2D(path.getAttribute("d") ?? ""), path.getCTM() ?? undefined);
  Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: parseFloat(strokeWidth), globalAlpha: Number(opacity) });
  context.setLineDash(strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? []);
  if (fill !== "none") context.fill(shape);
  if (stroke !== "none") context.stroke(shape);
}
