// Firefox and WebKit behind one small interface. Playwright drives only its own builds of them.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import puppeteer from "puppeteer-core";
import { eventually } from "./support.js";

const [WIDTH, HEIGHT] = [1280, 800];

/** Puppeteer's own profile switches off updates and telemetry. */
export async function firefox() {
  const executablePath = execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  const defaultViewport = { width: WIDTH, height: HEIGHT };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport });
  const page = await browser.newPage();
  return {
    goto: (address) => page.goto(address),
    reload: () => page.reload(),
    evaluate: (script, argument) => page.evaluate(script, argument),
    click: (selector) => page.click(selector),
    async drag(selector, from, to) {
      const { x, y, width, height } = await (await page.$(selector)).boundingBox();
      const moveTo = ([across, down]) => page.mouse.move(x + width / 2 + across, y + height / 2 + down);
      await moveTo(from);
      await page.mouse.down();
      await moveTo(to);
      await page.mouse.up();
    },
    async press(key, { control } = {}) {
      if (control) await page.keyboard.down("Control");
      await page.keyboard.press(key);
      if (control) await page.keyboard.up("Control");
    },
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** By the WebDriver protocol. */
export async function webkit() {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  process.on("exit", () => driver.kill());
  driver.unref();
  const request = async (method, path, body) => {
    const options = { method, body: JSON.stringify(body), signal: AbortSignal.timeout(120_000) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, options)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  await eventually(async () => (await request("GET", "/status")).ready, true);
  const { sessionId } = await request("POST", "/session", { capabilities: {} });
  const post = (path, body = {}) => request("POST", `/session/${sessionId}${path}`, body);
  const find = (selector) => post("/element", { using: "css selector", value: selector });
  const act = (type, ...actions) => post("/actions", { actions: [{ type, id: type, actions }] });
  await post("/window/rect", { width: WIDTH, height: HEIGHT });

  async function drag(selector, from, to) {
    const origin = await find(selector);
    const moveTo = ([x, y]) => ({ type: "pointerMove", origin, x, y });
    await act("pointer", moveTo(from), { type: "pointerDown", button: 0 }, moveTo(to), {
      type: "pointerUp",
      button: 0,
    });
  }
  return {
    goto: (url) => post("/url", { url }),
    reload: () => post("/refresh"),
    evaluate: (script, argument) =>
      post("/execute/sync", { script: `return (${script})(...arguments)`, args: [argument] }),
    click: (selector) => drag(selector, [0, 0], [0, 0]),
    drag,
    press(key, { control } = {}) {
      const keys = control ? ["\uE009", key] : [key];
      const each = (type) => (value) => ({ type, value });
      return act("key", ...keys.map(each("keyDown")), ...keys.toReversed().map(each("keyUp")));
    },
    close: () => request("DELETE", `/session/${sessionId}`).finally(() => driver.kill()),
  };
}
