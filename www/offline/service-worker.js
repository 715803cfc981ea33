// Keeps a copy of the site for use without a network. scripts/seal fills in the two constants.

const EDITION = "{edition}";
const FILES = "{files}".split(" ");
/** How long a poor connection may take before the copy answers instead. */
const PATIENCE_MS = 3000;
/** Such a name stands for one content for ever. */
const HASHED = /^code-\d+\/|-[0-9a-f]{12,16}(_bg)?\.\w+$/;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const site = worker.registration.scope;
/** A copy is named by its folder of code, and each open page holds a lock of that name. */
const COPY = `${site}code-${EDITION}/`;

worker.addEventListener("install", (event) => event.waitUntil(copySite()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim().then(dropUnusedCopies)));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const file = request.url.replace(/[?#].*/, "").replace(site, "") || "index.html";
  if (request.method !== "GET" || !request.url.startsWith(site)) return;
  if (HASHED.test(file)) event.respondWith(caches.match(file).then((copy) => copy ?? fetch(request)));
  else if (file === "index.html" || FILES.includes(`./${file}`)) event.respondWith(freshOrCopy(request, file));
  if (request.mode === "navigate") event.waitUntil(dropUnusedCopies());
});

/** All of one edition, or else it fails and the browser tries again on the next visit. */
async function copySite() {
  const page = await (await fetch("index.html", { cache: "no-cache" })).text();
  if (!page.includes(`code-${EDITION}/`)) throw new Error("The site is in the middle of an update.");
  const copy = await caches.open(COPY);
  await copy.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  // A new response, since one that a host has redirected may not answer a visit.
  await copy.put("index.html", new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await worker.skipWaiting();
}

/**
 * @param {Request} request
 * @param {string} file
 * @returns {Promise<Response>}
 */
async function freshOrCopy(request, file) {
  const fresh = fetch(request, { cache: "no-cache" });
  /** @type {Promise<undefined>} */
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh, tooLate]).catch(() => undefined);
  if (answer && answer.status < 400) return answer;
  return (await caches.match(file, { cacheName: COPY })) ?? fresh;
}

/** Older editions stay for as long as a page of theirs is open. Newer ones come later in the list, and are left alone. */
async function dropUnusedCopies() {
  const { held = [] } = await navigator.locks.query();
  const names = await caches.keys();
  const older = names.slice(0, Math.max(names.indexOf(COPY), 0)).filter((name) => name.startsWith(`${site}code-`));
  await Promise.all(older.filter((name) => !held.some((lock) => lock.name === name)).map((name) => caches.delete(name)));
}
