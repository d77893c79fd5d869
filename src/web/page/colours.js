// The colours of the canvas, from the style sheet.

// The shades of src/viewer/dots.rs. Densities run from FAINTEST to below SHADES, and the states 2 to 6 follow.
const ALIVE = 1;
const TRAIL = 2;
const PREVIEW = 3;
const FAINTEST = 4;
const SHADES = 16;
const STATES = [2, 3, 4, 5, 6];

/** The share of the cells' colour in the faintest shade. It must show, since it may be a lone glider. */
const FAINTEST_SHARE = 0.7;

export function readColours() {
  const style = getComputedStyle(document.documentElement);
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  /** @type {(name: string, at: number) => number} */
  const channel = (name, at) => Number.parseInt(colour(name).slice(at, at + 2), 16);

  /** The ImageData pixel for each shade. Dead cells are transparent. */
  const palette = new Uint32Array(SHADES + STATES.length);
  /** @type {(shade: number, name: string, share: number) => void} */
  const mix = (shade, name, share) => {
    const bytes = [1, 3, 5].map((at) => channel("plane", at) * (1 - share) + channel(name, at) * share);
    new Uint8Array(palette.buffer).set([...bytes, 255], 4 * shade);
  };
  mix(ALIVE, "cell", 1);
  mix(TRAIL, "trail", 1);
  mix(PREVIEW, "mark", 1);
  for (const state of STATES) mix(SHADES + state - 2, `state-${state}`, 1);
  for (let shade = FAINTEST; shade < SHADES; shade++) {
    mix(shade, "cell", FAINTEST_SHARE + ((1 - FAINTEST_SHARE) * (shade - FAINTEST)) / (SHADES - FAINTEST));
  }
  return {
    palette,
    hasGrid: document.documentElement.dataset.grid !== "none",
    plane: colour("plane"),
    cell: colour("cell"),
    grid: colour("grid"),
    wall: colour("wall"),
    mark: colour("mark"),
    warning: colour("warning"),
    dying: colour("dying"),
    text: colour("text"),
    faint: colour("faint"),
  };
}
