// What a slip of the hand must not do to the cells.

import assert from "node:assert/strict";
import { DESKTOP, EMPTY, eventually, PHONE, test } from "./support.js";

const GLIDER = "bo$2bo$3o!";

test("turning a row twice leaves the block beside it whole", async (open) => {
  const user = await open("3b2o$3b2o2$7o!");
  await user.click("Select");
  await user.drag([-3, 1.5], [3, 1.5]);
  await user.press(">", ">", "Escape");
  assert.equal(await user.cells(), "3b2o$3b2o2$7o!");
});

test("a cut takes a preview and not the plane, and an empty selection spares the clipboard", async (open) => {
  const user = await open("glider");
  await user.paste("2o$2o!");
  await user.sees("#selection-size", "2 × 2");
  await user.press("Control+x");
  await user.sees("#notices", /^Cut/);
  await user.press("s");
  await user.drag([8, 8], [9, 9]);
  await user.press("Control+c");
  await user.sees("#notices", /no cell to copy/);
  assert.match(await user.page.evaluate(() => navigator.clipboard.readText()), /2o\$2o!/);
  await user.sees("#population", "5");
});

test("Enter after a click on a form's button is for the plane", async (open) => {
  const user = await open("glider");
  await user.click("Build");
  await user.click("Move everything back");
  await user.settle();
  await user.press("Enter");
  await user.sees("#generation", (text) => text !== "0");
  await user.press("r");
  assert.match(await user.copy(), /Pos=-10,-10/);
});

test("Put down puts a preview where the mouse has rested, and a double click draws nothing", async (open) => {
  const user = await open(EMPTY);
  await user.press("d");
  await user.point(-10, -10);
  await user.paste(GLIDER);
  await user.sees("#selection-size", "3 × 3");
  const button = await user.page.locator("#put-down").boundingBox();
  // The events carry their own times, so that a pause of the machine is no rest of the mouse.
  const devtools = await user.page.context().newCDPSession(user.page);
  let timestamp = 0;
  const moveAndDoubleClick = async (...places) => {
    timestamp = Math.max(timestamp, Date.now() / 1000) + 1;
    const send = (type, [x, y], more) => {
      timestamp += 0.02;
      return devtools.send("Input.dispatchMouseEvent", { type, x, y, timestamp, ...more });
    };
    for (const place of places) await send("mouseMoved", place);
    for (const clickCount of [1, 2]) {
      await send("mousePressed", places.at(-1), { button: "left", buttons: 1, clickCount });
      await send("mouseReleased", places.at(-1), { button: "left", clickCount });
    }
  };
  await moveAndDoubleClick(await user.at(-5, -5), await user.at(0, 5), [button.x + 9, button.y + 9]);
  assert.match(await user.copy(), /Pos=-11,-11[\s\S]*\sbo\$2bo\$3o!/);

  await user.paste("3o$obo$3o!");
  await user.sees("#selection-size", "3 × 3");
  await moveAndDoubleClick(await user.at(8, 8));
  await user.settle();
  assert.equal(await user.text("#population"), "13");
});

test("a pinch whose second finger comes late draws nothing", async (open) => {
  const user = await open("glider", PHONE);
  await user.click("Draw");
  const devtools = await user.page.context().newCDPSession(user.page);
  const touch = async (type, timestamp, ...places) => {
    const pixels = await Promise.all(places.map((place) => user.at(...place)));
    const touchPoints = pixels.map(([x, y], id) => ({ x, y, id }));
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  };
  const now = Date.now() / 1000;
  await touch("touchStart", now, [-3, 5]);
  await touch("touchMove", now + 0.3, [-5, 5]);
  await user.sees("#population", "8");
  await touch("touchStart", now + 0.4, [-5, 5], [3, 5]);
  await touch("touchEnd", now + 0.5);
  await user.sees("#population", "5");
});

test("Alt and 5, and a pan with the middle button, change nothing", async (open) => {
  const user = await open("glider");
  await user.page.evaluate(() =>
    addEventListener("mouseup", (event) => (window.isLeftAlone = !event.defaultPrevented)),
  );
  await user.point(5, 5);
  await user.page.mouse.click(...(await user.at(5, 5)), { button: "middle" });
  assert.equal(await user.page.evaluate(() => window.isLeftAlone), false);
  await user.press("Alt+5");
  assert.equal(await user.cells(), GLIDER);
});

test("a Mac's delete key clears the selection, and does not step back", async (open) => {
  const user = await open("glider", DESKTOP);
  await user.context.addInitScript(() => Object.defineProperty(navigator, "platform", { value: "MacIntel" }));
  await user.page.reload();
  await user.sees("#population", "5");
  await user.press("Space", "Control+a");
  await user.sees("#selection-size", "3 × 3");
  await user.press("Backspace");
  await user.sees("#population", "0");
  assert.equal(await user.text("#generation"), "1");
});

test("a new plane has the plain pencil, and RLE is no series", async (open) => {
  const user = await open("glider");
  await user.click("Build");
  await user.page.getByLabel("Wall").click();
  await user.click("File");
  for (const extension of ["gif", "rle"]) await user.page.selectOption("#format", extension);
  assert.equal(await user.page.isChecked("#is-series"), false);
  await user.click("New empty plane");
  await user.sees("#population", "0");
  await user.press("t");
  assert.equal(await user.cells(), "o!");
});

test("the rule box shows a torus, and enters and leaves one", async (open) => {
  const user = await open("gosper-glider-gun");
  await user.page.click("#rule-button");
  await user.page.fill("#rule", "B3/S23:T64,64");
  await user.press("Enter");
  await user.sees("#rule-button", "Life:T64,64");
  await user.page.click("#rule-button");
  await eventually(() => user.page.inputValue("#rule"), "B3/S23:T64,64");
  await user.type("Name or notation", "B3/S23");
  await user.sees("#rule-button", "Life");
  await user.sees("#population", "36");
});

test("the graph does not call the ends of a leap its range", async (open) => {
  const user = await open("loafer");
  await user.press("g");
  await user.type("Generation", "7");
  await eventually(() => user.page.textContent("#graph-title"), "Population in 2 of the last 8 generations: 20 to 20");
});
