import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { EMPTY, eventually, test } from "./support.js";

const GLIDER = "bo$2bo$3o!";

test("a drag draws or erases, and is undone as one", async (open) => {
  const user = await open(EMPTY);
  await user.click("Draw");
  await user.drag([0, 0], [5, 0], [5, 2]);
  assert.equal(await user.cells(), "6o$5bo$5bo!");
  await user.drag([1, 0], [2, 0]);
  assert.equal(await user.cells(), "o2b3o$5bo$5bo!");
  await user.click("Erase");
  await user.drag([5, 4], [5, 1]);
  assert.equal(await user.cells(), "o2b3o!");
  await user.press("Control+z", "Control+z");
  assert.equal(await user.cells(), "6o$5bo$5bo!");
  await user.click("Redo");
  assert.equal(await user.cells(), "o2b3o$5bo$5bo!");
});

test("a selection is turned, flipped, moved, cropped, filled and cleared", async (open) => {
  const user = await open("glider");
  await user.click("Select");
  await user.drag([-1, -1], [1, 1]);
  await user.sees("#selection-size", "3 × 3");
  await user.press(">");
  assert.equal(await user.cells(), "o$obo$2o!");
  await user.press("<", "x");
  assert.equal(await user.cells(), "bo$o$3o!");
  await user.click("Flip top to bottom");
  await user.drag([0, 0], [10, 3]);
  assert.match(await user.copy(), /Pos=10,3\s[\s\S]*\s3o\$o\$bo!/);

  await user.drag([0, 2], [20, 2]);
  await user.click("Crop");
  await user.sees("#population", "3");
  await user.drag([-20, -20], [-1, -1]);
  await user.click("Random");
  await user.sees("#population", (text) => Number(text) > 130 && Number(text) < 270);
  await user.press("Delete");
  await user.sees("#population", "3");
  await user.press(...Array(8).fill("Control+z"), "Escape");
  assert.equal(await user.cells(), GLIDER);
});

test("every form is pasted as a preview, which can be turned before it is put down", async (open) => {
  const user = await open(EMPTY);
  await user.press("t");
  await user.sees("#population", "1");
  const forms = [
    `Look at this:\n[code]\nx = 3, y = 3, rule = B3/S23\n${GLIDER}\n[/code]`,
    "!Name: a glider\n.O.\n..O\nOOO",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
    "[M2]\n.*$..*$***$\n4 1 0 0 0",
    "[[0,1,0],[0,0,1],[1,1,1]]",
    "0,1,0\n0,0,1\n1,1,1",
    "glider",
  ];
  for (const form of forms) {
    await user.point(0, 0);
    await user.paste(form);
    await user.sees("#selection-size", "3 × 3");
    await user.settle();
    await user.point(10, 0);
    await user.seesColour("mark", 10, -1);
    await user.press(">");
    await user.sees("#population", "1");
    await user.drag([10, 0]);
    assert.equal(await user.cells(), "9bo$o8bobo$9b2o!", form);
    await user.press("Control+z");
    await user.settle();
  }
});

test("a cut goes through the system's clipboard", async (open) => {
  const user = await open("glider");
  await user.press("Control+a", "Control+x");
  await user.sees("#population", "0");
  await user.click("Paste");
  await user.click("Put down");
  assert.equal(await user.cells(), GLIDER);
});

test("the rule is changed, and that is undone", async (open) => {
  const user = await open("blinker");
  await user.page.click("#rule-button");
  await user.type("Name or notation", "Seeds");
  await user.press("Space");
  await user.sees("#rule-button", "Seeds");
  assert.equal(await user.cells(), "obo2$obo!");
  await user.press("Control+z", "Control+z");
  await user.sees("#rule-button", "Life");
});

test("a built-in pattern is searched for, shown and stamped", async (open) => {
  const user = await open("block");
  await user.click("Patterns");
  await user.page.getByLabel("Search the patterns").fill("loafer");
  await user.sees("#pattern-list li >> nth=0", /^Loafer/);
  const picture = await user.page.getAttribute("#pattern-list path", "d");
  assert.equal(picture.match(/M/g).length, 20);
  await user.click("Stamp Loafer");
  await user.sees("#selection-size", "9 × 9");
  await user.drag([12, 12]);
  await user.sees("#population", "24");
});

test("a dropped file opens, and each format that is saved opens again", async (open) => {
  const user = await open("block");
  await user.drop("ship.rle.gz", gzipSync(`#N My ship\nx = 3, y = 3\n${GLIDER}`));
  await user.sees("#title", "My ship");
  for (const extension of ["rle", "mc", "cells", "lif", "json", "csv", "npy"]) {
    await user.press("Control+s");
    await user.page.selectOption("#format", extension);
    const { name, bytes } = await user.download();
    assert.ok(name.endsWith(`.${extension}`));
    await user.click("New empty plane");
    await user.sees("#population", "0");
    await user.page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: bytes });
    await eventually(() => user.cells(), GLIDER);
  }
});
