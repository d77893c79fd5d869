// All that a button or a key can do. A button names its action in `data-action`.

import { analyze } from "./analysis.js";
import { copy, pasteClipboard } from "./clipboard.js";
import { byId } from "./dom.js";
import { open, pasteAsBoard } from "./files.js";
import { notify } from "./notices.js";
import * as panels from "./panels.js";
import { carry, choose } from "./pointer.js";
import { exportBoard } from "./save.js";
import { glide, zoom } from "./view.js";
import { frame, tell } from "./viewer.js";

const EMPTY_PLANE = "x = 0, y = 0\n!";

/** @param {import("./messages.js").Request} request */
const sending = (request) => () => tell(request);

/** @param {number} factor */
const zooming = (factor) => () => glide((share) => zoom(factor ** share));

/** @satisfies {Record<string, () => unknown>} */
export const ACTIONS = {
  run: sending({ do: "runOrPause" }),
  stopWaiting: () => tell({ do: frame?.status.task ? "stopTask" : "pause" }),
  step: sending({ do: "step", back: false, leap: false }),
  back: sending({ do: "step", back: true, leap: false }),
  leap: sending({ do: "step", back: false, leap: true }),
  leapBack: sending({ do: "step", back: true, leap: true }),
  reset: sending({ do: "reset" }),
  faster: sending({ do: "faster", times: 1 }),
  slower: sending({ do: "faster", times: -1 }),
  goTo: () => panels.open("go"),

  zoomIn: zooming(2),
  zoomOut: zooming(1 / 2),
  fit: sending({ do: "fit" }),
  follow: sending({ do: "follow" }),
  trails: sending({ do: "trails" }),
  fates: sending({ do: "fates" }),

  hand: () => choose("hand"),
  draw: () => choose("draw"),
  erase: () => choose("erase"),
  select: () => choose("select"),
  selectAll: sending({ do: "selectAll" }),
  undo: sending({ do: "undo" }),
  redo: sending({ do: "redo" }),
  copy: () => copy("copy"),
  cut: () => copy("cut"),
  paste: pasteClipboard,
  pasteAsBoard,
  turnLeft: sending({ do: "turn", turn: "rot270" }),
  turnRight: sending({ do: "turn", turn: "rot90" }),
  flipX: sending({ do: "turn", turn: "flip-x" }),
  flipY: sending({ do: "turn", turn: "flip-y" }),
  move() {
    carry(false);
    tell({ do: "grab" });
  },
  putDown: sending({ do: "putDown" }),
  cancel: sending({ do: "cancel" }),
  clear: sending({ do: "clear" }),
  crop: sending({ do: "crop" }),
  fill: () => tell({ do: "fill", density: 0.5, seed: Math.floor(Math.random() * 2 ** 52) }),

  markBoard: sending({ do: "markBoard" }),
  removeBoard: sending({ do: "removeBoard" }),
  exportBoard,
  analyze: () => analyze(),
  patterns: () => panels.toggle("patterns"),
  drawings: () => panels.toggle("drawings"),
  board: () => panels.toggle("board"),
  build: () => panels.toggle("build"),
  help: () => panels.toggle("help"),
  menu: () => panels.showMenu(),
  closePanel: panels.close,
  save: () => panels.open("file"),
  openFile: () => byId("file").click(),
  async newPlane() {
    await open(EMPTY_PLANE).catch(notify);
    choose("draw");
    panels.close();
  },
};

/** @typedef {keyof typeof ACTIONS} Action */
