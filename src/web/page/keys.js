// The keyboard, and the list of keys in the help. They follow Golly and LifeViewer.

import { ACTIONS } from "./actions.js";
import { IS_EMBEDDED } from "./address.js";
import { canvas, marks, middle } from "./canvas.js";
import { all, byId, make } from "./dom.js";
import { takesText } from "./files.js";
import { pointAt } from "./naming.js";
import * as panels from "./panels.js";
import { carry } from "./pointer.js";
import { glide, pan, scale } from "./view.js";
import { frame, hasPreview, redraw, tell } from "./viewer.js";

/** @import { Action } from "./actions.js" */

/**
 * The rows under each heading of the help: a description, and each key's action. Keys whose action is null are handled
 * in `meaningOf`.
 * @type {Record<string, [string, Record<string, Action | null>][]>}
 */
const KEYS = {
  Time: [
    ["Run or pause", { Enter: "run" }],
    ["One generation on, back", { Space: "step", Backspace: "back" }],
    ["One leap on, back", { "Shift+Space": "leap", "Shift+Backspace": "leapBack" }],
    ["Faster, slower", { "+": "faster", "-": "slower" }],
    ["Back to the start or the latest edit", { R: "reset" }],
    ["Go to a generation or a place", { G: "goTo" }],
  ],
  View: [
    ["Pan", { Arrows: null }],
    ["Zoom out, in", { "[": "zoomOut", "]": "zoomIn" }],
    ["Fit the pattern", { F: "fit" }],
    ["Follow it, or the selected ship", { C: "follow" }],
    ["Trails", { L: "trails" }],
    ["Counts and fates", { N: "fates" }],
  ],
  Editing: [
    ["Pan, draw, erase, select", { H: "hand", D: "draw", E: "erase", S: "select" }],
    ["Undo, redo", { "Ctrl+Z": "undo", "Ctrl+Y": "redo" }],
    ["Copy, cut, paste", { "Ctrl+C": "copy", "Ctrl+X": "cut", "Ctrl+V": "paste" }],
    ["Select all", { "Ctrl+A": "selectAll" }],
    ["Turn left, right", { "<": "turnLeft", ">": "turnRight" }],
    ["Flip", { X: "flipX", Y: "flipY" }],
    ["Move with the arrows, until Enter", { M: "move" }],
    ["Clear, crop", { Delete: "clear", "Shift+Delete": "crop" }],
    ["Fill at random", { 5: "fill" }],
    ["Cancel, or close the panel", { Escape: "cancel" }],
  ],
  "Without a mouse": [
    ["Move the cursor, and name what is there", { "Shift+Arrows": null }],
    ["Toggle its cell", { T: null }],
    ["Begin or end a selection there", { V: null }],
  ],
  Panels: [
    ["Patterns, board, analyze, help", { P: "patterns", B: "board", A: "analyze", "?": "help" }],
    ["Your drawings", { W: "drawings" }],
    ["Marks, find and replace, timing", { K: "build" }],
    ["Open, save", { "Ctrl+O": "openFile", "Ctrl+S": "save" }],
  ],
};

/** @type {Record<string, Action | null>} */
const LISTED = Object.assign({}, ...Object.values(KEYS).flatMap((rows) => rows.map(([, keys]) => keys)));

/** @type {Record<string, Action | null>} */
const BINDINGS = { ...LISTED, "=": "faster", _: "slower", "Ctrl+Shift+Z": "redo" };

/** The keys of an embedded viewer, which has no panels and no edits. */
const LOOKING = [...KEYS.Time, ...KEYS.View].flatMap(([, keys]) => Object.keys(keys)).filter((key) => key !== "G");

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The share of the screen that an arrow pans by, and the dots that it moves a preview by with Shift. */
const PAN_SHARE = 1 / 8;
const LONG_NUDGE = 10;

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);

/** Whether moving the keyboard cursor extends a selection. */
let isSelecting = false;

/** The signs that share a key with a letter on some keyboards: without Shift, and with it. @type {Record<string, string>} */
const SIGNS = {
  BracketLeft: "[{",
  BracketRight: "]}",
  Comma: ",<",
  Period: ".>",
  Slash: "/?",
  Minus: "-_",
  Equal: "=+",
};

/**
 * Maps a letter of a non-Latin alphabet to the character on the same key of an English keyboard.
 * @param {KeyboardEvent} event
 */
function inLatin({ key, code, shiftKey }) {
  if (!/^[\p{L}\p{M}]+$/u.test(key) || /[a-z]/i.test(key)) return key;
  return code.match(/^Key(.)$/)?.[1] ?? SIGNS[code]?.[Number(shiftKey)] ?? key;
}

