// The panel of a board: its edges, where its border matters, and the fates of its cells.

import { canvas } from "./canvas.js";
import { all, byId, setText, show } from "./dom.js";
import { open } from "./files.js";
import { onSubmit } from "./notices.js";
import { current, display, isNarrow } from "./panels.js";
import { frame, pending, tell, watch } from "./viewer.js";

/** @import { Status } from "./messages.js" */

const EDGES = {
  dead: "Cells outside are always dead, as in the interview problem.",
  wrap: "What leaves on one side comes in on the other, as on a torus.",
  infinite: "The board is a window on the endless plane.",
  other: "The rule says how the edges are joined.",
};

let hadBoard = false;

/** @type {(count: string | undefined, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === "1" ? "" : "s"}`;

/** @param {Status} status */
function aboutBorder({ border, edges }) {
  const subject = edges === "infinite" ? "A dead border" : "The border";
  switch (border?.kind) {
    case "matters":
      return `${subject} ${edges === "infinite" ? "would first matter" : "first matters"} in generation ${border.generation}.${border.cells.length ? " Rings mark the cells that it changes then." : ""}`;
    case "never":
      return `${subject} never matters here: the cells run as on the endless plane.`;
    default:
      return `${subject} makes no difference up to generation ${border?.generation}, at least.`;
  }
}

/** @param {Status} status */
function update(status) {
  const { board, edges, border } = status;
  if (edges && !hadBoard && current !== "board" && !isNarrow()) display("board");
  show("to-board", edges && current !== "board");
  hadBoard = Boolean(edges);
  if (current !== "board") return;
  show("with-board", board);
  show("without-board", !board);
  setText("board-size", `${counted(board?.rows, "row")} × ${counted(board?.columns, "column")}`);
  setText("edges-text", EDGES[edges ?? "other"]);
  show("border", border);
  setText("border-text", aboutBorder(status));
  show("go-to-border", border?.kind === "matters" && border.generation !== status.generation);
  show("other-rule", !status.isLife);
  show("fates-hint", status.fates && !status.preview && !status.fateCount);
  if (pending().length) return;
  byId("fates", HTMLInputElement).checked = status.fates;
  for (const choice of /** @type {HTMLInputElement[]} */ (all("#edges input"))) choice.checked = choice.value === edges;
}

export function start() {
  watch(update);
  byId("edges").addEventListener("change", ({ target }) => {
    tell({ do: "setEdges", edges: /** @type {HTMLInputElement} */ (target).value });
  });
  byId("fates").addEventListener("change", () => tell({ do: "fates" }));
  // After a mouse click, give the keyboard focus back to the plane.
  byId("board-panel").addEventListener("pointerup", ({ target }) => {
    if (target instanceof Element && target.closest("label")) setTimeout(() => canvas.focus());
  });
  byId("go-to-border").addEventListener("click", () => {
    tell({ do: "goTo", generation: frame?.status.border?.generation });
    canvas.focus();
  });
  onSubmit("array-form", async () => {
    await open(byId("array", HTMLTextAreaElement).value);
    byId("board-panel").scrollTop = 0;
    canvas.focus();
  });
}
