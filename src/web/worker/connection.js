// Carries messages to the viewer in a worker and back. In lifeplane.html it takes the place of page/connection.js.

import { IS_EMBEDDED } from "../page/address.js";
import { byId, setText, show } from "../page/dom.js";
import { encode } from "../page/encoding.js";
import { notify } from "../page/notices.js";
import * as storage from "./storage.js";

/** @import { Listener } from "../page/messages.js" */
/** @import { Order, Report } from "./worker.js" */

/** Whether a link to this page works for others. */
export const IS_PUBLIC = location.protocol !== "file:";

/** The user's settings, as a query string. Where the browser forbids storage, they last until a reload. */
export const settings = {
  read: () => withStorage((storage) => storage.getItem("lifeplane")) ?? "",
  write: (/** @type {string} */ text) => withStorage((storage) => storage.setItem("lifeplane", text)),
};

/**
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** A WebAssembly trap within this many milliseconds of the last is blamed on the state that was restored after it. */
const SAME_TRAP_TIME = 20_000;

const script = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));

/** The page holds the engine gzipped, in base 64. */
async function compile() {
  const packed = Uint8Array.from(atob(byId("engine").textContent), (letter) => letter.charCodeAt(0));
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

/**
 * @param {object} first Its first message.
 * @param {(report: Report) => void} receive
 */
function startWorker(first, receive) {
  const worker = new Worker(script);
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    receive({ trap: event.message ?? "it did not start" });
  };
  worker.postMessage(first);
  return {
    send: (/** @type {Order} */ order) => worker.postMessage(order),
    end() {
      receive = () => {};
      worker.terminate();
    },
  };
}

/** @param {string} trap */
function failure(trap) {
  return `the engine has run out of memory, or failed (${trap.replace(/^Uncaught /, "")})`;
}

/**
 * @param {Listener} listener
 * @param {WebAssembly.Module} module
 * @param {string | undefined} snapshot
 */
function serve(listener, module, snapshot) {
  /** Each task's worker, by ticket. @type {Map<number, ReturnType<typeof startWorker>>} */
  const tasks = new Map();
  /** @type {ReturnType<typeof startWorker>} */
  let viewer;
  let [traps, lastTrap] = [0, -Infinity];

  /** @param {number} ticket */
  function stopTask(ticket) {
    tasks.get(ticket)?.end();
    tasks.delete(ticket);
  }

  /** @type {import("./engine.js").Carrier["start"]} */
  function startTask(ticket, request, task) {
    const worker = startWorker({ module, task }, ({ message, trap = "" }) => {
      stopTask(ticket);
      const cause = failure(trap);
      if (request === undefined) viewer.send({ finish: [ticket, message ?? encode({ Err: cause })] });
      else listener.received(message ?? encode({ reply: request, error: cause }));
    });
    tasks.set(ticket, worker);
  }

  /** @type {import("./engine.js").Carrier["read"]} */
  function read(reply, key) {
    storage.read(key).then(
      (bytes) => listener.received(encode({ reply }, bytes)),
      (error) => listener.received(encode({ reply, error: error.message })),
    );
  }

  /** @param {string} trap */
  function recover(trap) {
    viewer.end();
    [...tasks.keys()].forEach(stopTask);
    traps = performance.now() - lastTrap < SAME_TRAP_TIME ? traps + 1 : 1;
    lastTrap = performance.now();
    const error = new Error(`${failure(trap)}. It is back at the last good state, without undo`);
    listener.closed();
    listener.failed(error);
    if (traps > 5) return giveUp(`The engine keeps failing: ${trap}`);
    notify(error);
    // Restart paused. After repeated traps, also stay at the latest edit instead of running to the saved generation.
    snapshot = snapshot?.replace(traps > 1 ? /&(run|gen=\d+)/g : /&run/, "");
    start();
  }

  function start() {
    const own = startWorker({ module, snapshot }, (report) => {
      if (report.message) listener.received(report.message);
      else if (report.start) startTask(...report.start);
      else if (report.stop) stopTask(report.stop);
      else if (report.read) read(...report.read);
      else if (report.notice) notify(new Error(report.notice));
      else if (report.trap) recover(report.trap);
      else if (report.store) {
        const stored = storage.change(...report.store).catch((error) => `the browser's storage says: ${error}`);
        stored.then((fault) => own.send({ stored: [fault ?? undefined] }));
      } else if (report.snapshot) {
        snapshot = report.snapshot;
        storage.keep(snapshot);
      }
    });
    viewer = own;
    listener.opened((message) => own.send({ message }));
  }
  start();
}

/** @param {string} text */
function giveUp(text) {
  setText("connection-text", text);
  show("use-here", false);
  show("connection", true);
}

/** @param {WebAssembly.Module} module */
async function firstState(module) {
  if (IS_EMBEDDED) return undefined;
  /** @type {import("./storage.js").Converter} */
  const convert = (old) =>
    new Promise((resolve) => {
      const worker = startWorker({ module, old }, ({ records = [] }) => {
        worker.end();
        resolve(records);
      });
    });
  // If converting the old snapshots fails, it is tried again at the next visit.
  await storage.takeOldSnapshots(convert).catch(() => {});
  return storage.recall();
}

/** @param {Listener} listener */
export function connect(listener) {
  compile().then(
    async (module) => serve(listener, module, await firstState(module)),
    (error) => giveUp(`This page needs a browser with WebAssembly and its SIMD. ${error}`),
  );
}
