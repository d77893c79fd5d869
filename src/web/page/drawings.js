// The list of the user's drawings, and the lasting notice while they cannot be stored.

import { byId, make, setText, show } from "./dom.js";
import { notify, showError } from "./notices.js";
import { current, onOpen, returnToPlane } from "./panels.js";
import { picture } from "./picture.js";
import { ask, command, frame, watch } from "./viewer.js";

/** @typedef {{key: string, name: string | null, time: number, about: string, picture: string[]}} Header */

const list = byId("drawing-list");

/** The store's change count and the open drawing's key in the last frame. The list is read again when they change. */
let listed = "";

/** @param {string} key */
async function recordOf(key) {
  return (await ask({ do: "readDrawing", key })).bytes;
}

/**
 * Reads the list again whether `act` succeeds or fails, since another tab may have changed the drawings.
 * @param {Promise<unknown>} act
 */
function attempt(act) {
  return act.catch(notify).then(refresh);
}

/** @param {Header} drawing */
function item({ key, name, time, about, picture: rows }) {
  const title = name ?? "Untitled";
  /** @type {(label: string, onclick: () => unknown) => HTMLButtonElement} */
  const button = (label, onclick) => make("button", { type: "button", ariaLabel: `${label} ${title}`, onclick }, label);
  const row = make("form", { className: "row" });
  /** @type {(question: HTMLElement, answer: string, act: () => Promise<unknown>) => void} */
  const inquire = (question, answer, act) => {
    const yes = make("button", { type: "submit", className: "primary" }, answer);
    row.replaceChildren(question, yes, make("button", { type: "button", onclick: refresh }, "Cancel"));
    row.onsubmit = (event) => {
      event.preventDefault();
      attempt(act());
    };
  };
  const open = button("Open", () => {
    returnToPlane();
    attempt(recordOf(key).then((record) => command({ do: "openDrawing" }, record)));
  });
  const rename = button("Rename", () => {
    const field = make("input", { value: name ?? "", ariaLabel: "The new name", maxLength: 200 });
    inquire(field, "Rename", async () => command({ do: "renameDrawing", name: field.value }, await recordOf(key)));
    field.focus();
    field.select();
  });
  const remove = button("Delete", () => {
    inquire(make("p", { className: "question" }, "This cannot be undone."), "Delete", () =>
      command({ do: "deleteDrawing", key }),
    );
  });
  row.append(open, rename, remove);
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const ariaCurrent = String(key === frame?.status.storage.key);
  const words = make("p", { className: "hint" }, about, make("br", {}), when);
  return make("li", { ariaCurrent }, picture(rows), make("b", {}, title), words, row);
}

async function refresh() {
  const panel = byId("drawings-panel");
  try {
    const lines = new TextDecoder().decode((await ask({ do: "listDrawings" })).bytes).split("\n");
    /** @type {Header[]} */
    const drawings = lines.filter(Boolean).map((line) => JSON.parse(line));
    list.replaceChildren(...drawings.sort((a, b) => b.time - a.time).map(item));
    show("no-drawings", !drawings.length);
    showError(panel);
  } catch (error) {
    showError(panel, error);
  }
}

/** Refreshes the list, unless the user is in the middle of renaming or deleting a drawing. */
function refreshIfFree() {
  if (current === "drawings" && !list.querySelector("[type=submit]")) refresh();
}

export function start() {
  onOpen("drawings", refresh);
  addEventListener("focus", refreshIfFree);
  watch(({ storage }) => {
    show("storage-fault", storage.fault);
    setText("storage-cause", storage.fault ?? "");
    byId("title").dataset.storage = storage.isBehind ? "behind" : storage.key ? "kept" : "";
    const subject = `${storage.changes} ${storage.key}`;
    if (subject !== listed) refreshIfFree();
    listed = subject;
  });
}
