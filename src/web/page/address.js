// The page's address, whose fragment may hold a link. The engine reads that; the page only looks for `embed`.

export const IS_EMBEDDED = /[#&]embed(&|$)/.test(location.hash);

/**
 * Stores `notes` in the browser's current history entry, where they survive a reload.
 * @param {object} notes
 * @param {string} [link] A new fragment.
 */
export function noteInHistory(notes, link) {
  history.replaceState({ ...history.state, ...notes }, "", link && `#${link}`);
}

/** Whether the fragment has yet to be opened. A reload does not open it again, so that later edits are kept. */
export function isLinkNew() {
  return location.hash.length > 1 && (IS_EMBEDDED || !history.state?.isOpened);
}

/** @param {string} link */
export function addressOf(link) {
  return `${location.href.split("#")[0]}#${link}`;
}
