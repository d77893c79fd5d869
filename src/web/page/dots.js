// Unpacks a frame's dots into an image with a pixel for each. `pack` in src/web/frame.rs has the format.

export const dots = document.createElement("canvas");
let image = new ImageData(1, 1);

/**
 * @param {import("./messages.js").Frame} frame
 * @param {Uint32Array} palette
 * @returns {number} The share of the groups of dots that are not empty.
 */
export function paintDots({ status, bytes }, palette) {
  const { columns, count, depth } = status.dots;
  const rows = count / columns;
  if (image.width !== columns || image.height !== rows || dots.width !== columns) {
    [image, dots.width, dots.height] = [new ImageData(columns, rows), columns, rows];
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const mask = (1 << depth) - 1;
  const firstBit = 8 * Math.ceil(count / 64);
  let bit = firstBit;
  for (let group = 0; 8 * group < count; group++) {
    if (!(bytes[group >> 3] & (1 << (group & 7)))) continue;
    for (let dot = 8 * group; dot < 8 * group + 8; dot++, bit += depth) {
      pixels[dot] = palette[(bytes[bit >> 3] >> (bit & 7)) & mask];
    }
  }
  dots.getContext("2d")?.putImageData(image, 0, 0);
  return (bit - firstBit) / depth / count;
}
