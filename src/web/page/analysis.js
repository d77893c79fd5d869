// The verdict on the pattern or the selection.

import { byId, make, setText, show } from "./dom.js";
import { worded } from "./notices.js";
import { display } from "./panels.js";
import { ask, redraw, watch } from "./viewer.js";

/** @import { Line } from "./messages.js" */

const FIRST_LIMIT = 6;

/** The analysis gives up after ten to the power of this many generations. */
let limit = FIRST_LIMIT;
/** The count of edits that the verdict is for. @type {number | undefined} */
let edits;
let controller = new AbortController();

/** @type {(label: string, value: string, small: string | null) => HTMLElement} */
const row = (label, value, small) =>
  make("tr", {}, make("td", {}, label), make("td", {}, value, make("small", {}, small ?? "")));

/** @param {Exclude<Line, {text: string}>} line */
function rowOf(line) {
  if ("label" in line) return row(line.label, line.value, line.note);
  if ("more" in line) return row("", line.more, null);
  const details = [line.name && line.apgcode, line.course].filter(Boolean);
  return row(line.number, line.name ?? line.apgcode, details.join(" · "));
}

/**
 * @param {Line[]} lines
 * @returns {HTMLElement[]}
 */
function layOut(lines) {
  /** @type {HTMLElement[]} */
  const parts = [];
  for (const line of lines) {
    if ("text" in line) {
      parts.push(make("p", { className: parts.length ? "" : "lead" }, line.text));
      if (line.note) parts.push(make("p", { className: "hint" }, line.note));
    } else {
      if (!(parts.at(-1) instanceof HTMLTableElement)) parts.push(make("table", {}));
      parts.at(-1)?.append(rowOf(line));
    }
  }
  return parts;
}

export async function analyze(power = FIRST_LIMIT) {
  controller.abort();
  [controller, limit] = [new AbortController(), power];
  const [{ signal }, verdict] = [controller, byId("verdict")];
  setText("analysis-subject", "");
  edits = undefined;
  verdict.replaceChildren(make("p", { className: "lead" }, "Working…"));
  show("stop-analysis", true);
  show("look-further", false);
  display("analysis");
  try {
    const { value } = await ask({ do: "analyze", generations: `1e${power}` }, { signal });
    const what = value.isSelection ? "The selection" : "The whole pattern";
    const counting = value.generation === "0" ? "" : " The verdict counts its generations from there.";
    setText("analysis-subject", `${what}, as it was in generation ${value.generation}.${counting}`);
    edits = value.edits;
    redraw();
    verdict.replaceChildren(...layOut(value.lines));
    show("look-further", value.canLookFurther);
  } catch (error) {
    if (signal !== controller.signal) return;
    verdict.replaceChildren(make("p", {}, ...worded(signal.aborted ? "Cancelled." : error)));
  }
  show("stop-analysis", false);
}

export function start() {
  watch((status) => show("analysis-is-old", edits !== undefined && status.edits !== edits));
  byId("stop-analysis").addEventListener("click", () => controller.abort());
  byId("look-further").addEventListener("click", () => analyze(limit + 1));
}
