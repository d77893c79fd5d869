// Starts the page. It only draws and takes input: all of Life is in the engine behind viewer.js.

import { ACTIONS } from "./actions.js";
import { IS_EMBEDDED } from "./address.js";
import * as analysis from "./analysis.js";
import * as board from "./board.js";
import * as build from "./build.js";
import * as canvas from "./canvas.js";
import * as clipboard from "./clipboard.js";
import { all } from "./dom.js";
import * as drawings from "./drawings.js";
import * as files from "./files.js";
import * as forms from "./forms.js";
import * as help from "./help.js";
import { setIcon } from "./icons.js";
import * as keys from "./keys.js";
import * as look from "./look.js";
import * as panels from "./panels.js";
import * as patterns from "./patterns.js";
import * as plot from "./plot.js";
import * as pointer from "./pointer.js";
import * as save from "./save.js";
import * as share from "./share.js";
import * as speed from "./speed.js";
import * as status from "./status.js";
import * as viewer from "./viewer.js";

for (const element of all("[data-icon]")) setIcon(element, element.dataset.icon ?? "");

// After a mouse click on a button, focus the plane, so that Enter and Space do not press the button again.
addEventListener(
  "click",
  ({ detail, target }) => detail > 0 && target instanceof Element && target.closest("button") && canvas.canvas.focus(),
  { capture: true },
);
for (const button of all("[data-action]")) {
  button.addEventListener("click", () =>
    ACTIONS[/** @type {import("./actions.js").Action} */ (button.dataset.action)](),
  );
}
for (const button of all("[data-panel]")) {
  button.addEventListener("click", () => panels.toggle(button.dataset.panel ?? ""));
}
addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Element && !target.closest("#menu, #menu-button")) panels.showMenu(false);
});

const sections = [forms, patterns, drawings, board, build, analysis, plot, save, share, help];
for (const part of [look, canvas, status, speed, pointer, keys, files, clipboard, ...sections, viewer]) part.start();
// Closing the panels focuses the plane, which in an iframe would scroll the surrounding page.
if (!IS_EMBEDDED) panels.close();
