// The browser's database. Its stores hold, by key:
//
// - `records`: the drawings, as src/viewer/record.rs writes them. `headers` has their first lines again, for the list.
// - `tabs`: the snapshot of each visit, which brings it back after a reload.
// - `taken`: the snapshots of the first release that have become drawings.

const STORES = ["records", "headers", "tabs", "taken"];

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open() {
  const request = indexedDB.open("lifeplane-drawings", 1);
  request.onupgradeneeded = () => {
    for (const name of STORES) request.result.createObjectStore(name);
    request.transaction?.objectStore("tabs").createIndex("time", "time");
  };
  const opened = await resultOf(request);
  opened.onversionchange = () => opened.close();
  return opened;
}

/**
 * Runs `work` in one transaction. After a failure the database is opened again, in case it has been closed.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: (name: string) => IDBObjectStore) => T} work
 * @returns {Promise<Awaited<T>>}
 */
export async function transact(mode, work) {
  /** @type {IDBTransaction | undefined} */
  let begun;
  try {
    database ??= open();
    const transaction = (await database).transaction(STORES, mode);
    begun = transaction;
    const result = work((name) => transaction.objectStore(name));
    // Commit at once, since a tab that is closing may not get another turn of the event loop.
    if (!(result instanceof Promise)) transaction.commit();
    const end = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([result, end]))[0];
  } catch (error) {
    database = undefined;
    begun?.db.close();
    await Promise.resolve()
      .then(() => begun?.abort())
      .catch(() => {});
    throw error;
  }
}
