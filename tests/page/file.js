// What only lifeplane.html has: a worker, the browser's storage, and a place on any site.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { eventually, FILE, launch, newFolder, open as openIn, testIf, visit } from "./support.js";

const test = testIf(FILE);

/** Waits until the browser has the tab's state, with this in it. */
function stored(user, part) {
  const read = () =>
    new Promise((resolve) => {
      indexedDB.open("lifeplane").onsuccess = ({ target }) => {
        const request = target.result
          .transaction("snapshots")
          .objectStore("snapshots")
          .get(history.state?.key ?? "");
        request.onsuccess = () => resolve(request.result?.snapshot ?? "");
      };
    });
  return eventually(() => user.page.evaluate(read), part);
}

test("each tab keeps its own edits, and a new one gets the newest", async (open) => {
  const first = await open("glider");
  await first.press("t", "Space");
  await stored(first, /gen=1&.*&edited/);
  const second = await visit(first.context, `${FILE}#pattern=block`);
  await second.press("t");
  await stored(second, /&edited/);
  await first.page.reload();
  await first.sees("#generation", "1");
  await first.sees("#title", "Glider");
  await second.page.reload();
  await second.sees("#population", "3");
  await stored(second, /&edited/);
  await first.page.close();
  await second.press("Shift+ArrowLeft", "t", "Space");
  await stored(second, /gen=1&.*&edited/);
  await second.page.close();
  await (await visit(first.context, FILE)).sees("#title", "Block");
});

test("running out of memory gives a message and the last good state", async (_, t) => {
  const browser = await launch("--js-flags=--wasm-max-mem-pages=640");
  const user = await openIn(t, browser, "glider").finally(() => t.after(() => browser.close()));
  await user.press("Space", "t", ...Array(6).fill("["));
  await user.settle();
  await stored(user, /&edited/);
  const before = await user.copy();
  await user.press("5");
  await user.sees("#notices", /run out of memory.*last good state/);
  assert.equal(await user.copy(), before);
  await user.press("Space");
  await user.sees("#generation", "2");
});

test("the HTML of Share embeds a small viewer, which edits nothing", async (open, t) => {
  const user = await open("glider");
  await user.click("Share");
  const html = await eventually(() => user.page.inputValue("#embedding"), /^<iframe/);
  const lesson = join(newFolder(t), "lesson.html");
  writeFileSync(lesson, `<h1>A lesson</h1>${html}`);
  await user.page.goto(pathToFileURL(lesson).href);
  const frame = user.page.frameLocator("iframe");
  await eventually(() => frame.locator("#population").textContent(), "5");
  assert.ok((await frame.getByRole("button").count()) <= 7);
  assert.ok(await frame.locator("header").isHidden());
  await frame.locator("#cells").click();
  await user.press("t", "Space");
  await eventually(() => frame.locator("#generation").textContent(), "1");
  assert.equal(await frame.locator("#population").textContent(), "5");
  assert.match(await frame.getByRole("link").getAttribute("href"), /lifeplane\.html#v=1&/);
});

test("a static host is asked for the one file, and never sees the link", async (open, t) => {
  const asked = [];
  const host = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { "Content-Type": "text/html" }).end(readFileSync(new URL(FILE)));
  });
  await new Promise((listening) => host.listen(0, "127.0.0.1", listening));
  const context = await (await open()).context.browser().newContext();
  t.after(() => context.close().then(() => host.close()));
  const user = await visit(context, `http://127.0.0.1:${host.address().port}/life/#pattern=pulsar`);
  await user.click("Analyze");
  await user.sees("#verdict", /^An oscillator with period 3/);
  assert.deepEqual(asked, ["/life/"]);
});
