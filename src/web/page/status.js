// The figures, the graph and the state of the buttons around the plane.

import { all, byId, setText, show } from "./dom.js";
import { setIcon } from "./icons.js";
import { notify } from "./notices.js";
import { tool } from "./pointer.js";
import { ask, pending, watch } from "./viewer.js";

/** @import { Status } from "./messages.js" */

/** The small graph has room for numbers of this many characters. */
const LONGEST_RANGE = 9;

/** The count of edits at which the notes were read. */
let notesOf = -1;

/** @param {Status["curve"]} curve */
function drawGraph(curve) {
  const populations = curve.map(([, population]) => population);
  const [low, high] = [Math.min(...populations), Math.max(...populations)];
  const span = -curve[0][0];
  const height = (/** @type {number} */ population) => (high > low ? (population - low) / (high - low) : 0.5);
  const point = (/** @type {number} */ x, /** @type {number} */ population) => `${x},${85 - 80 * height(population)}`;
  const line = span ? curve.map(([at, it]) => point(100 + (100 * at) / span, it)) : [point(0, low), point(100, low)];
  byId("graph-line", SVGElement).setAttribute("points", line.join(" "));
  byId("graph-area", SVGElement).setAttribute("points", `0,100 ${line.join(" ")} 100,100`);
  const [least, most, generations] = [low, high, span + 1].map((it) => it.toLocaleString("en"));
  setText("graph-high", most);
  setText("graph-low", least);
  show("graph-range", most.length <= LONGEST_RANGE);
  // After a leap, nothing is known of the generations that were skipped.
  const which = curve.length > span ? "" : ` ${curve.length} of`;
  setText("graph-title", `Population in${which} the last ${generations} generations: ${least} to ${most}`);
}

/** @param {number} scale */
function scaleInWords(scale) {
  if (scale >= 1) return `${Math.round(scale)} px a cell`;
  const cells =
    scale > 1e-4
      ? (1 / scale).toLocaleString("en", { maximumSignificantDigits: 3 })
      : `2^${Math.round(-Math.log2(scale))}`;
  return `1 : ${cells}`;
}

/**
 * Shows a count, rounded if it is long. The tooltip and the Go to panel then give every digit.
 * @param {string} id
 * @param {string} count
 */
function setCount(id, count) {
  const isLong = count.length > (innerWidth > 1100 ? 19 : 15);
  setText(
    id,
    isLong
      ? Number(count.replaceAll(",", ""))
          .toExponential(4)
          .replace(/\.?0*e\+/, "e")
      : count,
  );
  byId(id).title = isLong ? count : "";
}

/** @param {Status} status */
function showFigures({ generation, population, target, running, scale, centre, rule, ruleName, curve }) {
  setText("generation-label", target && !running ? `Going to ${target}` : "Generation");
  setCount("generation", generation);
  setCount("population", population);
  setText("present", `This is generation ${generation}, with a population of ${population}.`);
  for (const id of ["scale", "small-scale"]) setText(id, scaleInWords(scale));
  setText("centre", `x ${centre.x}, y ${centre.y}`);
  setText("rule-button", ruleName);
  byId("rule-button").title = `Change the rule, which is ${rule}`;
  drawGraph(curve);
}

/** @param {Status} status */
function showButtons(status) {
  const pressed = {
    follow: status.following,
    trails: status.trails,
    hand: false,
    draw: false,
    erase: false,
    select: false,
  };
  for (const [action, isOn] of Object.entries({ ...pressed, [tool]: true })) {
    for (const button of all(`[data-action=${action}]`)) button.ariaPressed = String(isOn);
  }
  const { canUndo: undo, canRedo: redo, canGoBack } = status;
  for (const [action, isPossible] of Object.entries({ undo, redo, back: canGoBack, reset: canGoBack })) {
    for (const button of all(`[data-action=${action}]`)) button.toggleAttribute("disabled", !isPossible);
  }
  const [run, [label, icon]] = [byId("run"), status.running || status.target ? ["Pause", "pause"] : ["Run", "play"]];
  if (run.ariaLabel !== label) {
    [run.ariaLabel, run.title] = [label, `${label} (Enter)`];
    setIcon(run, icon);
  }
}

/** @param {Status} status */
function showSelection({ selection, preview, arrayPasted }) {
  const marked = preview ?? selection;
  show("selection-bar", marked);
  setText("selection-size", `${marked?.columns} × ${marked?.rows}`);
  show("for-selection", !preview);
  show("put-down", preview);
  show("as-board", arrayPasted);
}

/** @param {Status} status */
function showWaiting({ task, waiting, target }) {
  show("waiting", task || (waiting && target));
  const edits = waiting > 1 ? `${waiting} commands wait` : "A command waits";
  setText("waiting-text", task ? `${task[0].toUpperCase()}${task.slice(1)}…` : `${edits} for generation ${target}.`);
  setText("stop-waiting", task ? "Cancel" : "Stop the step");
}

/** @param {Status} status */
function showBeacon({ bearing }) {
  show("beacon", bearing !== null);
  byId("beacon").style.setProperty("--bearing", `${bearing ?? 0}deg`);
}

/** @param {Status} status */
function showName({ name }) {
  const title = name ? `${name} · lifeplane` : "lifeplane";
  if (document.title !== title) document.title = title;
  for (const id of ["title", "notes-name"]) setText(id, name ?? "Untitled");
}

async function showNotes() {
  /** @type {import("./messages.js").Reply<{author: string | null, comments: string[]}>} */
  const { value } = await ask({ do: "notes" });
  setText("notes-author", value.author ?? "");
  setText("notes-comments", value.comments.join("\n") || "It has no comments.");
}

export function start() {
  watch((status) => {
    showFigures(status);
    showButtons(status);
    showSelection(status);
    showWaiting(status);
    showBeacon(status);
    showName(status);
    document
      .querySelector("header")
      ?.classList.toggle("waiting", pending().length + status.waiting > 0 || Boolean(status.task));
    if (notesOf !== status.edits) showNotes().catch(notify);
    notesOf = status.edits;
  });
}
