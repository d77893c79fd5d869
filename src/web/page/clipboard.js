// The buttons that copy and paste. A page on plain http has no `navigator.clipboard`, and a browser may refuse it
// to any page. The user then copies or pastes in a box.

import { byId } from "./dom.js";
import { paste } from "./files.js";
import { notify, onSubmit } from "./notices.js";
import * as panels from "./panels.js";
import { command, frame } from "./viewer.js";

const pasteBox = byId("pasted", HTMLTextAreaElement);
const copyBox = byId("copied", HTMLTextAreaElement);

export async function pasteClipboard() {
  try {
    paste(await navigator.clipboard.readText());
  } catch {
    pasteBox.value = "";
    panels.open("paste");
    pasteBox.focus();
  }
}

/**
 * The older way to copy, which also works on plain http.
 * @param {string} text
 */
function copyByCommand(text) {
  let isCopied = false;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    isCopied = true;
  };
  addEventListener("copy", fill);
  document.execCommand("copy");
  removeEventListener("copy", fill);
  return isCopied;
}

/** @param {Promise<Blob>} blob */
async function copyByItem(blob) {
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

/**
 * If `text` fails, the clipboard stays as it is.
 * @param {Promise<BlobPart>} text
 * @param {string} notice Is shown once the clipboard has the text.
 */
export async function writeClipboard(text, notice) {
  const blob = text.then((part) => new Blob([part], { type: "text/plain" }));
  // Safari allows a write only while it handles the key press, so the write starts before the text has arrived.
  const [made, written] = await Promise.allSettled([blob, copyByItem(blob)]);
  if (made.status === "rejected") return notify(made.reason);
  if (written.status === "fulfilled") return notify(notice);
  copyBox.value = await made.value.text();
  if (copyByCommand(copyBox.value)) return notify(notice);
  panels.open("copy");
  copyBox.focus();
  copyBox.select();
}

/** @param {"copy" | "cut"} how */
export function copy(how) {
  const what = frame?.status.selection || frame?.status.preview ? "the selection" : "the pattern";
  const text = command({ do: how }).then(({ bytes }) => bytes);
  writeClipboard(text, `${how === "cut" ? "Cut" : "Copied"} ${what} as RLE`);
}

export function start() {
  onSubmit("paste-form", async () => {
    panels.close();
    await paste(pasteBox.value);
  });
  pasteBox.addEventListener("paste", () => setTimeout(() => pasteBox.form?.requestSubmit()));
}
