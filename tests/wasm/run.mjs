// node run.mjs PROGRAM.wasm: runs its `main`, and fails if that panics.
//
// Users get their imports from wasm-bindgen, which takes minutes to install. The library needs only
// `performance.now()`, so these few lines stand in for it. Any other import that is called fails.
import { readFileSync } from "node:fs";

const AN_OBJECT = 10_000;
let readings = 0;
function now() {
  readings++;
  return performance.now();
}
const standIns = [
  [/_now_/, now],
  [/static_accessor|_performance_|clone_ref/, () => AN_OBJECT],
  [/is_undefined|drop_ref/, () => 0],
  [/externref_statics_end/, () => AN_OBJECT + 1],
];

const program = new WebAssembly.Module(readFileSync(process.argv[2]));
const imports = {};
for (const { module, name } of WebAssembly.Module.imports(program)) {
  const refuse = () => {
    throw new Error(`the program called ${name}`);
  };
  imports[module] ??= {};
  imports[module][name] = standIns.find(([names]) => names.test(name))?.[1] ?? refuse;
}
const status = new WebAssembly.Instance(program, imports).exports.main(0, 0);
if (status !== 0 || readings === 0) throw new Error(`status ${status}, ${readings} clock readings`);
console.log("WebAssembly: ok");
