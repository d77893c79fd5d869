// The plot of the population, with its axes and the value under the pointer.

import { byId, setText, svg } from "./dom.js";
import { download } from "./files.js";
import { showError } from "./notices.js";
import { current, onOpen } from "./panels.js";
import { ask, redraw, watch } from "./viewer.js";

/** @typedef {{generation: bigint, population: bigint}} Point */
/** @typedef {{place: (value: number) => number, ticks: number[]}} Axis */

/** The pixels around the curve, which hold the labels. */
const MARGIN = { left: 52, right: 20, top: 10, bottom: 36 };
const MOST_TICKS = 5;

/** While the cells run, the plot is read anew after this many milliseconds. */
const REFRESH_TIME = 200;

const plot = byId("plot", SVGElement);
const isChecked = (/** @type {string} */ id) => byId(id, HTMLInputElement).checked;

/** @type {Point[]} */
let points = [];
/** Where the pointer is across the plot, while it is there. @type {number | undefined} */
let pointer;
/** The state for which the points were last fetched, and whether it is too soon to fetch them again. */
let [plotted, isResting] = ["", false];

/**
 * Maps the range of `values` to the pixels from `start` to `end`, with ticks at round values.
 * @type {(values: number[], isLogarithmic: boolean, start: number, end: number) => Axis}
 */
function axis(values, isLogarithmic, start, end) {
  const scaled = (/** @type {number} */ value) => (isLogarithmic ? Math.log10(Math.max(value, 1)) : value);
  const [least, most] = [Math.min, Math.max].map((pick) => scaled(values.reduce((a, b) => pick(a, b))));
  const rough = Math.max((most - least) / MOST_TICKS, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const steps = Math.max(Math.ceil(most / step) - first, 1);
  const ticks = Array.from({ length: steps + 1 }, (_, i) => (first + i) * step);
  return {
    place: (value) => start + ((scaled(value) / step - first) / steps) * (end - start),
    ticks: isLogarithmic ? ticks.map((tick) => 10 ** tick) : ticks,
  };
}

/** @param {number} tick */
function tickInWords(tick) {
  return tick < 1e6 ? tick.toLocaleString("en") : Number(tick.toPrecision(6)).toExponential().replace("+", "");
}

/** @type {(text: string, x: number, y: number, anchor: string) => SVGElement} */
function label(text, x, y, anchor) {
  return Object.assign(svg("text", { x: `${x}`, y: `${y}`, "text-anchor": anchor }), { textContent: text });
}

function draw() {
  const [first, last] = [points[0], points.at(-1)];
  if (!last) return;
  const { width, height } = plot.getBoundingClientRect();
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  // A short stretch of late generations would get labels that all look alike, so count from its start.
  const origin = first.generation > 1000n * (last.generation - first.generation + 1n) ? first.generation : 0n;
  const times = points.map((point) => Number(point.generation - origin));
  const sizes = points.map((point) => Number(point.population));
  const across = axis(times, isChecked("log-generation"), left, right);
  const up = axis(sizes, isChecked("log-population"), bottom, top);
  const [xs, ys] = [times.map(across.place), sizes.map(up.place)];

  const distance = (/** @type {number} */ i) => Math.abs(xs[i] - (pointer ?? right));
  const chosen = xs.reduce((best, _, i) => (distance(i) <= distance(best) ? i : best), 0);
  const { generation, population } = points[chosen];
  const cells = `${population.toLocaleString("en")} ${population === 1n ? "cell" : "cells"}`;
  setText("plot-value", `${cells} in generation ${generation.toLocaleString("en")}`);

  const lines = [
    ...across.ticks.map((tick) => `M${across.place(tick)} ${top}V${bottom}`),
    ...up.ticks.map((tick) => `M${left} ${up.place(tick)}H${right}`),
  ];
  const title = origin ? `Generations after ${origin.toLocaleString("en")}` : "Generation";
  plot.replaceChildren(
    svg("path", { class: "grid", d: lines.join("") }),
    ...across.ticks.map((tick) => label(tickInWords(tick), across.place(tick), bottom + 15, "middle")),
    ...up.ticks.map((tick) => label(tickInWords(tick), left - 6, up.place(tick) + 4, "end")),
    label(title, (left + right) / 2, height - 3, "middle"),
    svg("polyline", { points: xs.map((x, i) => `${x.toFixed(1)},${ys[i].toFixed(1)}`).join(" ") }),
    svg("circle", { cx: `${xs[chosen]}`, cy: `${ys[chosen]}`, r: "4" }),
  );
}

async function readCsv() {
  return (await ask({ do: "curve" })).bytes;
}

/** @param {unknown} error */
const fail = (error) => showError(byId("plot-panel"), error);

async function refresh() {
  const rows = new TextDecoder().decode(await readCsv());
  points = [...rows.matchAll(/(\d+),(\d+)/g)].map((row) => ({
    generation: BigInt(row[1]),
    population: BigInt(row[2]),
  }));
  draw();
}

export function start() {
  onOpen("plot", () => {
    [plotted, pointer] = ["", undefined];
  });
  watch(({ generation, edits }) => {
    const subject = `${generation} ${edits} ${innerWidth}`;
    if (current !== "plot" || subject === plotted || isResting) return;
    [plotted, isResting] = [subject, true];
    refresh().catch(fail);
    setTimeout(() => {
      isResting = false;
      redraw();
    }, REFRESH_TIME);
  });
  for (const kind of /** @type {const} */ (["pointerdown", "pointermove", "pointerleave"])) {
    plot.addEventListener(kind, (event) => {
      const hasLeft = kind === "pointerleave" && event.pointerType === "mouse";
      pointer = hasLeft ? undefined : event.clientX - plot.getBoundingClientRect().left;
      draw();
    });
  }
  byId("plot-panel").addEventListener("change", draw);
  byId("save-plot").addEventListener("click", () => readCsv().then((csv) => download("population.csv", csv), fail));
}
