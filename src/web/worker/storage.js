// What lifeplane.html keeps in the browser: the user's drawings, and each tab's state for a reload.

import { IS_EMBEDDED, isLinkNew, noteInHistory } from "../page/address.js";
import { decode } from "../page/encoding.js";
import { resultOf, transact } from "./database.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {(old: {snapshot: string, time: number}[]) => Promise<(Bytes | undefined)[]>} Converter */

/** The most visits whose states are kept. Dropping an older state does not delete its drawings. */
const MOST_TABS = 20;

/** The key of this visit's state. It is noted in the browser's history entry, so that a reload can find the state. */
const tab = String(Math.random());

/**
 * @param {(name: string) => IDBObjectStore} store
 * @param {Bytes} record
 */
function add(store, record) {
  const header = decode(record).line;
  store("records").put(record, header.key);
  store("headers").put(header, header.key);
}

/**
 * @param {string | undefined} adds
 * @param {Bytes} record
 * @param {string | undefined} removes
 */
export async function change(adds, record, removes) {
  await transact("readwrite", (store) => {
    if (adds) add(store, record);
    if (removes) for (const name of ["records", "headers"]) store(name).delete(removes);
  });
  // Ask for persistent storage, or a browser that is short of room may drop all that the site has stored.
  if (!removes) navigator.storage?.persist?.().catch(() => {});
}

/** @returns {Promise<{key: string, time: number}[]>} */
function headers() {
  return transact("readonly", (store) => resultOf(store("headers").getAll()));
}

/**
 * One record, or without a key the first line of each.
 * @param {string | undefined} key
 * @returns {Promise<Bytes>}
 */
export async function read(key) {
  if (!key) return new TextEncoder().encode((await headers()).map((it) => `${JSON.stringify(it)}\n`).join(""));
  const record = await transact("readonly", (store) => resultOf(store("records").get(key)));
  if (!record) throw new Error("that drawing has been changed or deleted meanwhile");
  return record;
}

/**
 * The first release kept only snapshots, in a database of its own. Each is copied into a drawing once, and the old
 * database is left unchanged.
 * @param {Converter} convert
 */
export async function takeOldSnapshots(convert) {
  const request = indexedDB.open("lifeplane");
  request.onupgradeneeded = () => request.transaction?.abort();
  const old = await resultOf(request).catch(() => undefined);
  if (!old) return;
  const all = await resultOf(old.transaction("snapshots").objectStore("snapshots").getAll());
  old.close();
  const taken = await transact("readonly", (store) => resultOf(store("taken").getAllKeys()));
  const nameOf = (/** @type {{snapshot: string, time: number}} */ it) => `${it.time} ${it.snapshot.length}`;
  const fresh = all.filter((it) => !taken.includes(nameOf(it))).sort((a, b) => a.time - b.time);
  const records = fresh.length ? await convert(fresh) : [];
  await transact("readwrite", (store) => {
    for (const [index, record] of records.entries()) {
      if (!record) continue;
      add(store, record);
      store("taken").put(true, nameOf(fresh[index]));
    }
  });
}

/**
 * The state of this tab before a reload. A new tab without a link gets the record of the newest drawing.
 * @returns {Promise<string | undefined>}
 */
export async function recall() {
  if (isLinkNew()) return undefined;
  const link = location.hash.slice(1) || undefined;
  try {
    const kept = await transact("readwrite", async (store) => {
      const own = await resultOf(store("tabs").get(history.state?.key ?? ""));
      const keys = await resultOf(store("tabs").index("time").getAllKeys());
      for (const old of keys.slice(0, -MOST_TABS)) store("tabs").delete(old);
      return own?.snapshot;
    });
    if (kept || link) return kept ?? link;
    const [newest] = (await headers()).sort((a, b) => b.time - a.time);
    return newest && new TextDecoder().decode(await read(newest.key));
  } catch {
    return link;
  }
}

/**
 * Saves the tab's state for a reload. A failure is ignored: drawings are stored separately, and report their own
 * failures.
 * @param {string} snapshot
 */
export async function keep(snapshot) {
  if (IS_EMBEDDED) return;
  const kept = transact("readwrite", (store) => store("tabs").put({ snapshot, time: Date.now() }, tab));
  await kept.then(() => history.state?.key === tab || noteInHistory({ key: tab })).catch(() => {});
}
