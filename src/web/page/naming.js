// The label of the object that the pointer rests on.

import { canvas, marks } from "./canvas.js";
import { byId } from "./dom.js";
import { ask, frame, redraw } from "./viewer.js";

/** @import { Area, Pixel } from "./messages.js" */

/**
 * In milliseconds: how long the pointer must rest before a name is asked for, and how often to ask again as the cells
 * move.
 */
const RESTING_TIME = 120;
const REPEAT_TIME = 400;
const GAP = 8;

let timer = 0;

/** @param {{area: Area, text: string} | null} object */
function label(object) {
  const element = byId("object-name");
  if (element.hidden && !object) return;
  // Draw no outline while the pattern runs, since it would lag behind a ship.
  [element.hidden, marks.object] = [!object, frame?.status.running ? null : (object?.area ?? null)];
  redraw();
  if (!object) return;
  element.textContent = object.text;
  const { x, y, width, height } = object.area;
  const [across, down] = [element.offsetWidth, element.offsetHeight];
  const top = y - down - GAP < GAP ? y + height + GAP : y - down - GAP;
  element.style.left = `${Math.max(GAP, Math.min(x + (width - across) / 2, canvas.clientWidth - across - GAP))}px`;
  element.style.top = `${Math.min(top, canvas.clientHeight - down - GAP)}px`;
}

/**
 * @param {Pixel} at
 * @param {number} delay
 */
function askAfter(at, delay) {
  const own = self.setTimeout(async () => {
    const { value } = await ask({ do: "name", at }).catch(() => ({ value: null }));
    if (timer !== own) return;
    label(value);
    askAfter(at, REPEAT_TIME);
  }, delay);
  timer = own;
}

/** @param {Pixel} [at] If omitted, the label is hidden. */
export function pointAt(at) {
  clearTimeout(timer);
  timer = 0;
  if (at) askAfter(at, RESTING_TIME);
  else label(null);
}