/**
 * The key's name as written in `KEYS`. For a sign such as "?", the name leaves out Shift, which the sign implies, and
 * AltGr, which some keyboards need to type it.
 * @param {KeyboardEvent} event
 */
function nameOf(event) {
  const [key, { ctrlKey, metaKey, altKey, shiftKey }] = [inLatin(event), event];
  const isSign = key.length === 1 && !/[a-z ]/i.test(key);
  const hasControl = (ctrlKey || metaKey) && !(altKey && isSign);
  const base = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // Alt with a digit switches the browser's tabs, so it must not count as the plain digit.
  const hasAlt = altKey && (!isSign || /\d/.test(key));
  return [hasControl && "Ctrl", hasAlt && "Alt", shiftKey && !isSign && "Shift", base].filter(Boolean).join("+");
}

function showCursor() {
  marks.hasCursor = true;
  pointAt(middle());
  redraw();
}

/**
 * @param {[number, number]} direction
 * @param {boolean} hasShift
 */
function arrow([right, down], hasShift) {
  if (hasPreview()) {
    carry(false);
    const dots = hasShift ? LONG_NUDGE : 1;
    tell({ do: "nudge", by: [right * dots, down * dots] });
  } else if (hasShift || isSelecting) {
    const pixels = Math.max(1, scale());
    pan([right * pixels, down * pixels]);
    if (isSelecting) tell({ do: "selectTo" });
    showCursor();
  } else {
    const pixels = PAN_SHARE * Math.min(canvas.clientWidth, canvas.clientHeight);
    pointAt();
    glide((share) => pan([right * pixels * share, down * pixels * share]));
  }
}

function cancel() {
  const isInPanel = byId("panel").contains(document.activeElement);
  const { selection, target } = frame?.status ?? {};
  isSelecting = false;
  panels.showMenu(false);
  if (frame?.status.task) ACTIONS.stopWaiting();
  else if (!isInPanel && (hasPreview() || selection)) ACTIONS.cancel();
  else if (panels.current) panels.close();
  else if (target || frame?.status.running) tell({ do: "pause" });
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | null | undefined} What the key does, unless it is the browser's.
 */
function meaningOf(event) {
  const [name, target] = [nameOf(event), /** @type {Element} */ (event.target)];
  if (IS_EMBEDDED && !ARROWS[name] && !LOOKING.includes(name)) return null;
  if (name === "Escape") return cancel;
  if (takesText(target) || target.matches("select")) return null;
  if (["Enter", "Space"].includes(name) && target.matches("button, input[type=checkbox]")) return null;
  // Leave Ctrl+V to the browser, since its paste event can read the clipboard without asking for permission.
  if (name === "Ctrl+V" || (name === "Ctrl+C" && getSelection()?.toString())) return null;
  if (name === "Enter" && hasPreview()) return ACTIONS.putDown;
  const direction = ARROWS[name.replace(/^Shift\+/, "")];
  if (direction) return target.closest("#panel, #pace") ? null : () => arrow(direction, event.shiftKey);
  if (name === "T" || name === "V" || (name === "Enter" && isSelecting)) {
    return () => {
      isSelecting = name === "V" && !isSelecting;
      if (name === "T" || isSelecting) tell({ do: name === "T" ? "draw" : "select" });
      showCursor();
    };
  }
  // Apple's key for deleting is the one that others call Backspace.
  const deletes = IS_APPLE && (hasPreview() || frame?.status.selection);
  const action = BINDINGS[deletes ? name.replace("Backspace", "Delete") : name];
  if (action) isSelecting = false;
  return action && ACTIONS[action];
}

/** @param {string} key */
function spelt(key) {
  return IS_APPLE ? key.replace("Ctrl+", "⌘") : key;
}

function listKeys() {
  for (const [heading, rows] of Object.entries(KEYS)) {
    const lines = rows.map(([text, keys]) => {
      const names = Object.keys(keys).flatMap((key) => [make("kbd", {}, spelt(key)), " "]);
      return make("tr", {}, make("td", {}, ...names), make("td", {}, text));
    });
    byId("key-list").append(make("h3", {}, heading), make("table", {}, ...lines));
  }
  for (const button of all("button[data-action], nav button, #view button")) {
    const key = Object.keys(LISTED).find((key) => LISTED[key] === (button.dataset.action ?? button.dataset.panel));
    button.title = (button.ariaLabel ?? button.textContent) + (key ? ` (${spelt(key)})` : "");
  }
}

export function start() {
  listKeys();
  addEventListener("keydown", (event) => {
    const act = meaningOf(event);
    if (!act) return;
    event.preventDefault();
    act();
  });
  // When Tab moves the focus to the canvas, show the cursor so that the focus is visible.
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && showCursor());
  canvas.addEventListener("blur", () => {
    marks.hasCursor = false;
    pointAt();
    redraw();
  });
}
