// Runs the page's own WebAssembly module as a worker, with nothing more to download or compile.

/** @param {MessageEvent<[bindings: string, module: WebAssembly.Module]>} event */
self.onmessage = ({ data: [bindings, module] }) => {
  /** @type {Promise<{ default: (source: object) => Promise<unknown> }>} */
  const loading = import(bindings);
  loading.then((page) => page.default({ module_or_path: module })).catch(reportError);
};
