// Seeing the pattern: far away, in a plot, at any speed, on the move, and in other colours.

import assert from "node:assert/strict";
import { DESKTOP, eventually, FILE, PHONE, serve, test, visit } from "./support.js";

/** How many pixels of the canvas have a contrast of at least 3 to 1 with its corner. */
function clearPixels(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const light = (i) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, share, c) => sum + share * (data[i + c] / 255) ** 2.2, 0.05);
  let count = 0;
  for (let i = 0, plane = light(0); i < data.length; i += 4) {
    if (data[i + 1] !== data[1] && Math.max(light(i) / plane, plane / light(i)) >= 3) count++;
  }
  return count;
}

test("one cell shows clearly from afar, in both themes", async (open) => {
  const user = await open("o!");
  for (const colorScheme of ["light", "dark"]) {
    await user.page.emulateMedia({ colorScheme });
    await user.press(...Array(7).fill("["));
    await user.sees("#scale", colorScheme === "light" ? "1 : 9.14" : "1 : 1,170");
    await eventually(
      () => user.page.locator("#cells").evaluate(clearPixels),
      (count) => count >= 4,
    );
  }
});

test("the graph opens into a plot with axes, whose values can be read and saved", async (open) => {
  const user = await open("r-pentomino");
  // Quick presses may merge into one step, and the plot holds only the generations that were shown.
  for (let generation = 1; generation <= 10; generation++) {
    await user.press("Space");
    await user.sees("#generation", `${generation}`);
  }
  await user.sees("#graph-range", /^18\s+5$/);
  await user.openPanel("plot");
  await user.sees("#plot-value", "11 cells in generation 10");
  const labels = () => user.page.locator("#plot text").allTextContents();
  assert.equal((await labels()).join(" "), "0 2 4 6 8 10 5 10 15 20 Generation");
  await user.page.hover("#plot", { position: { x: 52, y: 50 } });
  await user.sees("#plot-value", "5 cells in generation 0");
  await user.page.check("#log-population");
  await eventually(async () => (await labels()).join(" "), "0 2 4 6 8 10 1 10 100 Generation");
  await user.page.check("#log-generation");
  await eventually(async () => (await labels()).join(" "), "1 10 1 10 100 Generation");
  const { name, bytes } = await user.download("#save-plot");
  assert.equal(name, "population.csv");
  assert.match(bytes.toString(), /^generation,population\n0,5\n1,6\n2,7\n3,9\n[\s\S]*\n10,11\n$/);
});

test("the generation shows that it can be clicked", async (open) => {
  const user = await open("glider");
  const markOf = (label) => getComputedStyle(label, "::after").content;
  assert.notEqual(await user.page.locator("#generation-label").evaluate(markOf), "none");
  await user.page.click("#generation");
  await user.type("Generation", "8");
  await user.sees("#generation", "8");
});

test("the slider reaches any speed in one move, in one unit", async (open) => {
  const user = await open("glider");
  await user.sees("#speed", "30 gen/s");
  await user.page.getByLabel("Speed", { exact: true }).fill("18");
  await user.sees("#speed", "6.3e7 gen/s");
  await user.page.locator("#cells").focus();
  await user.press("Shift+Space");
  await user.sees("#generation", "1,048,576");
  await user.press(...Array(20).fill("-"));
  await user.sees("#speed", "60 gen/s");
  await eventually(() => user.page.inputValue("#speed-slider"), "6");
});

test("an empty screen points to the pattern", async (open) => {
  const user = await open("glider");
  assert.ok(await user.page.isHidden("#beacon"));
  await user.press("g");
  await user.type("Generation", "4e6");
  await eventually(() => user.page.getAttribute("#beacon", "style"), /45deg/);
  await user.click("Show the pattern");
  await user.sees("#centre", "x 1000001, y 1000001");
  assert.ok(await user.page.isHidden("#beacon"));
});

const isFollowing = (user) => user.page.getAttribute("[data-action=follow]", "aria-pressed");

test("following outlasts a click that slips and a zoom, but not a pan", async (open) => {
  const user = await open("r-pentomino");
  await user.press("c", "g");
  await user.type("Generation", "500");
  await user.drag([0, 0], [0.2, 0.1]);
  await user.press("]", "]", "]");
  await user.settle();
  const scale = await eventually(() => user.text("#scale"), /^[2-9]\d px/);
  await user.press("Space");
  await user.sees("#generation", "501");
  assert.deepEqual([await user.text("#scale"), await isFollowing(user)], [scale, "true"]);
  await user.drag([0, 0], [3, 0]);
  assert.equal(await isFollowing(user), "false");
});

test("following outlasts a pinch", async (open) => {
  const user = await open("glider", PHONE);
  await user.click("Follow");
  await user.settle();
  await user.touch(...[-1, 1].map((side) => [2, 3, 4].map((far) => [side * far, 5])));
  await user.sees("#small-scale", "28 px a cell");
  assert.equal(await isFollowing(user), "true");
});

test("the theme, the colours and the grid lines are remembered, also by the next server", async (open, t) => {
  const user = await open("glider", DESKTOP);
  const before = await user.picture();
  await user.openPanel("look");
  await user.page.getByRole("radio", { name: "None" }).check();
  await user.press("Escape");
  await eventually(async () => (await user.picture()) !== before, true);
  await user.openPanel("look");
  for (const name of ["Dark", "Amber"]) await user.page.getByRole("radio", { name }).check();
  const next = await visit(
    user.context,
    FILE ? `${FILE}#pattern=glider` : (await serve(t, ["glider", "--no-browser"])).address,
  );
  await eventually(() => next.colourAt(0, -1), "#fcd34d");
  for (let x = 5; x < 6; x += 1 / 14) assert.equal(await next.colourAt(x, 5), "#0f172a");
});
