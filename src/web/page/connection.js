// Carries messages to `lifeplane open` and back, over a WebSocket.

import { byId, setText, show } from "./dom.js";

/** Whether a link to this page works for others. */
export const IS_PUBLIC = false;

/**
 * The user's settings, as a query string. They are kept in a cookie because other browser storage is tied to the port,
 * which changes each time the server starts.
 */
export const settings = {
  read: () => document.cookie.match(/(?:^|; )lifeplane=([^;]*)/)?.[1] ?? "",
  /** @param {string} text */
  write(text) {
    // biome-ignore lint/suspicious/noDocumentCookie: older browsers have no cookieStore.
    document.cookie = `lifeplane=${text}; path=/; max-age=${400 * 24 * 60 * 60}; samesite=strict`;
  },
};

/** The server closes with this code when another tab has taken over. */
const REPLACED = 4000;
const RETRY_TIME = 500;

/** @param {import("./messages.js").Listener} listener */
export function connect(listener) {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    show("connection", false);
    listener.opened((message) => socket.send(message));
  };
  socket.onmessage = (event) => listener.received(new Uint8Array(event.data));
  socket.onclose = ({ code }) => {
    listener.closed();
    const isReplaced = code === REPLACED;
    setText(
      "connection-text",
      isReplaced
        ? "This plane is now open in another tab, with all its edits."
        : "Trying to reach lifeplane again. If you have stopped it, your drawings are there when you start it again.",
    );
    show("use-here", isReplaced);
    show("connection", true);
    if (isReplaced) byId("use-here").onclick = () => location.reload();
    else setTimeout(connect, RETRY_TIME, listener);
  };
}
