// The built-in patterns: a search, and a picture of each.

import { all, byId, make, setText, svg } from "./dom.js";
import { open, paste } from "./files.js";
import { notify } from "./notices.js";
import { onOpen, returnToPlane } from "./panels.js";
import { ask } from "./viewer.js";

/** @typedef {{name: string, title: string, about: string | null, author: string | null, rows: number[][]}} Entry */

/** A smaller pattern is drawn in the middle of this many cells. */
const SMALLEST_SIDE = 6;

/** @param {number[][]} rows */
function picture(rows) {
  const [width, height] = [rows[0]?.length ?? 0, rows.length];
  const side = Math.max(width, height, SMALLEST_SIDE);
  const size = side > 20 ? 1 : 0.88;
  const cells = rows.flatMap((row, y) => row.map((cell, x) => (cell ? `M${x} ${y}h${size}v${size}h-${size}z` : "")));
  const viewBox = `${(width - side) / 2} ${(height - side) / 2} ${side} ${side}`;
  const image = svg("svg", { viewBox, "aria-hidden": "true" });
  image.append(svg("path", { d: cells.join("") }));
  return image;
}

/** @param {Entry} entry */
function item({ name, title, about, author, rows }) {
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
