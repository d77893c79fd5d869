// Runs in a worker. Its first message makes it the viewer, or gives it one analysis or export.

import start, { Engine, runTask } from "./engine.js";

/**
 * @typedef {object} Report What a worker tells connection.js.
 * @property {Uint8Array<ArrayBuffer>} [message] For the page.
 * @property {Uint8Array<ArrayBuffer>} [task] To be run for `request`. A request without one is to be stopped.
 * @property {number} [request]
 * @property {string} [snapshot] The state, for a reload or a new worker.
 * @property {string} [notice]
 * @property {string} [trap] The worker can do no more.
 */

/** Snapshots take at most this share of the time. While it only runs, they are this many milliseconds apart. */
const SNAPSHOT_SHARE = 0.1;
const SNAPSHOT_TIME = 500;

/** A timer takes at least this many milliseconds, so sooner work is called for by a message. */
const SHORTEST_TIMER = 2;

/** @param {Report} report */
function report(report) {
  const bytes = report.message ?? report.task;
  postMessage(report, { transfer: bytes ? [bytes.buffer] : [] });
}

/** @param {string | undefined} snapshot */
function serve(snapshot) {
  /** When the next snapshot is wanted, and when it can be afforded. */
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
    start: (request, task) => report({ request, task }),
    stop: (request) => report({ request }),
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
    // An edit is kept before it is shown.
    if (lastEdits !== engine.edits()) want(0);
    lastEdits = engine.edits();
    if (performance.now() >= Math.max(wanted, affordable)) keep();
    workAfter(Math.min(engine.work(), Math.max(wanted, affordable) - performance.now()));
  }
  port1.onmessage = work;

  if (snapshot) attempt(() => engine.restore(String(snapshot)), "the last state cannot be opened");
  return (/** @type {Uint8Array} */ message) => {
    engine.receive(message);
    workAfter(0);
  };
}

/** Messages wait here until the engine has started. @type {Uint8Array[]} */
const early = [];

self.onerror = (error) => report({ trap: String(error) });
self.onunhandledrejection = ({ reason }) => report({ trap: String(reason) });
self.onmessage = async ({ data: { module, snapshot, task } }) => {
  self.onmessage = ({ data }) => early.push(data);
  await start({ module_or_path: module });
  if (task) return report({ message: runTask(task) });
  const receive = serve(snapshot);
  early.forEach(receive);
  self.onmessage = ({ data }) => receive(data);
};
