/** A user who does anything at all, quickly. It lives in the page, so that an action costs no round trip. */
export interface Monkey {
  act(count: number): Promise<void>;
  /** What it has done. */
  log: string[];
}

/** Runs in the page, and so can use nothing from outside itself. With `only`, it keeps to that element's controls. */
export function createMonkey({ seed, models = [], only }: { seed: number; models?: string[]; only?: string }): Monkey {
  const TEXTS = ["", "0", "-1", "2", "0.3", "1e300", "x*", "u", "<b>", "√é"];
  const TABLES = [undefined, "", "t,u\n0,1\n1,0.5\n2,0.2\n3,0.1", "t,x,v\n0,1,0\n1,2,x", "t,x,v,n,hare\n0,1,0,1,3\n1,.5,1,.9,4\n2,.2,.3,.8,5"];
  const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter", " ", "?", "1", "2", "3", "r", "z"];
  /** These leave the page, or keep both cores busy for minutes. */
  const SPARED = /^(Operators|Record|Open in its own tab)$|neural operator/i;

  let state = seed * 7919 + 1;
  const random = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const log: string[] = [];

  /** Does something to a control that a user could reach now. */
  function withAny<T extends HTMLElement>(selector: string, verb: string, action: (element: T) => unknown): void {
    const within = [...document.querySelectorAll(only ?? "dialog[open], :popover-open")].at(-1) ?? document;
    const nameOf = (element: Element): string => element.ariaLabel ?? element.textContent ?? "";
    const usable = [...within.querySelectorAll<T>(selector)].filter((each) => !each.matches(":disabled") && !SPARED.test(nameOf(each)));
    const element = pick(usable.filter((each) => each.checkVisibility()));
    if (element) log.push(`${verb} ${nameOf(element).slice(0, 30)}: ${String(action(element)).slice(0, 30)}`);
  }

  function enter(field: HTMLInputElement | HTMLSelectElement, value: string): string {
    field.value = value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    return value;
  }

  function drag(canvas: HTMLCanvasElement): void {
    const box = canvas.getBoundingClientRect();
    // A made-up pointer cannot be captured.
    Object.assign(canvas, { setPointerCapture: () => undefined, hasPointerCapture: () => true });
    for (const type of ["pointerdown", "pointermove", "pointermove", "pointerup", "pointerleave"]) {
      const at = { clientX: box.x + random() * box.width, clientY: box.y + random() * box.height };
      canvas.dispatchEvent(new PointerEvent(type, { ...at, bubbles: true, buttons: 1, shiftKey: random() < 0.1 }));
    }
  }

  function call(name: string, promise: Promise<unknown>): void {
    log.push(name);
    // Being refused or superseded is a proper answer.
    promise.catch(() => undefined);
  }

  const click = (element: Element): boolean => element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  const press = (element: Element, key = pick(KEYS)): string =>
    element.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey: key === "z", bubbles: true, cancelable: true })) ? `${key}, unused` : key;
  const slide = (range: HTMLInputElement): string => enter(range, String(Number(range.max) * pick([0, 1, random(), random(), random()])));
  const type = (field: HTMLInputElement): string => enter(field, pick([...TEXTS, `${field.value}*q`, field.value.slice(0, -1)]));

  /** Each action, with how often it comes. */
  const actions: [number, () => void][] = [
    [only ? 0 : 3, () => call("open", window.lacuna.open(pick(models)))],
    [only ? 0 : 2, () => call("learn", window.lacuna.learn({ data: pick(TABLES) }))],
    [5, () => withAny("[role=tab]", "click", click)],
    [30, () => withAny("button, summary, input[type=checkbox], input[type=radio], [role=button] mi", "click", click)],
    [8, () => withAny("[aria-label=Close]", "click", click)],
    [20, () => withAny("input[type=range]", "slide", slide)],
    [7, () => withAny<HTMLSelectElement>("select", "choose", (list) => enter(list, pick([...list.options].slice(0, 4))?.value ?? ""))],
    [10, () => withAny("input[type=text], textarea", "type", type)],
    [10, () => withAny(".surface canvas", "drag", drag)],
    [5, () => withAny("canvas, button:not([role=tab])", "press", press)],
  ];
  const weighted = actions.flatMap(([weight, action]) => Array<() => void>(weight).fill(action));

  async function act(count: number): Promise<void> {
    for (let done = 0; done < count; done++) {
      pick(weighted)();
      // Mostly the next action comes before any worker has answered; now and then they get time to.
      const wait = random();
      await (wait < 0.3 ? new Promise((next) => setTimeout(next, wait < 0.01 ? 150 : 0)) : Promise.resolve());
    }
  }
  return { act, log };
}
