// Pans and zooms, at once or spread over a few frames.

import { middle } from "./canvas.js";
import { frame, pending, tell } from "./viewer.js";

/** @import { Pixel } from "./messages.js" */

/** The limits of src/viewer/camera.rs. The page must not draw a zoom that the engine will not make. */
const SMALLEST_SCALE = 2 ** -62;
const LARGEST_SCALE = 96;

const GLIDE_TIME = 140;

/** The side of a cell in pixels, once the pending zooms are applied. */
export function scale() {
  return pending().reduce((scale, { factor = 1 }) => scale * factor, frame?.status.scale ?? 1);
}

/** @param {Pixel} by */
export function pan(by) {
  tell({ do: "pan", by });
}

/**
 * @param {number} factor
 * @param {Pixel} at
 */
export function zoom(factor, at = middle()) {
  const allowed = Math.min(Math.max(scale() * factor, SMALLEST_SCALE), LARGEST_SCALE) / scale();
  tell({ do: "zoom", factor: allowed, at: frame?.status.following ? middle() : at });
}

/**
 * Animates a move by calling `move` in each frame with a fraction of the whole distance. The fractions add up to 1.
 * @param {(share: number) => void} move
 */
export function glide(move) {
  const time = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : GLIDE_TIME;
  const start = performance.now() - 16;
  let done = 0;
  const step = () => {
    const eased = 1 - (1 - Math.min(1, (performance.now() - start) / time)) ** 2;
    move(eased - done);
    done = eased;
    if (done < 1) requestAnimationFrame(step);
  };
  step();
}
