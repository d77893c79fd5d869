// Keyboards and hosts that are not the usual ones.

import assert from "node:assert/strict";
import { eventually, PHONE, test } from "./support.js";

test("shortcuts work on a Russian keyboard", async (open) => {
  const user = await open("glider");
  const press = (key, code, more) => user.page.dispatchEvent("#cells", "keydown", { key, code, ...more });
  await press("е", "KeyT");
  await user.sees("#population", "6");
  await press("я", "KeyZ", { ctrlKey: true });
  await user.sees("#population", "5");
  await press("ъ", "BracketRight");
  await user.sees("#scale", "28 px a cell");
});

/** As on a host with plain http. */
async function withoutClipboard(open, device) {
  const user = await open("glider", device);
  await user.page.evaluate(() => {
    window.clipboard = navigator.clipboard;
    delete Navigator.prototype.clipboard;
    delete window.ClipboardItem;
  });
  return user;
}

test("copying and pasting work without navigator.clipboard", async (open) => {
  const user = await withoutClipboard(open);
  await user.press("Control+c");
  await user.sees("#notices", /^Copied/);
  assert.match(await user.page.evaluate(() => clipboard.readText()), /bo\$2bo\$3o!/);
  await user.click("Paste");
  await user.sees("#paste-panel", /Paste into this box/);
  await user.press("Control+v");
  await user.sees("#selection-size", "3 × 3");
  await user.drag([10, 10]);
  await user.sees("#population", "10");
});

test("cells that no clipboard takes are shown in a box", async (open) => {
  const user = await withoutClipboard(open);
  await user.page.evaluate(() => Object.assign(document, { execCommand: () => false }) && null);
  await user.press("Control+a", "Control+x");
  await user.sees("#panel-title", "Copy");
  await eventually(() => user.page.inputValue("#copied"), /bo\$2bo\$3o!/);
});

test("a phone without navigator.clipboard pastes in a box, and is told of no key", async (open) => {
  const user = await withoutClipboard(open, PHONE);
  await user.page.locator("[data-action=paste]").first().dispatchEvent("click");
  await user.sees("#paste-panel", /Paste into this box/);
  assert.doesNotMatch(await user.text("#paste-panel"), /Ctrl/);
  await user.page.fill("#pasted", "3o!");
  await user.page.dispatchEvent("#pasted", "paste");
  await user.sees("#selection-size", "3 × 1");
});
