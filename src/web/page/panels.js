// The panel beside the plane, which shows one section at a time.

import { canvas } from "./canvas.js";
import { all, byId, setText, show } from "./dom.js";
import { clearFormErrors } from "./notices.js";
import { redraw } from "./viewer.js";

/** The name of the section that is open. @type {string | null} */
export let current = null;

/** @type {Map<string, () => void>} */
const openers = new Map();

/**
 * @param {string} name
 * @param {() => void} prepare Is called each time that the section opens.
 */
export function onOpen(name, prepare) {
  openers.set(name, prepare);
}

/** Whether the screen is so narrow that a panel takes room from the pattern. style/phone.css has the same width. */
export function isNarrow() {
  return matchMedia("(max-width: 640px)").matches;
}

/** On a small screen, the buttons of the panels are a menu that opens. */
export function showMenu(isOpen = byId("menu-button").ariaExpanded !== "true") {
  byId("menu-button").ariaExpanded = String(isOpen);
}

/** @param {string | null} name */
export function display(name) {
  current = name;
  showMenu(false);
  clearFormErrors();
  show("panel", name);
  for (const section of all("#panel section")) section.hidden = section.id !== `${name}-panel`;
  for (const button of all(":is(header, #view) [data-panel]"))
    button.ariaExpanded = String(button.dataset.panel === name);
  for (const button of all("nav [data-action=analyze]")) button.ariaExpanded = String(name === "analysis");
  if (name) {
    setText("panel-title", byId(`${name}-panel`).dataset.title ?? "");
    openers.get(name)?.();
  }
  redraw();
}

/**
 * Shows a section and focuses it. On a touch screen no field is focused, since the keyboard would hide the plane.
 * @param {string} name
 */
export function open(name) {
  display(name);
  const [field] = matchMedia("(hover: hover)").matches ? all(`#${name}-panel [data-focus]`) : [];
  // The keys scroll a section only if it has the focus.
  const section = Object.assign(byId(`${name}-panel`), { tabIndex: -1 });
  (field ?? section).focus();
  if (field instanceof HTMLInputElement) field.select();
}

export function close() {
  display(null);
  canvas.focus();
}

/** @param {string} name */
export function toggle(name) {
  if (current === name) close();
  else open(name);
}

/** Focuses the plane after a choice in the panel. On a phone it also closes the panel. */
export function returnToPlane() {
  if (isNarrow()) close();
  canvas.focus();
}
