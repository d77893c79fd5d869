// What only the page of `lifeplane open` has: a server, and a connection to it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { EMPTY, eventually, FILE, newFolder, serve, testIf, visit } from "./support.js";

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
  let [link, isCut, isDeaf, isReplyLost] = [null, false, false, false];
  await user.page.routeWebSocket(/socket$/, (socket) => {
    if (isCut) return socket.close();
    link = socket;
    socket.connectToServer().onMessage((message) => {
      if (!isDeaf) socket.send(message);
      else isReplyLost ||= message.includes('"reply":');
    });
  });
  await user.page.reload();
  await user.sees("#population", "5");
  [isDeaf, isCut] = [true, true];
  await user.press("t");
  await eventually(() => isReplyLost, true);
  await link.close();
  await user.sees("#connection-text", /Trying to reach/);
  await user.press("Shift+ArrowLeft", "t");
  [isDeaf, isCut] = [false, false];
  await user.sees("#population", "7");
  assert.equal(await user.cells(), "bo$3o$3o!");
});

/** The populations of the drawings that a server has stored. */
function populations({ folder }) {
  const drawings = join(folder, "lifeplane", "drawings");
  const names = existsSync(drawings) ? readdirSync(drawings).filter((name) => name.endsWith(".drawing")) : [];
  const header = (name) => JSON.parse(readFileSync(join(drawings, name), "utf8").split("\n")[0]);
  return names.map((name) => Number.parseInt(header(name).about.replaceAll(",", ""), 10));
}

test("Ctrl-C stores the edits that wait behind a step", async (open) => {
  const user = await open("x = 3, y = 2, rule = B2/S\nobo$2o!");
  await user.press("g");
  await user.type("Generation", "2^40");
  await user.press("v", "Enter", "Delete", "t", "Shift+Delete", "Shift+ArrowRight", "t");
  await user.sees("#waiting-text", /^5 commands/);
  user.server.child.kill("SIGINT");
  await once(user.server.child, "close");
  assert.deepEqual(populations(user.server), [2]);
  assert.match(user.server.said, /Your drawings are kept/);
});

test("kill -9 at any moment loses at most the last second", async (open, t) => {
  const { context } = await open(EMPTY);
  for (const duration of [1150, 1420, 1730]) {
    // The folder lies in memory if it can, since a busy disk may take seconds for one write.
    const server = await serve(t, [EMPTY, "--no-browser"], newFolder(t, ["/dev/shm"].find(existsSync)));
    const [user, times] = [await visit(context, server.address), []];
    for (const start = Date.now(); Date.now() - start < duration; times.push(Date.now())) {
      await user.press("t", "Shift+ArrowRight");
    }
    const old = times.filter((time) => Date.now() - time >= 1000).length;
    server.child.kill("SIGKILL");
    await once(server.child, "close");
    assert.ok(Math.max(0, ...populations(server)) >= old, `${populations(server)} of ${old}`);
  }
});

test("a folder that cannot be written gives a lasting notice, and is tried again", async (open) => {
  const user = await open("glider");
  const obstacle = join(user.server.folder, "lifeplane");
  writeFileSync(obstacle, "");
  await user.press("t");
  await user.sees("#storage-fault", /not stored.*lifeplane.drawings/);
  rmSync(obstacle);
  await user.page.locator("#storage-fault").waitFor({ state: "hidden" });
  assert.deepEqual(populations(user.server), [6]);
  assert.equal(statSync(join(obstacle, "drawings")).mode & 0o077, 0);
});

test("the browser is given a private file, and not the secret", async (open, t) => {
  const folder = newFolder(t);
  const script = `#!/bin/sh\necho "$@" > ${folder}/given\n`;
  for (const name of ["xdg-open", "open"]) writeFileSync(join(folder, name), script, { mode: 0o700 });
  const server = await serve(t, ["glider"], folder, { PATH: `${folder}:${process.env.PATH}` });
  const file = (await eventually(() => readFileSync(join(folder, "given"), "utf8"), /\.html\n/)).trim();
  assert.ok(!file.includes(new URL(server.address).pathname) && (statSync(file).mode & 0o077) === 0);
  const page = await (await open("block")).context.newPage();
  await page.goto(pathToFileURL(file).href, { waitUntil: "commit" });
  await eventually(() => page.textContent("#population"), "5");
  assert.ok(!existsSync(file));
});
