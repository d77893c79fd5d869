// The page's address, whose fragment may hold a link. The engine reads that; the page only looks for `embed`.

export const IS_EMBEDDED = /[#&]embed(&|$)/.test(location.hash);

/**
 * Adds to what this entry of the history remembers over a reload.
 * @param {object} notes
 * @param {string} [link] A new fragment.
 */
export function noteInHistory(notes, link) {
  history.replaceState({ ...history.state, ...notes }, "", link && `#${link}`);
}

/** Whether the fragment has yet to be opened. After a reload, the edits made since then count. */
export function isLinkNew() {
  return location.hash.length > 1 && (IS_EMBEDDED || !history.state?.isOpened);
}

/** @param {string} link */
export function addressOf(link) {
  return `${location.href.split("#")[0]}#${link}`;
}
