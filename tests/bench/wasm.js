// cargo build --release && src/web/build --example bench && node tests/bench/wasm.js
//
// Times the library in WebAssembly against the binary on one AVX2 core, on workloads.tsv and series.tsv. Each time is
// the least of three, with loading. GOLLY_PATTERNS names the folder of patterns if it is not Debian's.

import { execFileSync } from "node:child_process";
import { createCipheriv } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

const ROUNDS = 3;
const folder = process.env.GOLLY_PATTERNS ?? "/usr/share/golly/Patterns";
const scratch = mkdtempSync(join(tmpdir(), "lifeplane-"));
const module = new WebAssembly.Module(readFileSync("target/web/bench_bg.wasm"));

/** `soup-SIDE-SEED` is a square with half its cells alive. Other names are Golly's files. */
function fileOf(name) {
  const [, side, seed] = name.match(/^soup-(\d+)-(\d+)$/) ?? [];
  if (!side) {
    const found = readdirSync(folder, { recursive: true }).find((path) => basename(path) === name);
    return found && join(folder, found);
  }
  const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16));
  const row = () => Array.from(noise.update(Buffer.alloc(Number(side))), (byte) => "bo"[byte & 1]).join("");
  writeFileSync(join(scratch, name), `x = ${side}, y = ${side}\n${Array.from({ length: side }, row).join("$\n")}!`);
  return join(scratch, name);
}

function timed(work) {
  const start = performance.now();
  const stats = Buffer.from(work());
  return { stats, seconds: (performance.now() - start) / 1000 };
}

let instances = 0;
for (const list of ["workloads", "series"]) {
  const rows = readFileSync(`tests/bench/${list}.tsv`, "utf8").trim().split("\n").slice(1);
  const ratios = [];
  console.log(`${list}\trule\tgenerations\tevery\tnative\tWebAssembly\tratio`);
  for (const [name, rule, generations, engines, every] of rows.map((row) => row.split("\t"))) {
    const file = engines.includes("auto") && fileOf(name);
    if (!file) continue;
    const words = ["run", file, "--rule", rule, "-g", generations, "--threads", "1", "--to", "stats"];
    const options = { env: { LIFEPLANE_SIMD: "avx2" }, maxBuffer: 2 ** 30, stdio: ["ignore", "pipe", "ignore"] };
    let [native, wasm] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      // Each run gets fresh memory, as a process does.
      const { initSync, run } = await import(`../../target/web/bench.js?${instances++}`);
      initSync({ module });
      const ours = timed(() => run(readFileSync(file), rule, BigInt(generations), every && BigInt(every)));
      const binary = timed(() =>
        execFileSync("target/release/lifeplane", every ? [...words, "--every", every] : words, options),
      );
      if (!ours.stats.equals(binary.stats)) throw new Error(`the results differ for ${name}`);
      [native, wasm] = [Math.min(native, binary.seconds), Math.min(wasm, ours.seconds)];
    }
    ratios.push(wasm / native);
    console.log(
      [name, rule, generations, every, ...[native, wasm, wasm / native].map((it) => it.toPrecision(3))].join("\t"),
    );
  }
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  console.log(`geometric mean ${mean.toFixed(2)}, worst ${Math.max(...ratios).toFixed(2)}\n`);
}
rmSync(scratch, { recursive: true });
