// The small picture of a pattern in a list.

import { svg } from "./dom.js";

/**
 * @param {string[]} rows Of `.` and `O`.
 * @param {number} smallestSide A smaller pattern is drawn in the middle of this many cells.
 */
export function picture(rows, smallestSide = 6) {
  const [width, height] = [rows[0]?.length ?? 0, rows.length];
  const side = Math.max(width, height, smallestSide);
  const size = side > 20 ? 1 : 0.88;
  const cells = rows.flatMap((row, y) =>
    [...row.matchAll(/O/g)].map(({ index }) => `M${index} ${y}h${size}v${size}h-${size}z`),
  );
  const viewBox = `${(width - side) / 2} ${(height - side) / 2} ${side} ${side}`;
  const image = svg("svg", { viewBox, "aria-hidden": "true" });
  image.append(svg("path", { d: cells.join("") }));
  return image;
}
