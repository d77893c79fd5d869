// Runs in a worker. Its first message makes it the viewer, or gives it one job.

import start, { Engine, recordOfSnapshot, runTask } from "./engine.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * @typedef {object} Report What a worker tells connection.js. `Carrier` in engine.d.ts explains the calls.
 * @property {Bytes} [message] For the page, or the result of a task.
 * @property {[number, number | undefined, Bytes]} [start]
 * @property {number} [stop]
 * @property {[number, string | undefined]} [read]
 * @property {[string | undefined, Bytes, string | undefined]} [store]
 * @property {string} [snapshot] The state, for a reload or a new worker.
 * @property {(Bytes | undefined)[]} [records] The records made from the old snapshots.
 * @property {string} [notice]
 * @property {string} [trap] The error that has crashed the worker.
 */

/**
 * @typedef {object} Order What the viewer's worker is told.
 * @property {Uint8Array} [message] From the page.
 * @property {[number, Uint8Array]} [finish]
 * @property {[string | undefined]} [stored]
 */

/** Taking snapshots may use at most SNAPSHOT_SHARE of the time. Without edits, they are SNAPSHOT_TIME ms apart. */
const SNAPSHOT_SHARE = 0.1;
const SNAPSHOT_TIME = 500;

/** A timer takes at least this many milliseconds, so work that is due sooner is scheduled through a MessageChannel. */
const SHORTEST_TIMER = 2;

/** @param {Report} report */
function report(report) {
  const bytes = report.message ?? report.start?.[2] ?? report.store?.[1];
  postMessage(report, { transfer: bytes ? [bytes.buffer] : [] });
}

/** @param {string | undefined} snapshot */
function serve(snapshot) {
  /** When the next snapshot is wanted, and the earliest time at which SNAPSHOT_SHARE allows one. */
  let [wanted, affordable] = [Infinity, 0];
  let [timer, isCalled] = [0, false];
  const want = (/** @type {number} */ delay) => {
    wanted = Math.min(wanted, performance.now() + delay);
  };
  const engine = new Engine({
    send(message) {
      want(SNAPSHOT_TIME);
      report({ message });
    },
    start: (...start) => report({ start }),
    stop: (stop) => report({ stop }),
    read: (...read) => report({ read }),
    store: (...store) => report({ store }),
  });

  /** A trap is passed on. Any other error leaves the engine sound. @type {(act: () => void, what: string) => void} */
  const attempt = (act, what) => {
    try {
      act();
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      report({ notice: `${what}: ${/** @type {Error} */ (error).message}` });
    }
  };
  let lastEdits = engine.edits();

  function keep() {
    const before = performance.now();
    attempt(() => {
      const last = snapshot;
      snapshot = engine.snapshot();
      if (snapshot !== last) report({ snapshot });
    }, "a reload would lose these cells");
    [wanted, affordable] = [Infinity, before + (performance.now() - before) / SNAPSHOT_SHARE];
  }

  const { port1, port2 } = new MessageChannel();
  /** @param {number} delay */
  function workAfter(delay) {
    clearTimeout(timer);
    if (delay < SHORTEST_TIMER && !isCalled) port2.postMessage(null);
    else if (delay < 2 ** 31 && !isCalled) timer = self.setTimeout(work, delay - 1);
    isCalled ||= delay < SHORTEST_TIMER;
  }
  function work() {
    isCalled = false;
    // Take a snapshot of an edit before a frame shows it.
    if (engine.store() || lastEdits !== engine.edits()) want(0);
    lastEdits = engine.edits();
    if (performance.now() >= Math.max(wanted, affordable)) keep();
    workAfter(Math.min(engine.work(), Math.max(wanted, affordable) - performance.now()));
  }
  port1.onmessage = work;

  if (snapshot) attempt(() => engine.restore(String(snapshot)), "the last state cannot be opened");
  return (/** @type {Order} */ { message, finish, stored }) => {
    if (message) engine.receive(message);
    if (finish) engine.finish(...finish);
    if (stored) engine.stored(...stored);
    workAfter(0);
  };
}

/** @param {{snapshot: string, time: number}} old */
function recordOf({ snapshot, time }) {
  try {
    return recordOfSnapshot(snapshot, time);
  } catch {
    return undefined;
  }
}

/** Orders wait here until the engine has started. @type {Order[]} */
const early = [];

self.onerror = (error) => report({ trap: String(error) });
self.onunhandledrejection = ({ reason }) => report({ trap: String(reason) });
self.onmessage = async ({ data: { module, snapshot, task, old } }) => {
  self.onmessage = ({ data }) => early.push(data);
  await start({ module_or_path: module });
  if (task) return report({ message: runTask(task) });
  if (old) return report({ records: old.map(recordOf) });
  const obey = serve(snapshot);
  early.forEach(obey);
  self.onmessage = ({ data }) => obey(data);
};
