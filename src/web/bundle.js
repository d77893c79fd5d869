// The last step of ./build: puts the page, the worker and the engine into one HTML file.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";

const LARGEST_GZIPPED = 1_500_000;

/** Where imports of these names lead in the single file. @type {Record<string, string>} */
const REPLACED = {
  "./connection.js": "src/web/worker/connection.js",
  "./engine.js": "target/web/engine.js",
};

/** @param {string} entry */
async function bundled(entry) {
  /** @type {import("esbuild").Plugin} */
  const replacing = {
    name: "replacing",
    setup: ({ onResolve }) =>
      onResolve({ filter: /\.js$/ }, ({ path }) => (REPLACED[path] ? { path: resolve(REPLACED[path]) } : null)),
  };
  const options = { bundle: true, minify: true, write: /** @type {const} */ (false), plugins: [replacing] };
  return (await build({ entryPoints: [entry], ...options })).outputFiles[0].text;
}

/** @param {string} text */
function allowing(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const entries = ["page/style.css", "page/main.js", "worker/worker.js"];
const [style, page, worker] = await Promise.all(entries.map((entry) => bundled(`src/web/${entry}`)));
// Zopfli packs it a twentieth smaller than zlib does, in the same format.
const packed = await gzipAsync(readFileSync("target/web/engine_bg.wasm"), { numiterations: 1 });
const engine = Buffer.from(packed).toString("base64");
const policy = [
  "default-src 'none'",
  `script-src ${allowing(page)} 'wasm-unsafe-eval'`,
  `style-src ${allowing(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const notices = readFileSync("target/web/NOTICES.txt", "utf8").replaceAll("&", "&amp;").replaceAll("<", "&lt;");

const html = readFileSync("src/web/page/index.html", "utf8")
  .replace("<!-- NOTICES -->", () => notices)
  .replace(/<link rel="stylesheet".*\n<script.*/, () =>
    [
      `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
      `<style>${style}</style>`,
      `<script type="module">${page}</script>`,
    ].join("\n"),
  )
  .replace("</body>", () =>
    [
      `<script id="worker" type="text/plain">${worker}</script>`,
      `<script id="engine" type="text/plain">${engine}</script>`,
      "</body>",
    ].join("\n"),
  );

const size = gzipSync(html).length;
if (size > LARGEST_GZIPPED) throw new Error(`the page is ${size} bytes gzipped, and may be ${LARGEST_GZIPPED}`);
writeFileSync("target/web/lifeplane.html", html);
console.log(`target/web/lifeplane.html: ${Buffer.byteLength(html)} bytes, ${size} gzipped`);
