// Drawings are kept as they are made, in both faces of the page.

import assert from "node:assert/strict";
import { FILE, serve, test, visit } from "./support.js";

/** Closes the tab, and under `open` kills the server. Returns a new start. */
async function restarted(user, t) {
  await user.page.close();
  if (FILE) return visit(user.context, `${FILE}#pattern=block`);
  user.server.child.kill("SIGKILL");
  return visit(user.context, (await serve(t, ["block", "--no-browser"], user.server.folder)).address);
}

test("a drawing outlives another pattern and a restart, and is opened, renamed and deleted", async (open, t) => {
  let user = await open("glider");
  await user.press("t");
  await user.stored();
  await user.drop("other.rle", "3o!");
  await user.sees("#title", "other");
  await user.page.reload();
  await user.sees("#title", "other");
  user = await restarted(user, t);
  await user.seesDrawings("Glider 6");
  assert.equal((await user.page.getAttribute("#drawing-list path", "d")).match(/M/g).length, 6);

  await user.click("Open Glider");
  await user.sees("#population", "6");
  await user.press("Shift+ArrowLeft", "t");
  await user.seesDrawings("Glider 7");
  await user.click("Rename Glider");
  await user.page.getByLabel("The new name").fill("<b>Mine</b>");
  await user.press("Enter");
  await user.seesDrawings("<b>Mine</b> 7");
  await user.sees("#title", "<b>Mine</b>");
  await user.click("Delete <b>Mine</b>");
  await user.click("Delete");
  await user.seesDrawings();
});

test("running, rules and boards neither make a drawing nor change its cells", async (open) => {
  const user = await open("glider");
  await user.page.click("#rule-button");
  await user.click("HighLife");
  await user.press("Space", "Backspace");
  await user.seesDrawings();
  await user.press("Escape", "t", "Space", "Space", "v", "Enter");
  await user.click("Make a board");
  await user.page.getByRole("radio", { name: "Dead" }).check();
  await user.sees("#notices", /outside the board are gone/);
  await user.seesDrawings("Glider 6");
  await user.click("Open Glider");
  await user.sees("#generation", "0");
  await user.sees("#population", "6");
});

test("two tabs or two processes that edit one drawing keep both edits", async (open, t) => {
  const first = await open("glider");
  await first.press("t");
  await first.stored();
  const address = FILE ?? (await serve(t, ["--no-browser"], first.server.folder)).address;
  const second = await visit(first.context, address);
  await second.seesDrawings("Glider 6");
  await second.click("Open Glider");
  await second.sees("#population", "6");
  await first.page.bringToFront();
  await first.press("Shift+ArrowLeft", "t");
  await first.seesDrawings("Glider 7");
  await second.page.bringToFront();
  await second.press("Shift+ArrowDown", "t");
  await second.seesDrawings("Glider 5", "Glider 7");
});
