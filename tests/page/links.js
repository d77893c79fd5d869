import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, packed, test } from "./support.js";

async function follow(user, fragment) {
  await user.page.evaluate((it) => location.assign(`#${it}`), fragment);
}

test("Share puts the cells, the rule, the generation and the view into the address", async (open) => {
  const user = await open("x = 3, y = 3, rule = B36/S23\nb2o$2o$bo!");
  await user.press("Space", "Space", "Space", "]");
  await user.settle();
  await user.drag([0, 0], [-4, 2]);
  const [cells, centre] = [await user.copy(), await user.text("#centre")];
  await user.click("Share");
  await user.click("Copy the link");
  await eventually(() => user.page.evaluate(() => navigator.clipboard.readText()), /#v=1&/);
  const link = await user.page.evaluate(() => navigator.clipboard.readText());
  assert.equal(link, await user.page.evaluate(() => location.href));

  const other = await open("block");
  await follow(other, link.split("#")[1]);
  await other.sees("#generation", "3");
  await other.sees("#scale", "28 px a cell");
  assert.deepEqual([await other.copy(), await other.text("#centre")], [cells, centre]);
});

test("a link names a pattern, an apgcode or a soup, and the sample of version 1 opens", async (open) => {
  const user = await open("block");
  for (const [fragment, population] of [
    ["pattern=r-pentomino&gen=1103", "116"],
    ["pattern=xq4_153", "5"],
    ["pattern=Gosper%20glider%20gun", "36"],
    ["pattern=soup:k_abc13&rule=B/S012345678:T16,16&gen=5", /^1[0-5]\d$/],
    [readFileSync("tests/data/saved/link-1/gun.txt", "utf8").trim(), "46"],
  ]) {
    await follow(user, fragment);
    await user.sees("#population", population);
  }
});

test("a damaged or hostile link gives a message, and changes nothing", async (open) => {
  const user = await open("block");
  for (const [fragment, message] of [
    [`cells=${packed("x = 3, y = 3\nbo$2bo$3o!").slice(0, -3)}`, /cut short/],
    [`cells=${packed(`x = 1, y = 1\n${"o".repeat(2e7)}!`)}`, /unpack to more than/],
    ["v=2&pattern=glider", /version 2/],
    ["pattern=<img%20src=x>", /no built-in pattern is called <img src=x>/],
  ]) {
    await follow(user, fragment);
    await user.sees("#notices", message);
    assert.equal(await user.text("#population"), "4");
  }
});

test("a pattern that is too large for a link says so", async (open) => {
  const user = await open("block");
  await user.press("[", "[", "[", "[");
  await user.settle();
  await user.press("5");
  await user.click("Share");
  await user.sees("#share-panel .error", /too large for a link/);
});
