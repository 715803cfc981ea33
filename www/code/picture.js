// PNG files of a figure and of the whole view. The browser draws both, from SVG.

/** Pixels of the file to one of the page. */
const FIGURE_DENSITY = 3;
const VIEW_DENSITY = 2;
/** Phones refuse a larger canvas. */
const MOST_PIXELS = 16e6;
/** What surrounds the part in a snapshot takes no room, but stays for the selectors that name it. */
const WRAPPER = "display: block; width: auto; height: auto; margin: 0; padding: 0; border: 0; overflow: visible";

/** @param {string} svg */
export async function ofFigure(svg) {
  return png(await load(svg), FIGURE_DENSITY);
}

export async function ofView() {
  const view = document.querySelector("[role=tabpanel]:not([hidden]) .workspace");
  if (!view) throw new Error("this tab has nothing to show yet.");
  return png(await snapshot(view), VIEW_DENSITY);
}

/**
 * A part of the page as it looks now, with what is scrolled out of sight.
 * @param {Element} part
 */
export async function snapshot(part) {
  const { width, height: visible } = part.getBoundingClientRect();
  const height = Math.ceil(Math.max(visible, ...Array.from(part.children, (child) => child.scrollHeight)));
  let page = await copyOf(part);
  page.style.height = `${height}px`;
  for (let around = part.parentElement; around; around = around.parentElement) {
    const wrapper = /** @type {HTMLElement} */ (around.cloneNode());
    wrapper.style.cssText = WRAPPER;
    wrapper.append(page);
    page = wrapper;
  }
  page.classList.add("snapshot");
  const textContent = Array.from(document.styleSheets, (sheet) => rulesInForce(sheet.cssRules)).join("");
  page.prepend(Object.assign(document.createElement("style"), { textContent }));
  // XML has no way to hold a control character.
  const markup = new XMLSerializer().serializeToString(page).replace(/(?!\n)\p{Cc}/gu, " ");
  const { fontSize } = getComputedStyle(document.documentElement);
  const size = `width="${Math.ceil(width)}" height="${height}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} style="font-size: ${fontSize}"><foreignObject ${size}>${markup}</foreignObject></svg>`;
  return load(svg);
}

/**
 * A clone, with what cloning leaves behind: pixels, the values of controls, and the sizes that the window gave.
 * @param {Element} part
 */
async function copyOf(part) {
  const copy = /** @type {HTMLElement} */ (part.cloneNode(true));
  const selector = "figure, canvas, input, option";
  const twins = /** @type {NodeListOf<HTMLElement>} */ (copy.querySelectorAll(selector));
  const copied = Array.from(part.querySelectorAll(selector), async (element, index) => {
    const twin = twins[index];
    if (element instanceof HTMLInputElement) {
      twin.setAttribute("value", element.value);
      twin.toggleAttribute("checked", element.checked);
    } else if (element instanceof HTMLOptionElement) {
      twin.toggleAttribute("selected", element.selected);
    } else {
      const { width, height } = element.getBoundingClientRect();
      twin.style.cssText += `; flex: none; width: ${width}px; height: ${height}px`;
    }
    if (element instanceof HTMLCanvasElement) {
      twin.style.cssText += `; display: inline-block; background: url(${await dataAddress(await encode(element))}) 0 0 / 100% 100%`;
    }
  });
  await Promise.all(copied);
  copy.querySelectorAll(".text-box textarea").forEach((box) => (box.textContent = box.previousSibling?.textContent ?? ""));
  return copy;
}

/**
 * The rules as they apply in this window, since a snapshot has another size.
 * @param {CSSRuleList} rules
 * @returns {string}
 */
function rulesInForce(rules) {
  const texts = Array.from(rules, (rule) => {
    if (rule instanceof CSSMediaRule) return matchMedia(rule.conditionText).matches ? rulesInForce(rule.cssRules) : "";
    return rule.cssText.replace(/([\d.]+)d?v([wh])\b/g, (_, percent, side) => `${(Number(percent) / 100) * (side === "w" ? innerWidth : innerHeight)}px`);
  });
  return texts.join("\n");
}

/** @param {string} svg */
async function load(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  return image;
}

/**
 * A canvas with the image on the page's paper.
 * @param {HTMLImageElement} image
 * @param {number} density
 */
export function onPaper(image, density) {
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * density, height: image.height * density });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = getComputedStyle(document.documentElement).backgroundColor;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/**
 * @param {HTMLImageElement} image
 * @param {number} density
 */
function png(image, density) {
  return encode(onPaper(image, Math.min(density, Math.sqrt(MOST_PIXELS / (image.width * image.height)))));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<Blob>}
 */
function encode(canvas) {
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the browser could not make a picture of this size."))));
  });
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function dataAddress(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(/** @type {string} */ (reader.result));
    reader.readAsDataURL(blob);
  });
}
