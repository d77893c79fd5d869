// The built-in patterns: a search, and a picture of each.

import { all, byId, make, setText } from "./dom.js";
import { open, paste } from "./files.js";
import { notify } from "./notices.js";
import { onOpen, returnToPlane } from "./panels.js";
import { picture } from "./picture.js";
import { ask } from "./viewer.js";

/** @typedef {{name: string, title: string, about: string | null, author: string | null, picture: string[]}} Entry */

/** @param {Entry} entry */
function item({ name, title, about, author, picture: rows }) {
  /** @type {(label: string, act: (name: string) => Promise<void>) => HTMLElement} */
  const button = (label, act) => {
    const onclick = () => {
      returnToPlane();
      act(name).catch(notify);
    };
    return make("button", { type: "button", ariaLabel: `${label} ${title}`, onclick }, label);
  };
  return make(
    "li",
    {},
    picture(rows),
    make("b", {}, title),
    make("p", { className: "hint" }, [about, author && `(${author})`].filter(Boolean).join(" ")),
    make("div", { className: "row" }, button("Stamp", paste), button("Open", open)),
  );
}

async function search() {
  const text = byId("search", HTMLInputElement).value;
  /** @type {import("./messages.js").Reply<{count: number, patterns: Entry[]}>} */
  const {
    value: { count, patterns },
  } = await ask({ do: "search", text });
  const found = count > patterns.length ? `The first ${patterns.length} of ${count}.` : `${count || "None"} found.`;
  setText("search-count", text.trim() ? found : "The best known. The search finds hundreds more.");
  byId("pattern-list").replaceChildren(...patterns.map(item));
}

export function start() {
  const update = () => search().catch(notify);
  onOpen("patterns", update);
  byId("search").addEventListener("keydown", ({ key }) => key === "Enter" && all("#pattern-list button")[0]?.click());
  byId("search").addEventListener("input", update);
}
