// The help panel: animations of Life's four rules, and things to try. keys.js adds the list of keys.

import { all, svg } from "./dom.js";
import { returnToPlane } from "./panels.js";
import { picture } from "./picture.js";
import { tell } from "./viewer.js";

export function start() {
  for (const rule of all("#rules li")) {
    const image = picture((rule.dataset.neighbours ?? "").split("/"), 3);
    // The style sheet makes the cell in the middle come and go.
    const middle = { x: "1", y: "1", width: "0.88", height: "0.88" };
    image.append(svg("rect", { ...middle, class: "cell" }), svg("rect", { ...middle, class: "ring" }));
    rule.prepend(image);
  }
  for (const button of /** @type {HTMLButtonElement[]} */ (all("#tries button[value]"))) {
    button.addEventListener("click", () => {
      tell({ do: "openLink", link: button.value });
      returnToPlane();
    });
  }
}
