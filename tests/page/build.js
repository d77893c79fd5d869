import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { BINARY, eventually, newFolder, test } from "./support.js";

const MARKED = "x = 7, y = 1, rule = LifeHistory\nABCDEF.B!";

test("marks are shown, drawn, run and copied", async (open) => {
  const user = await open(MARKED);
  for (const state of [2, 3, 4, 5, 6]) await user.seesColour(`state-${state}`, state - 4.5, 0);
  await user.click("Build");
  assert.ok(await user.page.isChecked("#history"));
  await user.page.getByLabel("Marked, dead").click();
  await user.settle();
  await user.drag([2.5, 0]);
  await user.press("Space");
  await user.sees("#generation", "1");
  assert.match(await user.copy(), /LifeHistory\n2B3DFDB!/);
});

test("a plain pattern gains an envelope, and drops it again", async (open) => {
  const user = await open("blinker");
  await user.click("Build");
  await user.page.click("#history");
  await user.settle();
  await user.press("Space");
  await eventually(() => user.cells(), ".A$BAB$.A!");
  await user.page.click("#history");
  await eventually(() => user.cells(), "o$o$o!");
});

test("matches are listed and replaced, and one undo takes that back", async (open) => {
  const user = await open("gosper-glider-gun");
  await user.click("Build");
  await user.page.fill("#needle", "blokc");
  await user.click("Find");
  await user.sees("#find-form .error", /did you mean block\?/);
  await user.page.fill("#needle", "block");
  await user.click("Find");
  await user.sees("#match-count", /^2 matches/);
  await user.click("@34,2");
  await user.sees("#centre", /^x 3[45], y [23]$/);
  await user.page.fill("#replacement", "o!");
  await user.click("Replace all");
  await user.sees("#population", "30");
  await user.page.locator("#matches").waitFor({ state: "hidden" });
  await user.click("Undo");
  await user.sees("#population", "36");
});

test("ships are moved back, and what is in the way is named", async (open) => {
  const user = await open("glider");
  await user.click("Build");
  await user.click("Move everything back");
  await eventually(() => user.copy(), /Pos=-10,-10/);
  await user.drop("r.rle", "b2o$2o$bo!");
  await user.sees("#title", "r");
  await user.click("Move everything back");
  await user.sees("#rewind-form .error", /annot go back 40 generations/);
});

test("a name is stamped, and an earlier generation runs into it", async (open) => {
  const user = await open("x = 0, y = 0\n!");
  await user.click("Build");
  await user.page.fill("#words", "Hi");
  await user.click("Stamp the letters");
  await user.click("Put down");
  await user.sees("#population", /^[1-9]/);
  const name = await user.cells();
  if (!(await user.page.isVisible("#reverse-form"))) await user.click("Build");
  await user.click("Find an earlier generation");
  await eventually(
    () => user.cells(),
    (cells) => cells !== name,
  );
  await user.page.locator("#cells").focus();
  await user.press("Space");
  await eventually(() => user.cells(), name);
});

test("the verdict has the escaping ships and the range of rules", async (open) => {
  const user = await open("r-pentomino");
  await user.click("Analyze");
  await user.sees("#verdict", /69\s+glider[^\n]*\n?[^\n]*lane/);
  await user.drop("g.rle", "bo$2bo$3o!");
  await user.sees("#title", "g");
  await user.press("a");
  await user.sees("#verdict", /B3aijn\/S2ae3jnr to /);
});

test("a looping gif is the one that its command writes", async (open, t) => {
  const user = await open("gosper-glider-gun");
  await user.press("Control+s");
  await user.page.selectOption("#format", "gif");
  await user.page.check("#series-loops");
  await user.page.selectOption("#theme", "light");
  await user.page.fill("#fps", "10");
  await user.page.fill("#margin", "3");
  await user.sees("#command", /--margin 3 --theme light --fps 10 --loop/);
  const [{ name, bytes }, cwd] = [await user.download(), newFolder(t)];
  execFileSync("sh", ["-c", (await user.text("#command")).replace("lifeplane", `'${BINARY}'`)], { cwd });
  assert.deepEqual(bytes, readFileSync(`${cwd}/${name}`));
});
