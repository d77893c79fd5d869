// node .ci/notices.js TARGET MANIFEST...: prints our licences, and those of the crates that the manifests' lock files
// put into a program for TARGET, which may be `all`. Crates that only run while building are left out.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{name: string, version: string, license: string, authors: string[], manifest_path: string}} Crate */

const OURS = `lifeplane is licensed under MIT or Apache-2.0, at your option. Both texts follow.

It holds the diagrams of the Life Lexicon, by Stephen A. Silver, Dave Greene and David Bell, converted to RLE. They
are licensed under CC BY-SA 3.0: https://creativecommons.org/licenses/by-sa/3.0/

It also holds parts of Rust's standard library, by the Rust Project Contributors, under MIT, and the crates below.
Where a crate offers a choice of licences, lifeplane takes MIT.`;

const COPYRIGHT_LINE = /^\W*copyright\s+(\(c\)|©|\d).*$/gim;
const TITLE_LINE = /^\W*(the )?mit licen[cs]e.*$/gim;

/** @param {string[]} words */
function cargo(...words) {
  return execFileSync("cargo", [...words, "--locked"], { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** @param {string} path */
function read(path) {
  return readFileSync(path, "utf8").replaceAll("\r", "");
}

/** @param {string} target @param {string} manifest @returns {Crate[]} */
function cratesIn(target, manifest) {
  const project = ["--manifest-path", manifest];
  const tree = cargo("tree", ...project, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const held = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {(Crate & {source: string | null})[]} */
  const all = JSON.parse(cargo("metadata", ...project, "--format-version", "1")).packages;
  return all.filter(({ name, version, source }) => source && held.has(`${name} v${version}`));
}

/** The texts that a copy of the crate must come with. @param {Crate} crate */
function licencesOf(crate) {
  const folder = dirname(crate.manifest_path);
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile());
  let names = files.map((file) => file.name).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  if (names.some((name) => /mit/i.test(name))) names = names.filter((name) => !/apache|zlib|0bsd/i.test(name));
  if (names.length > 0) return names.sort().map((name) => read(join(folder, name)));

  // Some crates name their licence and leave its file out.
  if (!/^MIT\b|\bOR MIT$/.test(crate.license)) throw new Error(`${crate.name} has no text for ${crate.license}`);
  const holders = crate.authors.map((author) => author.replace(/ *<.*/, "")).join(", ") || `the ${crate.name} authors`;
  return [read("LICENSE-MIT").replace(COPYRIGHT_LINE, `Copyright (c) ${holders}`)];
}

const [target, ...manifests] = process.argv.slice(2);
const crates = manifests.flatMap((manifest) => cratesIn(target, manifest));

// Licences that differ only in their copyright lines and their layout are printed once.
/** @type {Map<string, {text: string, holders: Set<string>}>} */
const licences = new Map();
for (const crate of crates.sort((a, b) => a.name.localeCompare(b.name, "en"))) {
  for (const whole of licencesOf(crate)) {
    const text = whole.replace(COPYRIGHT_LINE, "").replace(TITLE_LINE, "").trim();
    const wording = text.toLowerCase().replace(/\W/g, "");
    const licence = licences.get(wording) ?? { text, holders: new Set() };
    const copyrights = (whole.match(COPYRIGHT_LINE) ?? []).map((line) => `\n    ${line.trim()}`);
    licence.holders.add(`${crate.name} ${crate.version} (${crate.license})${copyrights.join("")}`);
    licences.set(wording, licence);
  }
}

const theirs = [...licences.values()].map(({ text, holders }) => `${[...holders].join("\n")}\n\n${text}`);
const sections = [OURS, read("LICENSE-MIT").trim(), read("LICENSE-APACHE").trim(), ...theirs];
console.log(sections.join(`\n\n${"-".repeat(80)}\n\n`));
