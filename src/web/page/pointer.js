// The mouse, a pen and fingers on the plane.

import { IS_EMBEDDED } from "./address.js";
import { canvas, contains, marks, moved } from "./canvas.js";
import { pointAt } from "./naming.js";
import { glide, pan, zoom } from "./view.js";
import { frame, hasPreview, redraw, tell } from "./viewer.js";

/** @import { Pixel } from "./messages.js" */
/** @typedef {"hand" | "draw" | "erase" | "select"} Tool */
/** @typedef {{move: (from: Pixel, to: Pixel) => void, end?: () => void}} Drag */

/** A pointer that moves less than this many pixels has clicked. */
const CLICK_DISTANCE = 5;

/** A finger waits this many milliseconds for a second one, so that a pinch draws nothing. */
const PINCH_TIME = 90;

/** The zoom for each pixel that the wheel scrolls, and for each of a pinch on a touchpad. */
const WHEEL_ZOOM = 1 / 320;
const TOUCHPAD_ZOOM = 1 / 80;
const PIXELS_PER_LINE = 33;

/** @type {Tool} */
export let tool = "hand";

/** Where the mouse is, while it is above the plane. @type {Pixel | undefined} */
export let hover;

/** Whether a preview goes with the mouse, with no button held. */
let isCarrying = false;

/** @type {Map<number, Pixel>} */
const pointers = new Map();

/** The press that is under way. Its drag begins once it is known to be no pinch. */
/** @type {{at: Pixel, event: PointerEvent, isClick: boolean, drag?: Drag} | null} */
let press = null;

/** @param {Tool} chosen */
export function choose(chosen) {
  tool = chosen;
  showCursor();
  redraw();
}

/** @param {boolean} isOn */
export function carry(isOn) {
  isCarrying = isOn;
}

/** @param {Pixel | undefined} at */
function isOnSelection(at) {
  const selection = frame?.status.selection;
  return tool === "select" && at && selection && contains(moved(selection.area), at);
}

function showCursor() {
  canvas.dataset.cursor = hasPreview() || isOnSelection(hover) ? "move" : tool;
}

/** @type {Drag} */
const PANNING = { move: (from, to) => pan([from[0] - to[0], from[1] - to[1]]) };

/**
 * @param {string} command
 * @returns {Drag["move"]}
 */
const sending = (command) => (_, at) => tell({ do: command, at });

/**
 * @param {Pixel} at
 * @param {PointerEvent} event
 * @returns {Drag}
 */
function beginDrag(at, event) {
  const isMouse = event.pointerType === "mouse";
  if (event.button !== 0 || IS_EMBEDDED) return PANNING;
  if (hasPreview() || (isOnSelection(at) && !event.shiftKey)) {
    // A finger hides what it places, so its paste waits for the button.
    const waits = !isMouse && hasPreview();
    tell({ do: isCarrying && isMouse && hasPreview() ? "dragTo" : "grab", at });
    return { move: sending("dragTo"), end: () => waits || tell({ do: "putDown" }) };
  }
  if (tool === "select" || event.shiftKey) {
    tell({ do: "select", at });
    return { move: sending("selectTo"), end: () => press?.isClick && tell({ do: "cancel" }) };
  }
  if (tool === "hand") return { ...PANNING, end: () => press?.isClick && pointAt(at) };
  // A stroke is for the cells that are shown, and does not wait for a step.
  tell({ do: "pause" });
  tell({ do: "draw", at, alive: tool === "erase" ? false : undefined });
  return { move: sending("drawTo") };
}

/** The drag of the present press, begun if need be. */
function drag() {
  if (press) press.drag ??= beginDrag(press.at, press.event);
  return press?.drag;
}

/**
 * @param {MouseEvent} event
 * @returns {Pixel}
 */
function pixelOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @type {(a: Pixel, b: Pixel) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {PointerEvent} event */
function down(event) {
  const at = pixelOf(event);
  canvas.setPointerCapture(event.pointerId);
  canvas.focus();
  pointers.set(event.pointerId, at);
  marks.hasCursor = false;
  pointAt();
  press = pointers.size === 1 ? { at, event, isClick: true } : null;
  if (event.pointerType !== "touch") drag();
}

/** @param {PointerEvent} event */
function move(event) {
  const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
  hover = event.pointerType === "touch" ? undefined : to;
  showCursor();
  if (!from) {
    if (isCarrying && hasPreview()) tell({ do: "dragTo", at: to });
    else pointAt(to);
    return;
  }
  const [other] = [...pointers].filter(([id]) => id !== event.pointerId).map(([, at]) => at);
  if (press && !press.drag && event.timeStamp - press.event.timeStamp < PINCH_TIME && tool !== "hand") {
    press.isClick &&= distance(press.at, to) < CLICK_DISTANCE;
    return;
  }
  pointers.set(event.pointerId, to);
  if (press) {
    press.isClick &&= distance(press.at, to) < CLICK_DISTANCE;
    drag()?.move(from, to);
  } else if (other) {
    pan([(from[0] - to[0]) / 2, (from[1] - to[1]) / 2]);
    zoom((distance(to, other) || 1) / (distance(from, other) || 1), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
  } else {
    PANNING.move(from, to);
  }
}

/** @param {PointerEvent} event */
function up(event) {
  const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
  if (from && event.type === "pointerup") {
    if (distance(from, to) > 0) drag()?.move(from, to);
    drag()?.end?.();
  }
  pointers.delete(event.pointerId);
  press = null;
}

/** @param {WheelEvent} event */
function wheel(event) {
  // Until it is clicked, an embedded viewer lets the page around it scroll.
  if (IS_EMBEDDED && !event.ctrlKey && !document.hasFocus()) return;
  event.preventDefault();
  pointAt();
  const [at, pixels] = [pixelOf(event), event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1)];
  const isNotch = Math.abs(pixels) >= PIXELS_PER_LINE;
  const factor = Math.exp(-pixels * (event.ctrlKey && !isNotch ? TOUCHPAD_ZOOM : WHEEL_ZOOM));
  if (isNotch) glide((share) => zoom(factor ** share, at));
  else zoom(factor, at);
}

export function start() {
  canvas.addEventListener("pointerdown", down);
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", up);
  canvas.addEventListener("pointercancel", up);
  canvas.addEventListener("pointerleave", (event) => {
    hover = undefined;
    if (event.pointerType !== "touch") pointAt();
  });
  canvas.addEventListener("wheel", wheel, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  showCursor();
}
