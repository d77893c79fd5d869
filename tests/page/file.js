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
      indexedDB.open("lifeplane-drawings").onsuccess = ({ target }) => {
        const request = target.result
          .transaction("tabs")
          .objectStore("tabs")
          .get(history.state?.key ?? "");
        request.onsuccess = () => resolve(request.result?.snapshot ?? "");
      };
    });
  return eventually(() => user.page.evaluate(read), part);
}

test("each tab keeps its own edits, and a new one gets the newest", async (open) => {
  const first = await open("glider");
  await first.press("t", "Space");
  await stored(first, /gen=1&.*&drawing=/);
  const second = await visit(first.context, `${FILE}#pattern=block`);
  await second.press("t");
  await stored(second, /&drawing=/);
  await first.page.reload();
  await first.sees("#generation", "1");
  await first.sees("#title", "Glider");
  await second.page.reload();
  await second.sees("#population", "3");
  await stored(second, /&drawing=/);
  await first.page.close();
  await second.press("Shift+ArrowLeft", "t", "Space");
  await stored(second, /gen=1&.*&drawing=/);
  await second.page.close();
  await (await visit(first.context, FILE)).sees("#title", "Block");
});

test("the snapshots of the first release become drawings, once", async (open) => {
  const user = await open("block");
  const old = JSON.parse(readFileSync("tests/data/saved/snapshots-1/records.json", "utf8"));
  const plant = (records) =>
    new Promise((resolve) => {
      const request = indexedDB.open("lifeplane", 1);
      request.onupgradeneeded = () => {
        const store = request.result.createObjectStore("snapshots");
        store.createIndex("age", ["edited", "time"]);
        for (const [key, record] of Object.entries(records)) store.put(record, key);
      };
      request.onsuccess = () => resolve(request.result.close());
    });
  await user.page.evaluate(plant, old);
  await user.page.reload();
  await user.seesDrawings("Gosper glider gun 46", "Untitled 3");
  await user.click("Open Untitled");
  await user.sees("#rule-button", "HighLife");
  await user.seesDrawings("Gosper glider gun 46", "Untitled 3");
  await user.click("Delete Gosper glider gun");
  await user.click("Delete");
  await user.seesDrawings("Untitled 3");
  await user.page.reload();
  await user.sees("#population", "3");
  await user.seesDrawings("Untitled 3");
});

test("storage that is full or closed gives a lasting notice, and is tried again", async (open) => {
  const user = await open("glider");
  await user.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...what) {
      if (window.fault === "full") throw new DOMException("no room", "QuotaExceededError");
      if (window.fault === "closed") this.transaction.db.close();
      return put.apply(this, what);
    };
    window.fault = "full";
  });
  await user.press("t");
  await user.sees("#storage-fault", /not stored.*no room/);
  await user.page.evaluate(() => Object.assign(window, { fault: "closed" }) && null);
  await user.page.locator("#storage-fault").waitFor({ state: "hidden" });
  await user.press("Shift+ArrowLeft", "t");
  await user.page.evaluate(() => Object.assign(window, { fault: null }) && null);
  await user.stored();
  await user.seesDrawings("Glider 7");
});

test("running out of memory gives a message and the last good state", async (_, t) => {
  const browser = await launch("--js-flags=--wasm-max-mem-pages=400");
  const user = await openIn(t, browser, "glider").finally(() => t.after(() => browser.close()));
  await user.press("Space", "t", ...Array(6).fill("["));
  await user.settle();
  await stored(user, /&drawing=/);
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
  await frame.locator("#cells").evaluate((canvas) => {
    canvas.addEventListener("wheel", (event) => Object.assign(window, { tookWheel: event.defaultPrevented }));
  });
  const takesWheel = async () => {
    await frame.locator("#cells").evaluate(() => delete window.tookWheel);
    await frame.locator("#cells").hover();
    await user.page.mouse.wheel(0, 100);
    return eventually(
      () => frame.locator("#cells").evaluate(() => window.tookWheel),
      (it) => it !== undefined,
    );
  };
  assert.equal(await takesWheel(), true);
  for (const name of ["Run", "Pause", "Fit the pattern"]) await frame.getByRole("button", { name }).click();
  assert.equal(await takesWheel(), false);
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
