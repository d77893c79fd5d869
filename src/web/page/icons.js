// The icons, as paths on a grid of 24 by 24.

import { svg } from "./dom.js";

/** @type {Record<string, string>} */
const PATHS = {
  analyze: "M9 3.5h6M10 3.5V10l-5 8.5a1.3 1.3 0 0 0 1.1 2h11.8a1.3 1.3 0 0 0 1.1-2L14 10V3.5M7.5 15h9",
  arrow: "M4 12h16M14 6l6 6-6 6",
  back: "M15 6l-6 6 6 6",
  board: "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16",
  build: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.3 15.3 20.5 20.5M8.5 8.5h4v4h-4z",
  close: "M6 6l12 12M18 6 6 18",
  colours: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM12 3.5v17M12 8l7-1M12 12.5l8.5-1M12 17l7.5-1",
  drawings: "M3.5 6.5h6l2 2.5h9v10.5h-17zM8.5 15.5h.01M12 15.5h.01M15.5 15.5h.01",
  eraser: "M9 19.5 4 14.5 14 4.5l6 6-9 9zM8.5 10l6 6M9 19.5h11",
  file: "M6 3.5h8l4.5 4.5v12.5H6zM13.5 3.5v5h5",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  "flip-x": "M12 3v18M8.5 7v10H3zM15.5 7v10H21z",
  "flip-y": "M3 12h18M7 8.5h10V3zM7 15.5h10V21z",
  follow: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM12 2.5V6M12 18v3.5M2.5 12H6M18 12h3.5M12 12h.01",
  glider: "M10.5 3.5h3v3h-3zM17.5 10.5h3v3h-3zM3.5 17.5h3v3h-3zM10.5 17.5h3v3h-3zM17.5 17.5h3v3h-3z",
  hand: "M12 3v18M3 12h18M9.5 5.5 12 3l2.5 2.5M9.5 18.5 12 21l2.5-2.5M5.5 9.5 3 12l2.5 2.5M18.5 9.5 21 12l-2.5 2.5",
  help: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2.9-1.2 1.8M12 16.8h.01",
  menu: "M4 7h16M4 12h16M4 17h16",
  minus: "M6 12h12",
  outside: "M10 5H5v14h14v-5M14 4h6v6M20 4l-9 9",
  paste: "M8.5 5H5.5v15.5h13V5h-3M8.5 3.5h7V7h-7z",
  patterns: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM16.75 13.5V20M13.5 16.75H20",
  pause: "M7.5 5.5h2v13h-2zM14.5 5.5h2v13h-2z",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  play: "M8.5 5.5v13l10-6.5z",
  plus: "M6 12h12M12 6v12",
  redo: "M15.5 5 20 9.5 15.5 14M20 9.5H9a5 5 0 0 0 0 10h3",
  reset: "M6.5 6v12M17.5 6l-6 6 6 6",
  select: "M4 7V4h3M10.5 4h3M17 4h3v3M20 10.5v3M20 17v3h-3M13.5 20h-3M7 20H4v-3M4 13.5v-3",
  share:
    "M10 14a4 4 0 0 0 5.7 0l3.3-3.3A4 4 0 0 0 13.3 5L12 6.3M14 10a4 4 0 0 0-5.7 0L5 13.3A4 4 0 0 0 10.7 19l1.3-1.3",
  step: "M9 6l6 6-6 6",
  trails: "M14.5 4.5h5v5h-5zM4 14l6-6M6.5 17.5l5-5M10 20l6-6",
  "turn-left": "M4.5 4.5v5h5M5 9.5A7.5 7.5 0 1 1 5 15",
  "turn-right": "M19.5 4.5v5h-5M19 9.5a7.5 7.5 0 1 0 0 5.5",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h11a5 5 0 0 1 0 10h-3",
};

const FILLED = ["glider", "pause", "play"];

/**
 * Puts an icon first in `element`, in place of any that it has.
 * @param {HTMLElement} element
 * @param {string} name
 */
export function setIcon(element, name) {
  const fill = FILLED.includes(name) ? "currentColor" : "none";
  const icon = svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" });
  icon.append(svg("path", { d: PATHS[name] ?? "", fill }));
  element.querySelector(".icon")?.remove();
  element.prepend(icon);
  element.dataset.icon = name;
}
