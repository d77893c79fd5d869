// The page's end of the engine's viewer: requests go out, and replies and frames come in.

import { connect } from "./connection.js";
import { decode, encode } from "./encoding.js";
import { notify } from "./notices.js";

/** @import { Frame, Reply, Request, Status } from "./messages.js" */

/** Tells the engine that a new connection is still this page. */
const id = String(Math.random());

/**
 * The requests that have had no reply, by number. They are sent again after a lost connection.
 * @type {Map<number, {message: Uint8Array<ArrayBuffer>, resolve: (reply: Reply<any>) => void, reject: (error: Error) => void}>}
 */
const unanswered = new Map();

/** @type {{number: number, request: Request}[]} */
let unseen = [];

/** @type {((message: Uint8Array<ArrayBuffer>) => void) | null} */
let send = null;
let lastNumber = 0;

/** @type {Frame | null} */
export let frame = null;

/** @type {((status: Status) => void)[]} */
const watchers = [];

/** The frames that have come since the last was drawn. */
let undrawn = 0;
let isDrawDue = false;

/**
 * @template T
 * @param {Request} request
 * @param {{bytes?: Uint8Array, signal?: AbortSignal}} [options] The signal stops an analysis or an export.
 * @returns {Promise<Reply<T>>}
 */
export function ask(request, { bytes, signal } = {}) {
  const number = ++lastNumber;
  const message = encode({ ...request, number }, bytes);
  return new Promise((resolve, reject) => {
    unanswered.set(number, { message, resolve, reject });
    send?.(message);
    signal?.addEventListener("abort", () => {
      if (unanswered.delete(number)) send?.(encode({ do: "stop", request: number }));
      reject(signal.reason);
    });
  });
}

/**
 * A request that changes what is on the screen. It is answered when its turn has come.
 * @template T
 * @param {Request} request
 * @param {Uint8Array} [bytes]
 * @returns {Promise<Reply<T>>}
 */
export function command(request, bytes) {
  /** @type {Promise<Reply<T>>} */
  const reply = ask(request, { bytes });
  unseen.push({ number: lastNumber, request });
  redraw();
  return reply;
}

/**
 * Sends a command, and tells the user if it fails.
 * @param {Request} request
 * @param {Uint8Array} [bytes]
 */
export function tell(request, bytes) {
  command(request, bytes).catch(notify);
}

/** The commands that the frame does not show yet, oldest first. */
export function pending() {
  return unseen.map(({ request }) => request);
}

/** Whether there are cells to put down once the pending commands are done. */
export function hasPreview() {
  const last = pending().findLast((request) =>
    ["paste", "grab", "putDown", "cancel", "undo", "cut"].includes(request.do),
  );
  return last ? ["paste", "grab"].includes(last.do) : Boolean(frame?.status.preview);
}

/** @param {(status: Status) => void} watcher Is called whenever the page is drawn. */
export function watch(watcher) {
  watchers.push(watcher);
}

export function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    for (; undrawn > 0; undrawn--) send?.(encode({ do: "drawn" }));
    if (frame) for (const watcher of watchers) watcher(frame.status);
  });
}

/** @param {Uint8Array<ArrayBuffer>} message */
function received(message) {
  const { line, bytes } = decode(message);
  if (line.frame) {
    frame = { status: line.frame, bytes };
    unseen = unseen.filter(({ number }) => number > line.frame.seen);
    undrawn++;
    redraw();
  } else if (line.notice) {
    notify(line.notice);
  } else {
    const request = unanswered.get(line.reply);
    unanswered.delete(line.reply);
    if (line.error) request?.reject(new Error(line.error));
    else request?.resolve({ value: line.value, bytes });
  }
}

export function start() {
  connect({
    opened(sender) {
      [send, undrawn] = [sender, 0];
      send(encode({ do: "hello", id }));
      for (const { message } of unanswered.values()) send(message);
    },
    received,
    closed() {
      send = null;
    },
    failed(error) {
      for (const { reject } of unanswered.values()) reject(error);
      unanswered.clear();
      unseen = [];
    },
  });
  addEventListener("beforeunload", (event) => {
    const hasStrokes = unseen.some(({ request }) => ["draw", "putDown"].includes(request.do));
    if ((!send && hasStrokes) || frame?.status.storage.fault) event.preventDefault();
  });
}
