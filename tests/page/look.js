import assert from "node:assert/strict";
import { eventually, PHONE, test } from "./support.js";

test("with no pattern a gun is running, and the graph follows it", async (open) => {
  const user = await open();
  await user.sees("#title", "Gosper glider gun");
  await user.sees("#generation", (text) => Number(text) > 30);
  await user.click("Pause");
  await user.settle();
  const generation = await user.text("#generation");
  const points = await user.page.getAttribute("#graph-line", "points");
  assert.equal(points.split(" ").length, Math.min(Number(generation) + 1, 300));
  await user.press("Space", "Space", "Backspace");
  await user.sees("#generation", String(Number(generation) + 1));
});

test("it leaps 2^60 generations, and goes back to any", async (open) => {
  const user = await open("r-pentomino");
  await user.press(...Array(70).fill("+"), "Shift+Space");
  await user.sees("#speed", "6.9e19 gen/s");
  await eventually(() => user.page.getAttribute("#generation", "title"), "1,152,921,504,606,846,976");
  await user.press("f");
  await user.sees("#scale", /1 : 2\^\d\d/);
  await user.press("g");
  await user.type("Generation", "1,103");
  await user.sees("#generation", "1,103");
  await user.sees("#population", "116");
  await user.press("r");
  await user.sees("#population", "5");
});

test("the mouse, the keys and the form move the view", async (open) => {
  const user = await open("glider");
  await user.seesColour("cell", 0, -1);
  await user.seesColour("plane", -1, -1);
  await user.drag([0, 0], [-10, 5]);
  await user.sees("#centre", "x 11, y -4");
  await user.point(-10, 4);
  await user.page.mouse.wheel(0, -222);
  await user.settle();
  await user.sees("#scale", "28 px a cell");
  await user.seesColour("cell", -10, 4);
  await user.press("[", "[", "ArrowRight");
  await user.sees("#scale", "7 px a cell");
  await user.press("g");
  await user.page.getByLabel("x, to the right").fill("-1e18");
  await user.type("y, downward", "7");
  await user.sees("#centre", "x -1000000000000000000, y 7");
  await user.press("f");
  await user.sees("#centre", "x 1, y 1");
});

test("one finger pans, and two zoom and draw nothing", async (open) => {
  const user = await open("glider", PHONE);
  await user.touch([
    [0, 0],
    [3, 0],
    [6, 0],
  ]);
  await user.sees("#centre", "x -5, y 1");
  await user.click("Draw");
  await user.touch(...[-1, 1].map((side) => [2, 3, 4].map((far) => [side * far, 5])));
  await user.sees("#scale", "28 px a cell");
  await user.sees("#population", "5");
  await user.touch([[0, -8]]);
  await user.sees("#population", "6");
});

test("a ship that is followed looks the same after each period", async (open) => {
  const user = await open("lwss");
  await user.click("Follow");
  await user.settle();
  const first = await user.picture();
  await user.press("Space");
  await user.settle();
  assert.notEqual(await user.picture(), first);
  await user.press("g");
  await user.type("Generation", "4e9");
  await eventually(async () => (await user.picture()) === first, true);
});

test("trails show where cells have lived", async (open) => {
  const user = await open("glider");
  await user.click("Trails");
  await user.press(...Array(20).fill("Space"));
  await user.seesColour("trail", 0, -1);
  await user.click("Trails");
  await user.seesColour("plane", 0, -1);
});
