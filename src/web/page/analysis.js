// The verdict on the pattern or the selection.

import { byId, make, setText, show } from "./dom.js";
import { worded } from "./notices.js";
import { display } from "./panels.js";
import { ask, redraw, watch } from "./viewer.js";

const FIRST_LIMIT = 6;

/** The analysis gives up after ten to the power of this many generations. */
let limit = FIRST_LIMIT;
/** The count of edits that the verdict is for. @type {number | undefined} */
let edits;
let controller = new AbortController();

/**
 * The engine lines its tables up with spaces, as for a terminal.
 * @param {string} text
 * @returns {HTMLElement[]}
 */
function layOut(text) {
  /** @type {HTMLElement[]} */
  const parts = [];
  for (const line of text.split("\n")) {
    const [label = "", ...fields] = line.trim().split(/ {2,}/);
    const [value, ...more] = fields.filter((field) => field !== "-");
    if (value === undefined) {
      parts.push(make("p", { className: parts.length ? "" : "lead" }, label));
      continue;
    }
    if (!(parts.at(-1) instanceof HTMLTableElement)) parts.push(make("table", {}));
    const cells = [make("td", {}, label), make("td", {}, value, make("small", {}, more.join(" · ")))];
    parts.at(-1)?.append(make("tr", {}, ...cells));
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
    verdict.replaceChildren(...layOut(value.text));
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
