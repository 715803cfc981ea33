// The lab's runs, experiments and reports, in IndexedDB. Each has a key of its own, so two tabs never overwrite a run.

/** @typedef {[key: string, json: string, files: Blob | File[] | undefined]} Entry */

const STORE = "entries";

/** @returns {Promise<IDBDatabase>} */
const open = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open("lacuna-lab", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("The database did not open."));
  });

/**
 * Resolves once the transaction is on disk.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>}
 */
async function transact(mode, act) {
  const database = await open();
  const transaction = database.transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error ?? new Error("The transaction was aborted."));
  });
}

/** @returns {Promise<unknown[]>} Every entry, in the order of their keys. */
export const all = () => transact("readonly", (store) => store.getAll());

/**
 * @param {Entry} entry
 * @returns {Promise<unknown>}
 */
export const keep = (entry) => transact("readwrite", (store) => store.put(entry, entry[0]));

/**
 * @param {string} key
 * @returns {Promise<unknown>}
 */
export const forget = (key) => transact("readwrite", (store) => store.delete(key));
