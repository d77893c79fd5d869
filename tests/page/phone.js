// What a phone needs of its own.

import assert from "node:assert/strict";
import { EMPTY, eventually, PHONE, packed, test } from "./support.js";

const NARROW = { ...PHONE, viewport: { width: 320, height: 600 } };

const isWhole = (element) => element.scrollWidth <= element.clientWidth && element.scrollHeight <= element.clientHeight;

test("the title and long counts can be read, and buttons zoom", async (open) => {
  const user = await open("gosper-glider-gun", NARROW);
  await user.click("Zoom in");
  await user.sees("#small-scale", "14 px a cell");
  await user.openPanel("go");
  await user.type("Generation", "1e12");
  await user.sees("#population", "166,666,666,713");
  for (const id of ["#title", "#population", "#to-plot"]) assert.ok(await user.page.locator(id).evaluate(isWhole), id);
  await user.openPanel("go");
  await user.sees("#present", /1,000,000,000,000, with a population of 166,666,666,713/);
});

test("a tap moves a preview", async (open) => {
  const user = await open(EMPTY, PHONE);
  await user.paste("bo$2bo$3o!");
  await user.page.locator("#put-down").waitFor();
  await user.touch([[6, -4]]);
  await user.click("Put down");
  assert.match(await user.copy(), /Pos=5,-5/);
});

test("a link to a board shows all of it, and its panel waits", async (open) => {
  const user = await open("block", NARROW);
  const link = `#cells=${packed("[[1,0,0,0,0,0,1],[0,0,0,0,0,0,0],[1,0,0,0,0,0,1]]")}&at=0,0&scale=64`;
  await user.page.evaluate((it) => location.assign(it), link);
  await user.page.locator("#to-board").waitFor();
  assert.ok(await user.page.isHidden("#panel"));
  await user.sees("#small-scale", (text) => 7 * Number.parseInt(text, 10) <= 320);
  await user.click("Edges");
  await eventually(() => user.text("#board-size"), "3 rows × 7 columns");
});
