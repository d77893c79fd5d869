// Keeps the viewer's snapshots in the browser, so that edits outlive a reload or a closed tab.
//
// Each visit writes a record of its own, and notes the key in its entry of the history. So two tabs never write over
// each other.

import { IS_EMBEDDED, isLinkNew, noteInHistory } from "../page/address.js";
import { notify } from "../page/notices.js";

const STORE = "snapshots";

/** So many records with unsaved edits are kept, and as many without. */
const MOST_RECORDS = 20;

const key = String(Math.random());

/** An embedded viewer keeps nothing. @type {Promise<IDBDatabase> | undefined} */
let database;
let hasWarned = false;

/** The record that this visit has gone on from. @type {{key: IDBValidKey, record: object} | undefined} */
let earlier;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase() {
  const request = indexedDB.open("lifeplane", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("age", ["edited", "time"]);
  return resultOf(request);
}

/**
 * The keys of the records with or without edits, oldest first.
 * @param {IDBObjectStore} store
 * @param {0 | 1} edited
 */
function keysOf(store, edited) {
  return resultOf(store.index("age").getAllKeys(IDBKeyRange.bound([edited, 0], [edited, Infinity])));
}

/**
 * The state of this tab before a reload. A new tab without a link gets the newest edits that are not saved.
 * @returns {Promise<string | undefined>}
 */
export async function recall() {
  if (IS_EMBEDDED) return undefined;
  const openedLink = isLinkNew() ? undefined : location.hash.slice(1);
  database = openDatabase();
  try {
    const store = (await database).transaction(STORE, "readwrite").objectStore(STORE);
    const [plain, edited] = [await keysOf(store, 0), await keysOf(store, 1)];
    const wanted = history.state?.key ?? (location.hash ? undefined : edited.at(-1));
    const kept = wanted && !isLinkNew() ? await resultOf(store.get(wanted)) : undefined;
    for (const old of [plain, edited].flatMap((keys) => keys.slice(0, -MOST_RECORDS))) store.delete(old);
    // The earlier record stays, but no longer counts as the newest edits: those go on under this visit's key.
    if (kept) earlier = { key: wanted, record: kept };
    return kept?.snapshot ?? openedLink;
  } catch {
    return openedLink;
  }
}

/** @param {string} snapshot */
export async function keep(snapshot) {
  if (!database) return;
  const edited = Number(snapshot.endsWith("&edited"));
  try {
    const transaction = (await database).transaction(STORE, "readwrite");
    const store = transaction.objectStore(STORE);
    store.put({ snapshot, edited, time: Date.now() }, key);
    if (earlier) store.put({ ...earlier.record, edited: 0 }, earlier.key);
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    earlier = undefined;
    if (history.state?.key !== key) noteInHistory({ key });
  } catch (error) {
    if (edited && !hasWarned) notify(new Error(`this browser keeps no edits over a reload, so save them (${error})`));
    hasWarned ||= Boolean(edited);
  }
}
