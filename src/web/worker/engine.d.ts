// The types of what wasm-bindgen makes of lib.rs.

type Bytes = Uint8Array<ArrayBuffer>;

export interface Carrier {
  /** A message for the page. */
  send(message: Bytes): void;
  /** Starts a task. Its result answers the page's `request`, or without one goes to `Engine.finish`. */
  start(ticket: number, request: number | undefined, task: Bytes): void;
  stop(ticket: number): void;
  /** The page's request wants one record of a drawing, or without a key the first line of each. */
  read(request: number, key: string | undefined): void;
  /** Stores a change to a drawing. The outcome must be reported to `Engine.stored`. */
  store(adds: string | undefined, record: Bytes, removes: string | undefined): void;
}

export class Engine {
  constructor(carrier: Carrier);
  receive(message: Uint8Array): void;
  finish(ticket: number, result: Uint8Array): void;
  store(): boolean;
  stored(fault: string | undefined): void;
  work(): number;
  edits(): number;
  snapshot(): string;
  restore(snapshot: string): void;
}

export function runTask(task: Uint8Array): Bytes;
export function recordOfSnapshot(snapshot: string, time: number): Bytes;

export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
