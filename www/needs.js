// Tells the user what their browser lacks, or that the page failed to load. It is in old syntax, for old browsers.
(function () {
  /** The smallest module with a SIMD type: one function signature that returns a v128. */
  var SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
  var hasWasm = typeof WebAssembly === "object";

  /** @param {string} condition */
  function styles(condition) {
    return "CSS" in window && CSS.supports(condition);
  }

  /** @type {Record<string, boolean>} */
  var has = {
    WebAssembly: hasWasm,
    "WebAssembly SIMD": !hasWasm || WebAssembly.validate(new Uint8Array(SIMD)),
    "web workers": typeof Worker === "function",
    dialogs: typeof HTMLDialogElement === "function",
    popovers: "popover" in document.body,
    ResizeObserver: typeof ResizeObserver === "function",
    MathML: typeof MathMLElement === "function",
    "CSS subgrid": styles("(grid-template-columns: subgrid)"),
    "CSS :has()": styles("selector(:has(a))"),
  };
  var lacks = Object.keys(has).filter(function (need) {
    return !has[need];
  });

  var notice = /** @type {HTMLElement} */ (document.getElementById("starting"));
  /** @param {string} message */
  function tell(message) {
    notice.className = "alert";
    notice.setAttribute("role", "alert");
    notice.textContent = message;
    document.body.insertBefore(notice, document.body.firstChild);
  }

  function failed() {
    tell("Lacuna could not be loaded. Check the connection, and reload the page.");
  }

  if (lacks.length > 0) {
    var message = "This browser lacks " + lacks.join(", ") + ", which Lacuna needs. Update it, or use a recent Chrome, Edge, Firefox or Safari.";
    tell(hasWasm ? message : message + " A strict security setting can also turn WebAssembly off.");
  } else {
    notice.textContent = "Loading Lacuna…";
    addEventListener("error", failed, true);
  }
  addEventListener("TrunkApplicationStarted", function () {
    removeEventListener("error", failed, true);
    // The page has cleared its body, and may be of some use all the same.
    if (lacks.length > 0) tell(notice.textContent || "");
  });
})();
