// Whatever reads or changes cells takes its turn.

import assert from "node:assert/strict";
import { eventually, test } from "./support.js";

const EXPLOSION = "x = 3, y = 2, rule = B2/S\nobo$2o!";

const clipboard = (user) => user.page.evaluate(() => navigator.clipboard.readText());

/** The live cells of an RLE. */
function population(text) {
  const runs = [...text.replace(/^[#x].*|\s/gm, "").matchAll(/(\d*)o/g)];
  return runs.reduce((sum, [, count]) => sum + Number(count || 1), 0);
}

test("a cut waits for a step, shows that it does, and takes just what it copies", async (open) => {
  const user = await open(EXPLOSION);
  await user.press("Control+a", "g");
  await user.type("Generation", "2^40");
  await user.sees("#generation", (text) => text.length > 2);
  await user.press("Control+a", "Control+x");
  await user.sees("#waiting-text", /^2 commands wait for generation 1,099,511,627,776/);
  await user.click("Stop the step");
  await user.sees("#population", "0");
  const cut = await eventually(() => clipboard(user), /!/);
  await user.press("Control+z");
  await user.sees("#population", population(cut).toLocaleString("en"));
});

test("going back can be cancelled, and does not hold up the view", async (open) => {
  // The block is selected, and proving that it stays clear of the explosion would take for ever.
  const user = await open("x = 1, y = 1, rule = B34/S34\n2o$2o!");
  await user.page.evaluate(() => Object.assign(Math, { random: () => 0.25 }) && null);
  await user.press("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "v", ...Array(20).fill("ArrowRight"));
  await user.press(...Array(20).fill("ArrowDown"), "Enter", "5", "f");
  await user.page.keyboard.down("Shift");
  await user.settle();
  await user.drag([-13, -12], [-10, -9]);
  await user.page.keyboard.up("Shift");
  await user.click("Build");
  await user.page.fill("#rewind-by", "1e9");
  await user.click("Move the selection back");
  await user.sees("#waiting-text", "Going back…");
  await user.press("]");
  await user.sees("#scale", "28 px a cell");
  await user.page.click("#stop-waiting");
  await user.sees("#rewind-form .error", "Cancelled");
});

test("a link is of the cells as they are when it is copied", async (open) => {
  const user = await open("glider");
  await user.click("Share");
  const old = await eventually(() => user.page.inputValue("#link"), /#v=1/);
  await user.page.locator("#cells").focus();
  await user.press("t");
  await user.click("Copy the link");
  const link = await eventually(() => clipboard(user), /#v=1/);
  assert.notEqual(link, old);
  const other = await open("block");
  await other.page.evaluate((it) => location.assign(`#${it}`), link.split("#")[1]);
  await other.sees("#population", "6");
});
