// Asks for an offline copy once the page is running, so that its first frame waits for none of it.
addEventListener("TrunkApplicationStarted", () => {
  const DELAY_MS = 2000;
  if (!isSecureContext || origin === "null" || !navigator.serviceWorker) return;
  const { href } = /** @type {HTMLLinkElement} */ (document.getElementById("code"));
  // While this is held, an update leaves this edition's copy in place.
  navigator.locks.request(href, { mode: "shared" }, () => new Promise(() => {})).catch(console.warn);
  // A page that embeds a figure has not asked for the whole site.
  if (parent !== window) return;
  // A new address makes the browser update at once. It fails where the browser allows no storage.
  setTimeout(() => void navigator.serviceWorker.register("service-worker.js?{edition}").catch(console.warn), DELAY_MS);
  void navigator.serviceWorker.ready.then(() => document.documentElement.classList.add("copied"));
});
