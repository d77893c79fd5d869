// What only the page of `lifeplane open` has: a server, and a connection to it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { FILE, serve, testIf, visit } from "./support.js";

const test = testIf(!FILE);

/** The status of the answer, which is 101 if it becomes a WebSocket, and its headers. */
function request(address, headers = {}) {
  return new Promise((resolve, reject) => {
    const answer = (response) => {
      response.socket.destroy();
      resolve({ status: response.statusCode, headers: response.headers });
    };
    get(address, { headers }, answer).on("upgrade", answer).on("error", reject);
  });
}

test("the server answers only to its own address", async (_, t) => {
  const { address } = await serve(t);
  const { origin, hostname, port } = new URL(address);
  assert.equal(hostname, "127.0.0.1");
  assert.notEqual(new URL((await serve(t)).address).pathname, new URL(address).pathname);
  assert.match((await request(address)).headers["content-security-policy"], /default-src 'none'; script-src 'self';/);
  const upgrade = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
  };
  for (const [path, headers, status] of [
    [address, {}, 200],
    [`${address}socket`, { ...upgrade, Origin: origin }, 101],
    [`${origin}/`, {}, 404],
    [`${origin}/socket`, upgrade, 404],
    [`${origin}/${"0".repeat(32)}/`, {}, 404],
    [`${address}..%2f..%2fCargo.toml`, {}, 404],
    [address, { Host: `elsewhere.test:${port}` }, 403],
    [`${address}main.js`, { Origin: "null" }, 403],
    [`${address}socket`, { ...upgrade, Origin: "http://elsewhere.test" }, 403],
  ]) {
    assert.equal((await request(path, headers)).status, status, `${path} ${JSON.stringify(headers)}`);
  }
});

test("a second tab takes over with all edits, and the first can take them back", async (open) => {
  const first = await open("glider");
  await first.press("t");
  await first.sees("#population", "6");
  const second = await visit(first.context, first.server.address);
  await second.sees("#population", "6");
  await first.sees("#connection-text", /another tab/);
  await second.press("Shift+ArrowLeft", "t");
  await second.sees("#population", "7");
  await first.page.bringToFront();
  await first.click("Use it here");
  await first.sees("#population", "7");
  await first.press("Control+z", "Control+z");
  await first.sees("#population", "5");
});

test("edits wait for a lost connection, and none is made twice", async (open) => {
  const user = await open("glider");
  let [link, isCut, isDeaf] = [null, false, false];
  await user.page.routeWebSocket(/socket$/, (socket) => {
    if (isCut) return socket.close();
    link = socket;
    socket.connectToServer().onMessage((message) => isDeaf || socket.send(message));
  });
  await user.page.reload();
  await user.sees("#population", "5");
  [isDeaf, isCut] = [true, true];
  await user.press("t");
  await user.page.waitForTimeout(200);
  await link.close();
  await user.sees("#connection-text", /Trying to reach/);
  await user.press("Shift+ArrowLeft", "t");
  [isDeaf, isCut] = [false, false];
  await user.sees("#population", "7");
  assert.equal(await user.cells(), "bo$3o$3o!");
});

test("Ctrl-C saves unsaved edits beside any earlier file, and says where", async (open) => {
  for (const isSaved of [false, true]) {
    const user = await open("glider");
    const { server } = user;
    writeFileSync(join(server.folder, "lifeplane-edits.rle"), "precious");
    await user.press("t");
    await user.sees("#population", "6");
    if (isSaved) {
      await user.press("Control+s");
      await user.download();
      await user.page.locator("#title.unsaved").waitFor({ state: "detached" });
    }
    server.child.kill("SIGINT");
    await once(server.child, "close");
    assert.equal(readFileSync(join(server.folder, "lifeplane-edits.rle"), "utf8"), "precious");
    assert.equal(readdirSync(server.folder).length, isSaved ? 1 : 2);
    if (isSaved) continue;
    assert.match(server.said, /saved in lifeplane-edits-2\.rle/);
    assert.match(readFileSync(join(server.folder, "lifeplane-edits-2.rle"), "utf8"), /bo\$b2o\$3o!/);
  }
});
