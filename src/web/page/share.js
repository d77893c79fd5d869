// Links: opening the one in the address, and the panel that makes one.

import { addressOf, IS_EMBEDDED, isLinkNew, noteInHistory } from "./address.js";
import { writeClipboard } from "./clipboard.js";
import { IS_PUBLIC } from "./connection.js";
import { byId, show } from "./dom.js";
import { notify, showError } from "./notices.js";
import { current, onOpen } from "./panels.js";
import { ask, command, watch } from "./viewer.js";

/** The links are made anew this many milliseconds after the last edit, step, or change of view or speed. */
const RESTING_TIME = 150;

const field = (/** @type {string} */ id) => byId(id, HTMLTextAreaElement);

/** What the links that are shown depend on. */
let shared = "";
let timer = 0;

function openLink() {
  if (IS_EMBEDDED) byId("full-page", HTMLAnchorElement).href = location.href.replace(/(?<=[#&])embed(&|$)/, "");
  command({ do: "openLink", link: location.hash.slice(1) }).then(() => noteInHistory({ isOpened: true }), notify);
}

/** Fills both fields with links to the present. */
async function share() {
  const panel = byId("share-panel");
  try {
    const { value } = await ask({ do: "link" });
    noteInHistory({ isOpened: true }, value.whole);
    field("link").value = addressOf(value.whole);
    const source = addressOf(value.embedded).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
    field("embedding").value = `<iframe src="${source}" width="480" height="360" title="Game of Life"></iframe>`;
    showError(panel);
    show("links", true);
  } catch (error) {
    showError(panel, error);
    show("links", false);
    throw error;
  }
}

/** Ignores a failure, because `share` has already shown it in the panel. */
const refresh = () => share().catch(() => {});

/** @param {import("./messages.js").Status} status */
function update({ edits, generation, centre, scale, preview, running, speed, name }) {
  const subject = JSON.stringify([edits, running || [generation, centre], scale, speed, name]);
  if (current !== "share" || preview || subject === shared) return;
  shared = subject;
  clearTimeout(timer);
  timer = self.setTimeout(refresh, RESTING_TIME);
}

export function start() {
  document.body.classList.toggle("embedded", IS_EMBEDDED);
  show("only-here", !IS_PUBLIC);
  if (isLinkNew()) openLink();
  addEventListener("hashchange", () => location.hash && openLink());
  watch(update);
  onOpen("share", () => {
    show("links", false);
    refresh();
  });
  for (const id of ["link", "embedding"]) {
    field(id).addEventListener("focus", () => field(id).select());
    byId(`copy-${id}`).addEventListener("click", () => {
      writeClipboard(
        share().then(() => field(id).value),
        "Copied",
      );
    });
  }
}
