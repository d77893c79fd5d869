// Opens the page in Chromium, against the real binary, and works it as a user would.
//
// LIFEPLANE names the binary, and CHROMIUM the browser if that is not on the PATH. If PAGE names a lifeplane.html, that
// is opened from the disk instead, with no network.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import * as runner from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

export const BINARY = resolve(process.env.LIFEPLANE ?? "target/debug/lifeplane");
export const FILE = process.env.PAGE && pathToFileURL(process.env.PAGE).href;
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

export const EMPTY = "x = 0, y = 0\n!";

/** The pixels along a cell when a small pattern is fitted. */
export const SCALE = 14;

/** Only what never happens takes this many milliseconds. */
const PATIENCE = Number(process.env.PATIENCE ?? 30_000);

/** The options of a test, which end it if one of its waits has no end. */
export const DEADLINE = { timeout: 8 * PATIENCE };

export function launch(...flags) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}

let browser;

/** What has gone wrong in the pages of the present test. */
const faults = [];

/** `check` gets a function that opens the page, and the test's context. */
export function test(name, check) {
  if (browser === undefined) {
    browser = launch();
    runner.after(async () => (await browser).close());
  }
  runner.test(name, DEADLINE, async (t) => {
    faults.length = 0;
    await check(async (...how) => open(t, await browser, ...how), t);
    assert.deepEqual(faults, []);
  });
}

/** For the tests that only one form of the page has. */
export function testIf(isWanted) {
  return isWanted ? test : () => {};
}

/** It is removed when the test ends. */
export function newFolder(t, parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, "lifeplane-"));
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return folder;
}

