// A message in either direction: a line of JSON, and after it any bytes. src/web/message.rs has the other side.

const NEWLINE = 10;

/**
 * @param {object} line
 * @param {Uint8Array} [bytes]
 */
export function encode(line, bytes = new Uint8Array()) {
  const start = new TextEncoder().encode(`${JSON.stringify(line)}\n`);
  const message = new Uint8Array(start.length + bytes.length);
  message.set(start);
  message.set(bytes, start.length);
  return message;
}

/** @param {Uint8Array<ArrayBuffer>} message */
export function decode(message) {
  const end = message.indexOf(NEWLINE);
  return { line: JSON.parse(new TextDecoder().decode(message.subarray(0, end))), bytes: message.subarray(end + 1) };
}
