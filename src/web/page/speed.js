// The slider for the speed.

import { canvas } from "./canvas.js";
import { byId, setText } from "./dom.js";
import { pending, tell, watch } from "./viewer.js";

/** The speed at each notch, as a power of two. The keys also reach those in between. */
const NOTCHES = [-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 30, 40, 50, 60];

const slider = byId("speed-slider", HTMLInputElement);

export function start() {
  [slider.min, slider.max] = ["0", String(NOTCHES.length - 1)];
  slider.addEventListener("input", () => tell({ do: "speed", power: NOTCHES[slider.valueAsNumber] }));
  // After a drag of the slider, give the arrow keys back to the plane.
  slider.addEventListener("pointerup", () => setTimeout(() => canvas.focus()));
  watch(({ speed, speedPower }) => {
    setText("speed", speed);
    slider.ariaValueText = speed;
    slider.title = speedPower > 0 ? `Each leap is 2^${speedPower} generations (+ and -)` : "Speed (+ and -)";
    if (!pending().some((request) => request.do === "speed")) {
      slider.valueAsNumber = NOTCHES.findLastIndex((notch) => notch <= speedPower);
    }
  });
}
