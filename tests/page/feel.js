import assert from "node:assert/strict";
import { DESKTOP, EMPTY, eventually, PHONE, test } from "./support.js";

const PANELS = [
  "build",
  "patterns",
  "board",
  "file",
  "drawings",
  "share",
  "help",
  "notes",
  "rule",
  "go",
  "plot",
  "look",
];

/** What is wrong with the controls that show. */
function faults() {
  const controls = [...document.querySelectorAll("button, input, select, textarea, canvas")];
  return controls.flatMap((control) => {
    const { left, right } = control.getBoundingClientRect();
    const target = (control.closest("label") ?? control).getBoundingClientRect();
    const name = control.ariaLabel || control.labels?.[0]?.textContent || control.textContent;
    const hasShownName = control.querySelector("span")?.checkVisibility();
    const found = [
      !name?.trim() && "has no label",
      (left < 0 || right > document.documentElement.clientWidth + 0.5) && "is off the screen",
      control.closest(".rail") && right > document.querySelector("#plane").offsetWidth && "covers the panel",
      Math.min(target.width, target.height) < (navigator.maxTouchPoints ? 44 : 18) && "is too small",
      navigator.maxTouchPoints && control.matches(":is(nav, .rail) button") && !hasShownName && "has no name",
    ];
    return control.checkVisibility() ? found.filter(Boolean).map((it) => `${control.outerHTML} ${it}`) : [];
  });
}

for (const [size, device] of [
  ["a desktop", DESKTOP],
  ["a narrow phone", { ...PHONE, viewport: { width: 320, height: 600 } }],
  ["a phone on its side", { ...PHONE, viewport: { width: 667, height: 375 } }],
]) {
  test(`on ${size} every control is labelled and within reach, and the pattern gets the room`, async (open) => {
    const user = await open("gosper-glider-gun", device);
    const { width, height } = await user.page.locator("#cells").boundingBox();
    assert.ok(width === device.viewport.width && height > 0.6 * device.viewport.height);
    await user.press("t", "Control+a", ...Array(11).fill("+"));
    await user.page.locator("#selection-bar").waitFor();
    assert.deepEqual(await user.page.evaluate(faults), []);
    for (const panel of PANELS) {
      await user.openPanel(panel);
      await user.settle();
      assert.deepEqual(await user.page.evaluate(faults), []);
    }
  });
}

test("it follows the system from light to dark", async (open) => {
  const user = await open("glider");
  await user.seesColour("cell", 0, -1);
  const light = await user.colourAt(5, 5);
  await user.page.emulateMedia({ colorScheme: "dark" });
  await eventually(
    () => user.colourAt(5, 5),
    (dark) => light > "#f0" && dark < "#20",
  );
  await user.seesColour("plane", 5, 5);
});

test("the keyboard alone draws, selects, moves and reaches the buttons", async (open) => {
  const user = await open(EMPTY);
  await user.press("t", "Shift+ArrowRight", "t", "Shift+ArrowDown", "t", "v", "ArrowRight", "Enter");
  await user.press("m", "ArrowDown", "ArrowLeft", "Enter");
  await user.settle();
  await user.press("Escape", "?", "PageDown");
  await eventually(() => user.page.locator("#help-panel").evaluate((it) => it.scrollTop > 0), true);
  await user.press("Escape");
  assert.equal(await user.cells(), "2o2$o!");
  while ((await user.page.evaluate(() => document.activeElement.ariaLabel)) !== "One generation on") {
    await user.press("Tab");
  }
  await user.press("Enter");
  await user.sees("#generation", "1");
});

test("input is answered during a step that never ends", async (open) => {
  const user = await open("x = 3, y = 2, rule = B2/S\nobo$2o!");
  await user.press("g");
  await user.type("Generation", "2^40");
  await user.sees("#generation-label", "Going to 1,099,511,627,776");
  await user.sees("#generation", (text) => text.length > 2);
  await user.press("]");
  await user.sees("#scale", "28 px a cell");
  await user.click("Pause");
  await user.sees("#generation-label", "Generation");
  await user.press("Control+z");
  await user.sees("#population", "4");
});
