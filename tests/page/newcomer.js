// A newcomer's first minutes.

import assert from "node:assert/strict";
import { eventually, test } from "./support.js";

test("Help has the four rules in motion, and things to try", async (open) => {
  const user = await open("block");
  await user.click("Help");
  await user.sees("#rules", /fewer than two[\s\S]*two or three[\s\S]*more than three[\s\S]*exactly three/);
  const neighbours = await user.page
    .locator("#rules path")
    .evaluateAll((paths) => paths.map((it) => it.getAttribute("d").split("M").length - 1));
  assert.deepEqual(neighbours, [1, 2, 4, 3]);
  assert.equal(await user.page.locator("#rules").evaluate((it) => it.getAnimations({ subtree: true }).length), 3);
  await user.click("Watch the rules move a glider");
  await user.sees("#title", "Glider");
  await user.click("See what five cells become");
  await user.sees("#population", (text) => Number(text) > 20);
  await user.click("Run a gun for a billion generations");
  await user.sees("#generation", "1,000,000,000");
  await user.click("Draw something of your own");
  await user.sees("#population", "0");
});

test("Help has the licences of all that the page holds", async (open) => {
  const user = await open("block");
  await user.click("Help");
  await user.page.locator("#licences summary").click();
  for (const notice of [/lifeplane authors/, /Apache License/, /licenses\/by-sa\/3\.0/, /\bnom \d/, /WHATWG/]) {
    await user.sees("#licences pre", notice);
  }
});

test("a rule goes by its name, and a verdict explains its terms", async (open) => {
  const user = await open("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!");
  await user.sees("#rule-button", "HighLife");
  await user.click("Analyze");
  await user.sees("#verdict", /heat\s+4\.0\s+How many cells change[\s\S]*mod\s+2\s+The gen[\s\S]*every rule between/);
  await user.drop("r.rle", "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!");
  await user.sees("#title", "r");
  await user.press("a");
  await user.sees("#verdict", /A lane is the line/);
});

test("an error shows no backticks, and goes once it is out of date", async (open) => {
  const user = await open("gosper-glider-gun");
  await user.openPanel("rule");
  await user.type("Name or notation", "B3/S239");
  await user.sees("#rule-form .error code", "B3/S239");
  assert.doesNotMatch(await user.text("#rule-form .error"), /`/);
  await user.press("Escape");
  await user.openPanel("rule");
  assert.equal(await user.page.textContent("#rule-form .error"), "");

  await user.click("Build");
  await user.page.fill("#needle", "blokc");
  await user.press("Enter");
  await user.sees("#find-form .error", /did you mean/);
  await user.page.fill("#needle", "block");
  assert.equal(await user.page.textContent("#find-form .error"), "");
  await user.press("Enter");
  await user.sees("#match-count", /^2 matches/);
});

test("a search lists the eater once, and an export counts its frames", async (open) => {
  const user = await open("glider");
  await user.click("Patterns");
  await user.page.fill("#search", "eater");
  await user.sees("#search-count", /\d/);
  const titles = await user.page.locator("#pattern-list b").allInnerTexts();
  assert.equal(titles.filter((title) => /^eater ?1?$/i.test(title)).length, 1);
  await user.click("File");
  await user.page.selectOption("#format", "gif");
  await user.page.fill("#series-every", "4");
  await eventually(() => user.text("#frame-count"), "That makes 9 frames.");
});
