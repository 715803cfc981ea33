// Saved work, in IndexedDB. Tables are stored apart, so that a moved slider does not write one again.

/**
 * A piece of work as the page gives it. `json` is the page's own format.
 * @typedef {{ id: string, title: string, detail: string, json: string }} Work
 * @typedef {Work & { table?: string, time: number, writer: string, revision: number }} Stored
 * A write, and the stored version that it means to replace.
 * @typedef {{ work: Stored, over?: string }} Write
 */

const PENDING = "lacuna-pending-";
const MOST_PENDING_CHARACTERS = 500_000;

const unique = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const thisTab = unique();
let revision = 0;

/** @type {Map<string, string>} The version of each work that this tab last read. */
const read = new Map();
/** @type {Map<string, string>} Works that another tab changed first, and the copies that this one writes instead. */
const copies = new Map();
/** @type {WeakMap<Uint8Array, string>} */
const tableKeys = new WeakMap();
/** @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @param {Stored} work */
const version = (work) => `${work.writer}/${work.revision}`;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error());
  });

/** @type {(works: IDBObjectStore, id: string) => Promise<Stored | undefined>} */
const get = (works, id) => result(works.get(id));
/** @type {(works: IDBObjectStore) => Promise<Stored[]>} */
const getAll = async (works) => (await result(works.getAll())).map((/** @type {Stored} */ work) => work);

async function connect() {
  const opening = indexedDB.open("lacuna", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("works", { keyPath: "id" });
    opening.result.createObjectStore("tables");
  };
  const database = await result(opening);
  database.onversionchange = database.onclose = () => {
    database.close();
    connection = undefined;
  };
  // What a tab was writing when it closed. If that fails, it stays for the next try.
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PENDING))) {
    try {
      /** @type {unknown} */
      const write = JSON.parse(localStorage.getItem(key) ?? "null");
      if (write) await commit(database, /** @type {Write} */ (write));
      localStorage.removeItem(key);
    } catch (error) {
      console.warn(error);
    }
  }
  return database;
}

function database() {
  connection ??= connect().catch((/** @type {unknown} */ error) => {
    connection = undefined;
    throw error;
  });
  return connection;
}

/**
 * Does all of `steps` or none.
 * @template T
 * @param {IDBDatabase} database
 * @param {(works: IDBObjectStore, tables: IDBObjectStore) => Promise<T>} steps
 */
async function transact(database, steps) {
  const transaction = database.transaction(["works", "tables"], "readwrite");
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error());
  });
  return (await Promise.all([steps(transaction.objectStore("works"), transaction.objectStore("tables")), ended]))[0];
}

/**
 * @param {IDBObjectStore} works
 * @param {IDBObjectStore} tables
 * @param {string | undefined} key
 */
async function dropIfUnused(works, tables, key) {
  if (key && (await getAll(works)).every((work) => work.table !== key)) tables.delete(key);
}

/**
 * Resolves to the id written to, which is a copy's if another tab has changed the work meanwhile.
 * @param {IDBDatabase} database
 * @param {Write} write
 * @param {Uint8Array} [table]
 */
function commit(database, { work, over }, table) {
  return transact(database, async (works, tables) => {
    let { id } = work;
    let old = await get(works, id);
    if (old && old.writer !== work.writer && version(old) !== over) {
      id = `${id}+${work.writer}`;
      old = await get(works, id);
    }
    if (old?.writer === work.writer && old.revision >= work.revision) return id;
    if (table && work.table && !(await result(tables.getKey(work.table)))) await result(tables.put(table, work.table));
    await result(works.put({ ...work, id }));
    if (old?.table !== work.table) await dropIfUnused(works, tables, old?.table);
    return id;
  });
}

/**
 * @param {Work} given
 * @param {Uint8Array} [table]
 */
export async function save(given, table) {
  if (table && !tableKeys.has(table)) tableKeys.set(table, unique());
  const id = copies.get(given.id) ?? given.id;
  const work = { ...given, id, table: table && tableKeys.get(table), time: Date.now(), writer: thisTab, revision: ++revision };
  const write = { work, over: read.get(id) };
  const opened = database();
  // A closing tab abandons its transactions, but this is written at once.
  const pending = PENDING + version(work);
  try {
    if (work.json.length < MOST_PENDING_CHARACTERS) localStorage.setItem(pending, JSON.stringify(write));
  } catch {
    // The write below says whether storage works.
  }
  try {
    const written = await commit(await opened, write, table);
    if (written !== id) copies.set(given.id, written);
    return written;
  } finally {
    localStorage.removeItem(pending);
  }
}

/** @param {string} id */
export async function load(id) {
  return transact(await database(), async (works, tables) => {
    const work = await get(works, id);
    if (!work) return undefined;
    read.set(id, version(work));
    copies.delete(id);
    /** @type {unknown} */
    const table = work.table && (await result(tables.get(work.table)));
    if (table instanceof Uint8Array && work.table) tableKeys.set(table, work.table);
    return { json: work.json, table };
  });
}

/** Newest first. */
export async function list() {
  const works = await transact(await database(), getAll);
  return works
    .sort((a, b) => b.time - a.time)
    .map(({ id, title, detail, time }) => {
      const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      return { id, title, detail: detail ? `${when} · ${detail}` : when };
    });
}

/** @param {string} id */
export async function remove(id) {
  await transact(await database(), async (works, tables) => {
    const work = await get(works, id);
    works.delete(id);
    await dropIfUnused(works, tables, work?.table);
  });
}
