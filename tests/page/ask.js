import assert from "node:assert/strict";
import { test } from "./support.js";

test("one click gives the verdict on the whole or on a selection", async (open) => {
  const user = await open("r-pentomino");
  await user.click("Analyze");
  await user.sees("#verdict", /^Stabilizes at generation 1,103, with 116 cells\.[\s\S]*8\s+block/);
  await user.press("s");
  await user.drag([-1, -1], [0, 0]);
  await user.paste("2o$2o!");
  await user.sees("#selection-size", "2 × 2");
  await user.drag([10, 10]);
  await user.drag([7, 7], [13, 13]);
  await user.click("Analyze");
  await user.sees("#verdict", /^A still life of 4 cells/);
});

test("a long analysis leaves the plane alive, and can be cancelled", async (open) => {
  const user = await open("x = 2, y = 2, rule = B34/S34:T1000,1000\n2o$2o!");
  await user.press("5", "a", "Space");
  await user.sees("#generation", "1");
  assert.equal(await user.text("#verdict"), "Working…");
  await user.page.click("#stop-analysis");
  await user.sees("#verdict", "Cancelled.");
  await user.press("Control+z", "Control+z", "a");
  await user.sees("#verdict", /^A still life/);
});

test("pointing at an object names it", async (open) => {
  const user = await open("pulsar");
  await user.point(-3, -6);
  await user.sees("#object-name", "pulsar: oscillator with period 3");
  await user.point(25, 0);
  await user.page.locator("#object-name").waitFor({ state: "hidden" });
});
