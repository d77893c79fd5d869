// Patterns into and out of the page: what is pasted, files that are chosen or dropped, and downloads.

import { IS_EMBEDDED } from "./address.js";
import { byId, make } from "./dom.js";
import { dismissErrors, notify } from "./notices.js";
import { carry, hover } from "./pointer.js";
import { command, tell } from "./viewer.js";

const LARGEST_FILE = 2 ** 28;

/** The input of the latest paste. */
let pasted = new Uint8Array();

/**
 * @param {Blob | string} input
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function bytesOf(input) {
  if (typeof input === "string") return new TextEncoder().encode(input);
  if (input.size > LARGEST_FILE) throw new Error("the file is over the 256 MiB that can be read");
  return new Uint8Array(await input.arrayBuffer());
}

/** @param {Blob | string} input A file, its text, or a built-in name. */
export async function open(input) {
  const name = input instanceof File ? input.name : undefined;
  await command({ do: "open", name }, await bytesOf(input));
  dismissErrors();
}

/** @param {File | undefined} file */
function openFile(file) {
  if (file) open(file).catch((error) => notify(new Error(`cannot open ${file.name}: ${error.message}`)));
}

/** @param {Blob | string} input A file, its text, or a built-in name. */
export async function paste(input) {
  try {
    const bytes = await bytesOf(input);
    const at = hover;
    await command({ do: "paste", at }, bytes);
    dismissErrors();
    pasted = bytes;
    carry(true, at);
  } catch (error) {
    notify(new Error(`cannot paste that: ${/** @type {Error} */ (error).message}`));
  }
}

export function pasteAsBoard() {
  tell({ do: "open" }, pasted);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {EventTarget | null} target */
export function takesText(target) {
  return (
    target instanceof Element && target.matches("input:not([type=checkbox], [type=radio], [type=range]), textarea")
  );
}

export function start() {
  if (IS_EMBEDDED) return;
  const chooser = byId("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    openFile(chooser.files?.[0]);
    chooser.value = "";
  });
  addEventListener("paste", (event) => {
    if (takesText(event.target) || !event.clipboardData) return;
    event.preventDefault();
    paste(event.clipboardData.files[0] ?? event.clipboardData.getData("text/plain"));
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer?.files ?? [];
    if (!file && takesText(event.target)) return;
    event.preventDefault();
    if (file) openFile(file);
    else paste(event.dataTransfer?.getData("text/plain") ?? "");
  });
}
