// The types of what wasm-bindgen makes of lib.rs.

export interface Carrier {
  send(message: Uint8Array<ArrayBuffer>): void;
  start(request: number, task: Uint8Array<ArrayBuffer>): void;
  stop(request: number): void;
}

export class Engine {
  constructor(carrier: Carrier);
  receive(message: Uint8Array): void;
  work(): number;
  edits(): number;
  snapshot(): string;
  restore(snapshot: string): void;
}

export function runTask(task: Uint8Array): Uint8Array<ArrayBuffer>;

export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
