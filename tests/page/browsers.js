// node tests/page/browsers.js: the main paths of both faces, in Firefox and in WebKit.
//
// It needs `firefox-esr` and `WebKitWebDriver` on the PATH, and a display for the latter, as `xvfb-run` gives.
// LIFEPLANE names the binary, and PAGE the lifeplane.html.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { firefox, webkit } from "./drivers.js";
import { DEADLINE, eventually, FILE, serve } from "./support.js";

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webkit })) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await launch();
    }, DEADLINE);
    after(() => browser?.close());
    test("lifeplane open", DEADLINE, async (t) => mainPaths(browser, (await serve(t)).address));
    test("lifeplane.html", DEADLINE, () => mainPaths(browser, FILE));
  });
}

/** Whether the middle of the canvas has the colour of a live cell. */
function isMiddleAlive() {
  const canvas = document.querySelector("#cells");
  const [red, green, blue] = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
  const middle = `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
  return middle === getComputedStyle(document.body).getPropertyValue("--cell");
}

async function mainPaths(browser, address) {
  const text = (selector) => browser.evaluate((it) => document.querySelector(it)?.textContent ?? "", selector);
  const sees = (selector, expected) => eventually(() => text(selector), expected);
  const isShown = (selector) => browser.evaluate((it) => document.querySelector(it).offsetHeight > 0, selector);
  const click = async (selector) => {
    await eventually(() => isShown(selector), true);
    await browser.click(selector);
  };

  await browser.goto(address);
  await browser.evaluate(() => addEventListener("error", ({ message }) => Object.assign(window, { fault: message })));
  await sees("#title", "Gosper glider gun");
  await sees("#generation", (it) => Number(it) > 10);

  await browser.evaluate(() => location.assign("#pattern=r-pentomino&gen=1103"));
  await sees("#population", "116");
  await click("nav [data-action=analyze]");
  await sees("#verdict", /8block.*6glider/);
  await click("#to-plot");
  await sees("#plot-value", "116 cells in generation 1,103");

  await click("nav [data-panel=file]");
  await click("#file-panel [data-action=newPlane]");
  await sees("#population", "0");
  await eventually(() => isShown("#panel"), false);
  await browser.drag("#cells", [0, 0], [28, 0]);
  await sees("#population", "3");
  await eventually(() => browser.evaluate(isMiddleAlive), true);
  await browser.press("z", { control: true });
  await sees("#population", "0");
  await browser.press("y", { control: true });
  await sees("#population", "3");

  await browser.press("c", { control: true });
  await sees("#notices", /Copied/);
  await browser.press("v", { control: true });
  await sees("#selection-size", "3 × 1");
  await browser.drag("#cells", [0, 140], [0, 140]);
  await sees("#population", "6");
  await browser.press(" ");
  await sees("#generation", "1");

  await eventually(() => browser.evaluate(() => document.querySelector("#title").dataset.storage), "kept");
  await click("nav [data-panel=share]");
  await eventually(() => browser.evaluate(() => document.querySelector("#link").value), /#v=1&/);
  assert.equal(await browser.evaluate(() => window.fault ?? null), null);
  await browser.reload();
  await sees("#population", "6");
  await click("nav [data-panel=drawings]");
  await sees("#drawing-list", /6 cells/);
}