/** Waits until `read` gives `expected`, or something that it matches. */
export async function eventually(read, expected) {
  const check = (value) => {
    if (expected instanceof RegExp) assert.match(value, expected);
    else if (expected instanceof Function) assert.ok(expected(value), `${expected} does not hold for ${value}`);
    else assert.deepEqual(value, expected);
    return value;
  };
  for (const end = Date.now() + PATIENCE; ; await new Promise((wake) => setTimeout(wake, 20))) {
    try {
      return check(await read());
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Runs `lifeplane open` until the test ends. Its data and its home are in `folder`. */
export async function serve(t, words = ["--no-browser"], folder = newFolder(t), variables = {}) {
  const env = { ...process.env, HOME: folder, XDG_DATA_HOME: folder, ...variables };
  const child = spawn(BINARY, ["open", ...words], { cwd: folder, env });
  const server = { folder, child, said: "" };
  child.stderr.on("data", (text) => {
    server.said += text;
  });
  t.after(() => child.kill("SIGKILL"));
  [server.address] = await once(createInterface(child.stdout), "line");
  return server;
}

/** A tab on `address`. The test fails if the page throws or breaks its content security policy. */
export async function visit(context, address) {
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  await page.goto(address);
  const user = new User(page);
  await eventually(() => page.textContent("#speed"), /./);
  if (address.includes("#")) await user.settle();
  return user;
}

/** The field `cells` of a link. */
export function packed(text) {
  return deflateSync(text).toString("base64url");
}

/** The page with `pattern`, which is a name or a file's text, or with the first pattern. */
export async function open(t, browser, pattern, device = DESKTOP) {
  const context = await browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
  t.after(() => context.close());
  if (FILE) {
    context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    await context.setOffline(true);
    const link = pattern?.includes("!") ? `#cells=${packed(pattern)}` : `#pattern=${pattern}`;
    return Object.assign(await visit(context, pattern ? FILE + link : FILE), { context });
  }
  const server = await serve(t, [...(pattern ? [pattern] : []), "--no-browser"]);
  return Object.assign(await visit(context, server.address), { server, context });
}

class User {
  constructor(page) {
    this.page = page;
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  sees(selector, expected) {
    return eventually(() => this.text(selector), expected);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** By way of the menu, if the screen has no room for the panel's button. */
  async openPanel(name) {
    const button = this.page.locator(`:is(header, footer, #view) [data-panel=${name}]:visible`);
    if (!(await button.count())) await this.click("Menu");
    await button.first().click();
  }

  async type(label, text) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.press("Enter");
    await eventually(() => this.page.locator("#panel[hidden], .error:not(:empty)").count(), 1);
  }

  /** Waits until the page shows all that it has been told, and no glide or step is under way. */
  async settle() {
    for (let calm = 0; calm < 3; ) {
      const isBusy = await this.page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        const isStepping = document.querySelector("#generation-label").textContent !== "Generation";
        return isStepping || document.querySelector("header.waiting") !== null;
      });
      calm = isBusy ? 0 : calm + 1;
    }
  }

  /** Waits until the drawing that is open has been stored. */
  async stored() {
    await this.settle();
    await this.page.locator("#title[data-storage=kept]").waitFor();
  }

  /** Waits until the list of drawings has these names and populations, newest first. */
  async seesDrawings(...expected) {
    if (await this.page.isHidden("#drawings-panel")) await this.click("Drawings");
    const words = (text) => text.replace(/\n+(\d+) cell[\s\S]*/, " $1");
    await eventually(async () => (await this.page.locator("#drawing-list li").allInnerTexts()).map(words), expected);
    if (!expected.length) await this.page.locator("#no-drawings").waitFor();
  }

  /** The place on the screen that is so many cells from the middle of the plane. */
  async at(x, y, scale = SCALE) {
    const box = await this.page.locator("#cells").boundingBox();
    return [box.x + box.width / 2 + x * scale, box.y + box.height / 2 + y * scale];
  }

  async point(x, y, scale) {
    await this.page.mouse.move(...(await this.at(x, y, scale)));
  }

  async drag(first, ...places) {
    await this.point(...first);
    await this.page.mouse.down();
    for (const place of places) await this.point(...place);
    await this.page.mouse.up();
    await this.settle();
  }

  /** The colour on the canvas, as #rrggbb. */
  colourAt(x, y, scale = SCALE) {
    return this.page.locator("#cells").evaluate(
      (canvas, [x, y]) => {
        const [left, top] = [canvas.width / 2 + x * devicePixelRatio, canvas.height / 2 + y * devicePixelRatio];
        const [red, green, blue] = canvas.getContext("2d").getImageData(left, top, 1, 1).data;
        return `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
      },
      [x * scale, y * scale],
    );
  }

  /** Waits until the canvas has the colour of this CSS variable there. */
  async seesColour(name, ...place) {
    const wanted = await this.page.evaluate((it) => getComputedStyle(document.body).getPropertyValue(`--${it}`), name);
    await eventually(() => this.colourAt(...place), wanted);
  }

  picture() {
    return this.page.locator("#cells").evaluate((canvas) => canvas.toDataURL());
  }

  async copy() {
    await this.settle();
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press("Control+c");
    return eventually(() => this.page.evaluate(() => navigator.clipboard.readText()), /!/);
  }

  /** The runs of the RLE that Ctrl+C gives. */
  async cells() {
    return (await this.copy()).replace(/^[#x].*|\s/gm, "");
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.press("Control+v");
  }

  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const files = new DataTransfer();
        files.items.add(new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name));
        return files;
      },
      [name, Buffer.from(content).toString("base64")],
    );
    await this.page.dispatchEvent("#cells", "drop", { dataTransfer });
  }

  /** Clicks a button, and returns the file that comes. */
  async download(selector = "#save") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.click(selector)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** Moves fingers at once, each along its own list of places. */
  async touch(...paths) {
    const devtools = await this.page.context().newCDPSession(this.page);
    for (let step = 0; step < paths[0].length; step++) {
      const places = await Promise.all(paths.map((path) => this.at(...path[step])));
      const touchPoints = places.map(([x, y], id) => ({ x, y, id }));
      await devtools.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
    }
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.settle();
  }
}
