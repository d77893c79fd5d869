// The builder's panel: the marks of LifeHistory, finding and replacing, and going back.

import { canvas } from "./canvas.js";
import { byId, make, setText, show } from "./dom.js";
import { paste } from "./files.js";
import { onSubmit } from "./notices.js";
import { current, returnToPlane } from "./panels.js";
import { choose } from "./pointer.js";
import { command, pending, tell, watch } from "./viewer.js";

/** @import { Status } from "./messages.js" */

const typed = (/** @type {string} */ id) => byId(id, HTMLTextAreaElement).value;

/** What the list of matches shows. */
let listed = "";

/** @param {Status["matches"]} matches */
function listMatches(matches) {
  show("matches", matches);
  const places = matches?.first ?? [];
  const noun = matches?.count === "1" ? "match" : "matches";
  setText("match-count", `${matches?.count} ${noun}${places.length ? ". Click one to go there." : "."}`);
  if (listed === JSON.stringify(places)) return;
  listed = JSON.stringify(places);
  const buttons = places.map(({ placement, x, y }) =>
    make("button", { type: "button", onclick: () => tell({ do: "lookAt", x, y }) }, placement),
  );
  byId("match-list").replaceChildren(...buttons);
}

/** @param {Status} status */
function update({ history, pencil, matches, selection }) {
  if (current !== "build") return;
  listMatches(matches);
  setText("rewind", selection ? "Move the selection back" : "Move everything back");
  if (pending().length) return;
  byId("history", HTMLInputElement).checked = history;
  byId(`pencil-${pencil}`, HTMLInputElement).checked = true;
}

export function start() {
  watch(update);
  byId("history").addEventListener("change", () => {
    tell({ do: "keepHistory", isOn: byId("history", HTMLInputElement).checked });
  });
  byId("pencils").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    tell({ do: "pencil", state: Number(target.value) });
    choose("draw");
  });
  // After a mouse click, give the keyboard focus back to the plane.
  byId("marks").addEventListener("pointerup", () => setTimeout(() => canvas.focus()));
  onSubmit("find-form", () => command({ do: "find", needle: typed("needle") }));
  onSubmit("replace-form", () => command({ do: "replace", needle: typed("needle"), with: typed("replacement") }));
  onSubmit("rewind-form", () => command({ do: "rewind", generations: byId("rewind-by", HTMLInputElement).value }));
  onSubmit("reverse-form", () => command({ do: "reverse", generations: byId("reverse-by", HTMLInputElement).value }));
  onSubmit("words-form", async () => {
    const words = byId("words", HTMLInputElement);
    await paste(`text:${words.value || words.placeholder}`);
    returnToPlane();
  });
}
