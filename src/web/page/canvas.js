// Draws the latest frame. Pans, zooms and strokes that the engine has yet to show are drawn ahead of it, so that
// the page answers at once however busy the engine is.

import { readColours } from "./colours.js";
import { byId } from "./dom.js";
import { dots, paintDots } from "./dots.js";
import { frame, pending, redraw, tell, watch } from "./viewer.js";

/** @import { Area, Frame, Pixel, Status } from "./messages.js" */

/** A fate is a cell's count of live neighbours, plus LIVES_NOW if it is alive and LIVES_NEXT if it will be. */
const LIVES_NOW = 32;
const LIVES_NEXT = 16;

/** The sizes of a dot, in pixels, from which its edges are sharp, grid lines show, and a board shows counts of 0. */
const SHARP_SCALE = 3;
const GRID_SCALE = 6;
const ZEROS_SCALE = 24;

/** Once small dots fill this share of the screen, they are easy to see and get no halo. */
const CROWDED = 0.4;

export const canvas = byId("cells", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** @type {Frame | null} */
let painted = null;
/** The share of the painted frame that is not empty. */
let crowding = 0;

/** What the pointer and the keys want marked. */
export const marks = { hasCursor: false, object: /** @type {Area | null} */ (null) };

let colours = readColours();

/** @returns {Pixel} */
export function middle() {
  return [canvas.clientWidth / 2, canvas.clientHeight / 2];
}

/**
 * Where an area of the frame will be on the screen once the pending pans and zooms are applied.
 * @param {Area} area
 * @returns {Area}
 */
export function moved({ x, y, width, height }) {
  for (const { do: kind, by = [0, 0], at = middle(), factor = 1 } of pending()) {
    if (kind === "pan") [x, y] = [x - by[0], y - by[1]];
    if (kind === "zoom") {
      [x, y] = [at[0] + (x - at[0]) * factor, at[1] + (y - at[1]) * factor];
      [width, height] = [width * factor, height * factor];
    }
  }
  return { x, y, width, height };
}

/**
 * The left, top, width and height of what shows of `area`, on whole pixels of the device.
 * @param {Area} area
 * @returns {[number, number, number, number]}
 */
function onScreen(area) {
  const { x, y, width, height } = moved(area);
  const edge = (/** @type {number} */ at, /** @type {number} */ side) => snap(Math.min(Math.max(at, -9), side + 9));
  const [left, top] = [edge(x, canvas.clientWidth), edge(y, canvas.clientHeight)];
  return [left, top, edge(x + width, canvas.clientWidth) - left, edge(y + height, canvas.clientHeight) - top];
}

/** @param {number} at */
function snap(at) {
  return Math.round(at * devicePixelRatio) / devicePixelRatio;
}

/**
 * A lone dot of one pixel is hard to see, so each dot is also drawn shifted to its four sides.
 * @param {Area} area The area that the dots cover.
 * @param {number} size
 */
function drawHalos({ x, y, width, height }, size) {
  if (crowding >= CROWDED) return;
  const reach = (SHARP_SCALE - size) / 2;
  context.globalAlpha = (1 - crowding / CROWDED) ** 2;
  for (const side of [-reach, reach]) {
    context.drawImage(dots, x + side, y, width, height);
    context.drawImage(dots, x, y + side, width, height);
  }
  context.globalAlpha = 1;
}

/**
 * @param {Area} area The area that the dots cover.
 * @param {number} size
 */
function drawGrid(area, size) {
  const line = Math.max(1, Math.floor(devicePixelRatio)) / devicePixelRatio;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  context.fillStyle = colours.grid;
  context.globalAlpha = Math.min(1, (size - GRID_SCALE) / 3);
  for (let x = area.x % size; x < width; x += size) context.fillRect(snap(x), 0, line, height);
  for (let y = area.y % size; y < height; y += size) context.fillRect(0, snap(y), width, line);
  context.globalAlpha = 1;
}

/**
 * @param {Frame} frame
 * @param {Area} area The area that the dots cover.
 * @param {number} size
 */
function drawFates({ status, bytes }, area, size) {
  const fates = bytes.subarray(bytes.length - status.fateCount);
  const board = status.board && moved(status.board.area);
  context.font = `600 ${Math.min(24, Math.round(0.25 * size + 6))}px system-ui, sans-serif`;
  [context.textAlign, context.textBaseline] = ["center", "middle"];
  [context.strokeStyle, context.lineWidth] = [colours.cell, size < ZEROS_SCALE ? 1 : 2];
  fates.forEach((fate, i) => {
    const [x, y] = [area.x + (i % dots.width) * size, area.y + Math.floor(i / dots.width) * size];
    const [isAlive, livesNext] = [fate & LIVES_NOW, fate & LIVES_NEXT];
    /** @type {Pixel} */
    const centre = [x + size / 2, y + size / 2];
    if (!fate && !(size >= ZEROS_SCALE && board && contains(board, centre))) return;
    const [left, top] = [snap(x) + 1, snap(y) + 1];
    const [width, height, inset] = [snap(x + size) - left, snap(y + size) - top, context.lineWidth];
    context.fillStyle = colours.dying;
    if (isAlive && !livesNext) context.fillRect(left, top, width, height);
    if (!isAlive && livesNext) context.strokeRect(left + inset / 2, top + inset / 2, width - inset, height - inset);
    context.fillStyle = isAlive ? (livesNext ? colours.plane : colours.text) : livesNext ? colours.cell : colours.faint;
    context.fillText(String(fate % LIVES_NEXT), centre[0] + 0.5, centre[1] + 1.5);
  });
}

/**
 * @param {Area} area
 * @param {Pixel} pixel
 */
export function contains({ x, y, width, height }, [across, down]) {
  return across >= x && across < x + width && down >= y && down < y + height;
}

/**
 * A line just outside `area`.
 * @param {Area} area
 * @param {string} colour
 * @param {number[]} dashes
 */
function outline(area, colour, dashes = []) {
  const [x, y, width, height] = onScreen(area);
  [context.strokeStyle, context.lineWidth] = [colour, 2];
  context.setLineDash(dashes);
  context.strokeRect(x - 1, y - 1, width + 2, height + 2);
  context.setLineDash([]);
}

/** @param {Status} status */
function drawBoard({ board, edges, border, generation }) {
  if (!board) return;
  context.beginPath();
  context.rect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.rect(...onScreen(board.area));
  [context.fillStyle, context.globalAlpha] = [colours.wall, edges === "infinite" ? 0.4 : 1];
  context.fill("evenodd");
  context.globalAlpha = 1;
  outline(board.area, colours.faint, edges === "dead" ? [] : edges === "infinite" ? [8, 6] : [2, 3]);

  // Draw the rings only while the board's panel is visible, since only the panel explains them.
  if (!byId("board-panel").offsetParent) return;
  // A ring marks each cell that the border changes. It is solid in the generation of the change, otherwise dashed.
  context.strokeStyle = colours.warning;
  context.setLineDash(border?.generation === generation ? [] : [4, 4]);
  for (const cell of border?.cells ?? []) {
    const { x, y, width } = moved(cell);
    context.beginPath();
    context.arc(x + width / 2, y + width / 2, Math.max(3, 0.38 * width), 0, 2 * Math.PI);
    context.lineWidth = Math.min(3, 1 + width / 20);
    context.stroke();
  }
  context.setLineDash([]);
}

/** @param {Status} status */
function drawMarks({ selection, preview, centre, matches }) {
  for (const area of matches?.areas ?? []) outline(area, colours.warning);
  if (selection) {
    [context.fillStyle, context.globalAlpha] = [colours.mark, 0.12];
    context.fillRect(...onScreen(selection.area));
    context.globalAlpha = 1;
    outline(selection.area, colours.mark);
  }
  if (preview) outline(preview.area, colours.mark, [5, 4]);
  if (marks.object) outline(marks.object, colours.faint, [2, 3]);
  if (marks.hasCursor) outline(centre.area, colours.warning);
}

/**
 * @param {Area} area The area that the dots cover.
 * @param {number} size
 */
function drawPendingStrokes(area, size) {
  const cell = (/** @type {number} */ at, /** @type {number} */ start) =>
    start + Math.floor((at - start) / size) * size;
  [context.fillStyle, context.globalAlpha] = [colours.cell, 0.5];
  for (const { do: kind, at } of pending()) {
    if (kind.startsWith("draw") && at) context.fillRect(cell(at[0], area.x), cell(at[1], area.y), size, size);
  }
  context.globalAlpha = 1;
}

function draw() {
  if (!frame) return;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  if (painted !== frame) crowding = paintDots(frame, colours.palette);
  painted = frame;

  const area = moved(frame.status.dots.area);
  const size = area.width / dots.width;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.fillStyle = colours.plane;
  context.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.imageSmoothingEnabled = size * devicePixelRatio < SHARP_SCALE;
  if (size < SHARP_SCALE) drawHalos(area, size);
  context.drawImage(dots, area.x, area.y, area.width, area.height);
  if (colours.hasGrid && size > GRID_SCALE && frame.status.scale >= 1) drawGrid(area, size);
  drawFates(frame, area, size);
  drawPendingStrokes(area, size);
  drawBoard(frame.status);
  drawMarks(frame.status);
}

/** For when the style sheet's colours have changed. */
export function repaint() {
  [colours, painted] = [readColours(), null];
  redraw();
}

export function start() {
  const resize = () => tell({ do: "resize", width: canvas.clientWidth, height: canvas.clientHeight });
  resize();
  new ResizeObserver(resize).observe(canvas);
  watch(draw);
}
