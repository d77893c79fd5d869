import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BINARY, eventually, newFolder, test } from "./support.js";

const EXAMPLE = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]";

/** The pixels along a cell of a small board. */
const SCALE = 64;

async function exported(user) {
  await user.click("Export");
  const { bytes } = await user.download();
  await user.click("Board");
  return bytes.toString().trim();
}

test("a pasted array is a board under each kind of edge", async (open) => {
  const user = await open();
  await user.paste(EXAMPLE);
  await user.sees("#board-size", "4 rows × 3 columns");
  await user.sees("#border-text", /first matters in generation 3\./);
  await user.seesColour("dying", 0.3, -1.2, SCALE);
  await user.seesColour("cell", 1.3, -0.2, SCALE);
  await user.seesColour("wall", -3, 0.2, SCALE);
  await user.press("Space");
  assert.equal(await exported(user), "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]");

  await user.click("Go there");
  await user.press("Space");
  assert.equal(await exported(user), "[[0,0,0],[0,0,0],[0,0,1],[0,1,1]]");
  await user.page.getByRole("radio", { name: "Infinite" }).check();
  await user.sees("#population", "5");
  assert.equal(await exported(user), "[[0,0,0],[0,0,1],[0,0,0],[0,1,1]]");
  await user.page.getByRole("radio", { name: "Wrapping" }).check();
  await user.press("Backspace", "Space");
  await user.sees("#border-text", /first matters in generation 1\./);
  const wrapped = execFileSync(BINARY, ["step", EXAMPLE, "-g", "4", "--edges", "wrap"], { encoding: "utf8" });
  assert.equal(await exported(user), wrapped.trim());
});

test("the command that is shown writes the same file", async (open, t) => {
  const folder = newFolder(t);
  const env = { PATH: `${dirname(BINARY)}:${process.env.PATH}` };
  const user = await open("acorn");
  const compare = async (extension, isSeries) => {
    await user.click("Export");
    await user.page.selectOption("#format", extension);
    await user.page.getByLabel("A series of frames").setChecked(isSeries);
    const { name, bytes } = await user.download();
    const isCurrent = (text) => text.endsWith(name) && text.includes("--every") === isSeries;
    const command = await eventually(() => user.text("#command"), isCurrent);
    if (await user.page.isVisible("#save-source")) {
      const source = await user.download("#save-source");
      writeFileSync(join(folder, source.name), source.bytes);
    }
    execFileSync("sh", ["-c", command], { cwd: folder, env });
    assert.deepEqual(readFileSync(join(folder, name)), bytes, command);
    await user.click("Board");
  };

  await user.press("s", ...Array(9).fill("Space"));
  await user.drag([-3, -4], [8, 6]);
  await user.click("Make a board");
  await user.sees("#board-size", "11 rows × 12 columns");
  await compare("npy", true);
  await compare("png", false);
  await user.page.getByRole("radio", { name: "Wrapping" }).check();
  await compare("gif", true);
  await user.page.getByRole("radio", { name: "Infinite" }).check();
  await user.press("g");
  await user.type("Generation", "3000");
  await user.click("Board");
  await user.settle();
  await compare("csv", false);
});
