import assert from "node:assert/strict";
import { test } from "./support.js";

test("names and comments stay text", async (open) => {
  const user = await open("block");
  const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  await user.drop(`${markup}.rle`, `#N ${markup}\n#O ${markup}\n#C ${markup}\nx = 1, y = 1\no!`);
  await user.page.click("#title");
  for (const id of ["#title", "#notes-name", "#notes-author", "#notes-comments"]) await user.sees(id, markup);
  await user.drop(`${markup}.rle`, `x = 1, y = 1\no${markup}!`);
  await user.sees("#notices", (text) => text.includes(markup));
  assert.equal(await user.page.locator(":is(header, main) :is(img, script)").count(), 0);
  await user.press("Control+s");
  assert.match((await user.download()).name, /^[a-z0-9-]+\.rle$/);
});

test("bad input gets a message with its place, and changes nothing", async (open) => {
  const user = await open("glider");
  await user.drop("bad.rle", "x = 3, y = 3\nbo$2b?o!");
  await user.sees("#notices", /Cannot open bad\.rle: line 2, column 6[\s\S]*\^/);
  await user.paste("/etc/passwd");
  await user.sees("#notices", /Cannot paste that/);
  await user.page.click("#rule-button");
  await user.type("Name or notation", "B3/S239");
  await user.sees("#rule-form .error", /B3\/S239/);
  await user.press("Escape");
  assert.equal(await user.cells(), "bo$2bo$3o!");
  assert.ok(await user.page.getByRole("button", { name: "Undo" }).isDisabled());
});

test("a reload loses no edit", async (open) => {
  const user = await open("glider");
  await user.press("Space", "d");
  await user.drag([5, 5], [9, 5]);
  const before = await user.copy();
  await user.page.reload();
  await user.sees("#population", "10");
  assert.equal(await user.copy(), before);
});
