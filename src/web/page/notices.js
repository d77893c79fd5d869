// Messages and errors for the user: above the plane, or in the form that caused them.

import { all, byId, make } from "./dom.js";
import { setIcon } from "./icons.js";

/** A notice stays for READING_TIME milliseconds, plus TIME_PER_CHARACTER for each character. */
const READING_TIME = 2500;
const TIME_PER_CHARACTER = 60;
const MOST_NOTICES = 3;

/**
 * Formats a message from the engine for display. Such messages begin in lower case, put what was typed between
 * backticks, and may end with an excerpt that points at the fault.
 * @param {unknown} message
 * @returns {(Node | string)[]}
 */
export function worded(message) {
  const [first = "", ...excerpt] = (message instanceof Error ? message.message : String(message)).split("\n");
  const sentence = first.charAt(0).toUpperCase() + first.slice(1);
  const parts = sentence.split(/`([^`]*)`/).map((part, i) => (i % 2 ? make("code", {}, part) : part));
  return excerpt.length ? [...parts, make("pre", { className: "excerpt" }, excerpt.join("\n"))] : parts;
}

/**
 * Shows a notice above the plane. An error stays twice as long as other notices.
 * @param {unknown} message
 */
export function notify(message) {
  const list = byId("notices");
  const isError = message instanceof Error;
  /** @type {HTMLElement} */
  const close = make("button", { type: "button", ariaLabel: "Dismiss", onclick: () => notice.remove() });
  setIcon(close, "close");
  const text = make("div", {}, ...worded(message));
  const notice = make("div", { className: isError ? "notice failure" : "notice" }, text, close);
  const others = [...list.children].filter((other) => other.textContent !== notice.textContent);
  list.replaceChildren(...others.slice(1 - MOST_NOTICES), notice);
  const time = READING_TIME + TIME_PER_CHARACTER * text.textContent.length;
  setTimeout(() => notice.remove(), isError ? 2 * time : time);
}

/** Removes the error notices, once a later attempt has succeeded. */
export function dismissErrors() {
  for (const notice of all(".notice.failure")) notice.remove();
}

/**
 * @param {HTMLElement} form
 * @param {unknown} [error] If omitted, the form's error is cleared.
 */
export function showError(form, error) {
  form.querySelector(".error")?.replaceChildren(...(error ? worded(error) : []));
}

/** Clears the errors in all forms, since each applies only to the input that was last submitted. */
export function clearFormErrors() {
  for (const error of all("form .error")) error.replaceChildren();
}

/**
 * @param {string} id The form's id.
 * @param {() => Promise<unknown>} act
 */
export function onSubmit(id, act) {
  const form = byId(id, HTMLFormElement);
  form.addEventListener("input", () => showError(form));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearFormErrors();
    act().catch((error) => showError(form, error));
  });
  // A box of one row sends its form on Enter, like any field. Shift and Enter begins a new line.
  form.addEventListener("keydown", (event) => {
    const isShortBox = event.target instanceof HTMLTextAreaElement && event.target.rows === 1;
    if (!isShortBox || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
}
