// Links: opening the one in the address, and the panel that makes one.

import { addressOf, IS_EMBEDDED, isLinkNew, noteInHistory } from "./address.js";
import { IS_PUBLIC } from "./connection.js";
import { byId, show } from "./dom.js";
import { notify, showError } from "./notices.js";
import { onOpen } from "./panels.js";
import { ask, command } from "./viewer.js";

const field = (/** @type {string} */ id) => byId(id, HTMLTextAreaElement);

function openLink() {
  if (IS_EMBEDDED) byId("full-page", HTMLAnchorElement).href = location.href.replace(/(?<=[#&])embed(&|$)/, "");
  command({ do: "openLink", link: location.hash.slice(1) }).then(() => noteInHistory({ isOpened: true }), notify);
}

async function share() {
  const panel = byId("share-panel");
  showError(panel);
  show("links", false);
  try {
    const { value: link } = await ask({ do: "link" });
    noteInHistory({ isOpened: true }, link);
    field("link").value = addressOf(link);
    const source = addressOf(`embed&${link}`).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
    field("embedding").value = `<iframe src="${source}" width="480" height="360" title="Game of Life"></iframe>`;
    show("links", true);
  } catch (error) {
    showError(panel, error);
  }
}

export function start() {
  document.body.classList.toggle("embedded", IS_EMBEDDED);
  show("only-here", !IS_PUBLIC);
  if (isLinkNew()) openLink();
  addEventListener("hashchange", () => location.hash && openLink());
  onOpen("share", share);
  for (const id of ["link", "embedding"]) {
    field(id).addEventListener("focus", () => field(id).select());
    byId(`copy-${id}`).addEventListener("click", () => {
      navigator.clipboard.writeText(field(id).value).then(() => notify("Copied"), notify);
    });
  }
}
