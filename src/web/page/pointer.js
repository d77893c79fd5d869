// The mouse, a pen and fingers on the plane.

import { IS_EMBEDDED } from "./address.js";
import { canvas, contains, marks, moved } from "./canvas.js";
import { pointAt } from "./naming.js";
import { glide, pan, zoom } from "./view.js";
import { frame, hasPreview, redraw, tell } from "./viewer.js";

/** @import { Pixel } from "./messages.js" */
/** @typedef {"hand" | "draw" | "erase" | "select"} Tool */
/** @typedef {{move: (from: Pixel, to: Pixel) => void, end?: () => void, isStroke?: boolean}} Drag */

/** A pointer that moves less than this many pixels has clicked. */
const CLICK_DISTANCE = 5;

/**
 * In milliseconds. A touch waits PINCH_TIME for a second finger before it drags. A second finger within SLOW_PINCH_TIME
 * still makes a pinch, and takes back the stroke that the first has drawn.
 */
const PINCH_TIME = 90;
const SLOW_PINCH_TIME = 1000;

/** In milliseconds: the longest gap in a double click, and how long the mouse must stay still to count as resting. */
const DOUBLE_CLICK_TIME = 500;
const RESTING_TIME = 250;

/** The zoom per pixel of scrolling with a mouse wheel. */
const WHEEL_ZOOM = 1 / 320;
/** The zoom per pixel of a pinch on a touchpad. */
const TOUCHPAD_ZOOM = 1 / 80;
const PIXELS_PER_LINE = 33;

/** @type {Tool} */
export let tool = "hand";

/** Where the mouse is, while it is above the plane. @type {Pixel | undefined} */
export let hover;

/** Whether a preview goes with the mouse, with no button held. */
let isCarrying = false;

/** Where the mouse last rested with the preview, and when it last moved. @type {Pixel | undefined} */
let restedAt;
let movedAt = 0;

/**
 * Whether the wheel zooms. In an embedded viewer it scrolls the surrounding page instead, except from a click on the
 * plane until the mouse leaves the plane.
 */
let takesWheel = !IS_EMBEDDED;

/** The last press anywhere on the page, unless it drew. @type {PointerEvent | undefined} */
let otherPress;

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

/**
 * @param {boolean} isOn
 * @param {Pixel} [from] Where the preview is, if not in the middle.
 */
export function carry(isOn, from) {
  [isCarrying, restedAt] = [isOn, from];
}

/** @param {Pixel | undefined} at */
function isOnSelection(at) {
  const selection = frame?.status.selection;
  return tool === "select" && at && selection && contains(moved(selection.area), at);
}

function showCursor() {
  canvas.dataset.cursor = hasPreview() || isOnSelection(hover) ? "move" : tool;
}

/** Panning stops the view from following the pattern, so while it follows, a slipped click or a pinch must not pan. */
function isMeantToPan() {
  return !frame?.status.following || (press !== null && !press.isClick);
}

/** @type {Drag} */
const PANNING = { move: (from, to) => isMeantToPan() && pan([from[0] - to[0], from[1] - to[1]]) };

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
    // A finger hides the cells that it drags, so its preview stays up until the user presses the button for that.
    const waits = !isMouse && hasPreview();
    tell({ do: isCarrying && isMouse && hasPreview() ? "dragTo" : "grab", at });
    const end = () => (waits ? press?.isClick && tell({ do: "centreOn", at }) : tell({ do: "putDown" }));
    return { move: sending("dragTo"), end };
  }
  if (tool === "select" || event.shiftKey) {
    tell({ do: "select", at });
    return { move: sending("selectTo"), end: () => press?.isClick && tell({ do: "cancel" }) };
  }
  if (tool === "hand") return { ...PANNING, end: () => press?.isClick && pointAt(at) };
  if (isSecondClick(event)) return { move: () => {} };
  // Pause first, so that the stroke lands on the cells that are shown and does not wait for a step.
  tell({ do: "pause" });
  tell({ do: "draw", at, alive: tool === "erase" ? false : undefined });
  return { move: sending("drawTo"), isStroke: true };
}

/**
 * Whether this is the second half of a double click, which must not draw. The first click may have put a preview down,
 * or hit a button that has since disappeared.
 * @param {PointerEvent} event
 */
function isSecondClick(event) {
  if (!otherPress || event.timeStamp - otherPress.timeStamp > DOUBLE_CLICK_TIME) return false;
  return distance(pixelOf(event), pixelOf(otherPress)) < (event.pointerType === "touch" ? 4 : 1) * CLICK_DISTANCE;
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
  takesWheel = true;
  pointers.set(event.pointerId, at);
  marks.hasCursor = false;
  pointAt();
  if (press?.drag?.isStroke && event.timeStamp - press.event.timeStamp < SLOW_PINCH_TIME)
    tell({ do: "takeBackStroke" });
  press = pointers.size === 1 ? { at, event, isClick: true } : null;
  if (event.pointerType !== "touch") drag();
}

/** @param {PointerEvent} event */
function move(event) {
  const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
  if (hover && event.timeStamp - movedAt > RESTING_TIME) restedAt = hover;
  [hover, movedAt] = [event.pointerType === "touch" ? undefined : to, event.timeStamp];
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
    if (isMeantToPan()) pan([(from[0] - to[0]) / 2, (from[1] - to[1]) / 2]);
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
  otherPress = press?.drag?.isStroke ? undefined : press?.event;
  pointers.delete(event.pointerId);
  press = null;
}

/** @param {WheelEvent} event */
function wheel(event) {
  if (!takesWheel && !event.ctrlKey) return;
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
    [hover, takesWheel] = [undefined, !IS_EMBEDDED];
    // The mouse is only on its way to a button, so put the preview back where the mouse last rested.
    if (isCarrying && hasPreview() && event.pointerType === "mouse") tell({ do: "dragTo", at: restedAt });
    if (event.pointerType !== "touch") pointAt();
  });
  canvas.addEventListener("wheel", wheel, { passive: false });
  // The right and middle buttons pan. By default they would open a menu or, on Linux, paste.
  for (const kind of ["contextmenu", "auxclick"]) canvas.addEventListener(kind, (event) => event.preventDefault());
  canvas.addEventListener("mouseup", (event) => event.button === 1 && event.preventDefault());
  addEventListener("pointerdown", (event) => {
    if (event.target !== canvas) otherPress = event;
  });
  showCursor();
}
