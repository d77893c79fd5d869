// Carries messages to the viewer in a worker and back. In lifeplane.html it takes the place of page/connection.js.

import { byId, setText, show } from "../page/dom.js";
import { notify } from "../page/notices.js";
import { keep, recall } from "./storage.js";

/** @import { Listener } from "../page/messages.js" */
/** @import { Report } from "./worker.js" */

/** Whether a link to this page works for others. */
export const IS_PUBLIC = location.protocol !== "file:";

/** A trap within this many milliseconds of the last has come from going back to that one's state. */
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
    send: (/** @type {Uint8Array} */ message) => worker.postMessage(message),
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
  /** By request. @type {Map<number, ReturnType<typeof startWorker>>} */
  const tasks = new Map();
  /** @type {ReturnType<typeof startWorker>} */
  let viewer;
  let [traps, lastTrap] = [0, -Infinity];

  /** @param {number} request */
  function stopTask(request) {
    tasks.get(request)?.end();
    tasks.delete(request);
  }

  /**
   * @param {number} request
   * @param {Uint8Array} task
   */
  function startTask(request, task) {
    const worker = startWorker({ module, task }, ({ message, trap = "" }) => {
      stopTask(request);
      if (message) listener.received(message);
      else listener.failed(new Error(failure(trap)), request);
    });
    tasks.set(request, worker);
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
    // It comes back paused, and if the way to its generation has failed too, at the latest edit.
    snapshot = snapshot?.replace(traps > 1 ? /&(run|gen=\d+)/g : /&run/, "");
    start();
  }

  function start() {
    viewer = startWorker({ module, snapshot }, (report) => {
      if (report.message) listener.received(report.message);
      else if (report.request && report.task) startTask(report.request, report.task);
      else if (report.request) stopTask(report.request);
      else if (report.notice) notify(new Error(report.notice));
      else if (report.trap) recover(report.trap);
      else if (report.snapshot) {
        snapshot = report.snapshot;
        keep(snapshot);
      }
    });
    listener.opened(viewer.send);
  }
  start();
}

/** @param {string} text */
function giveUp(text) {
  setText("connection-text", text);
  show("use-here", false);
  show("connection", true);
}

/** @param {Listener} listener */
export function connect(listener) {
  Promise.all([compile(), recall()]).then(
    ([module, snapshot]) => serve(listener, module, snapshot),
    (error) => giveUp(`This page needs a browser with WebAssembly and its SIMD. ${error}`),
  );
}
