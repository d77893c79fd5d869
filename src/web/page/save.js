// The form that saves cells as a pattern, an array or a picture, and shows the command that does the same.

import { writeClipboard } from "./clipboard.js";
import { byId, setText, show } from "./dom.js";
import { download } from "./files.js";
import { notify, onSubmit, showError } from "./notices.js";
import { current, onOpen, open } from "./panels.js";
import { ask, frame, tell, watch } from "./viewer.js";

/** @import { Status } from "./messages.js" */

/** How many milliseconds the view must rest before the command is made anew. */
const RESTING_TIME = 150;

const form = byId("save-form");
const format = byId("format", HTMLSelectElement);
const scope = byId("scope", HTMLSelectElement);
const isSeries = byId("is-series", HTMLInputElement);

let controller = new AbortController();
let timer = 0;
/** What the command that is shown depends on. */
let described = "";

const field = (/** @type {string} */ id) => byId(id, HTMLInputElement);
const isPicture = () => ["png", "gif"].includes(format.value);

function options() {
  const typed = (/** @type {string} */ id) => (isSeries.checked ? field(id).value : undefined);
  const loops = isSeries.checked && field("series-loops").checked;
  return {
    extension: format.value,
    scope: scope.value,
    generations: loops ? "0" : typed("series-length"),
    every: typed("series-every"),
    loops,
    tracks: isSeries.checked && !loops && field("series-tracks").checked,
    theme: isPicture() && byId("theme", HTMLSelectElement).value === "light" ? "light" : undefined,
    margin: (isPicture() && field("margin").value) || undefined,
    fps: (format.value === "gif" && field("fps").value) || undefined,
  };
}

/** @param {object} options */
async function save(options) {
  controller = new AbortController();
  const { signal } = controller;
  show("stop-saving", true);
  byId("save", HTMLButtonElement).disabled = true;
  try {
    const { value, bytes } = await ask({ do: "export", ...options }, { signal });
    download(value.name, bytes);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    show("stop-saving", false);
    byId("save", HTMLButtonElement).disabled = false;
  }
}

async function describe() {
  try {
    const { value } = await ask({ do: "describe", ...options() });
    showError(form);
    setText("save", `Save ${value.name}`);
    setText(
      "frame-count",
      value.frames ? `That makes ${value.frames} ${value.frames === "1" ? "frame" : "frames"}.` : "",
    );
    setText("command", value.command ?? "");
    setText("command-needs", value.needs ? ` from ${value.needs}` : "");
    show("save-source", value.needs);
    show("same-command", value.command);
  } catch (error) {
    showError(form, error);
    setText("frame-count", "");
    show("same-command", false);
  }
}

/** @param {Status} status */
function update({ selection, board, preview, edges, generation, edits, centre, scale }) {
  if (current !== "file" || preview) return;
  for (const option of scope.options) {
    option.disabled = (option.value === "selection" && !selection) || (option.value === "board" && !board);
  }
  if (scope.selectedOptions[0]?.disabled) scope.value = "all";
  show("series", isSeries.checked);
  for (const id of ["with-length", "with-track"]) show(id, !field("series-loops").checked);
  show("look", isPicture());
  show("with-fps", format.value === "gif");
  const subject = JSON.stringify([options(), selection, edges, generation, edits, centre, scale]);
  if (subject === described) return;
  described = subject;
  clearTimeout(timer);
  timer = self.setTimeout(describe, RESTING_TIME);
}

export function exportBoard() {
  [format.value, scope.value] = ["json", "board"];
  open("file");
}

export function start() {
  watch(update);
  onOpen("file", () => {
    // Pause, because the file and its command are for one particular generation.
    tell({ do: "pause" });
    described = "";
  });
  format.addEventListener("input", () => {
    if (!["json", "npy"].includes(format.value)) isSeries.checked = format.value === "gif";
  });
  form.addEventListener("input", () => frame && update(frame.status));
  onSubmit("save-form", () => save(options()));
  byId("stop-saving").addEventListener("click", () => controller.abort());
  byId("save-source").addEventListener("click", () => save({ extension: "mc", scope: "all" }).catch(notify));
  byId("copy-command").addEventListener("click", () => {
    writeClipboard(Promise.resolve(byId("command").textContent), "Copied the command");
  });
}
