// LIFEPLANE=target/release/lifeplane node tests/bench/page.js [FILE...]
//
// Times the engine and the messages behind the page, on a screen of 1920 by 1080. Chromium holds the other end of the
// WebSocket and draws nothing. Each pattern runs and is panned at several scales: a 2048² soup, then the files.

import { basename, resolve } from "node:path";
import { launch, serve } from "../page/support.js";

const SECONDS = 2;

/** Runs in the browser. `scale` is the pixels along a cell, or null to fit. */
async function measure({ isSoup, rule, scale, speed, seconds }) {
  const socket = new WebSocket(`${location.href.replace("http", "ws").replace("style.css", "")}socket`);
  socket.binaryType = "arraybuffer";
  await new Promise((done) => socket.addEventListener("open", done));
  let [number, frames, status, onFrame] = [0, 0, null, () => {}];
  const send = (line) => socket.send(new TextEncoder().encode(`${JSON.stringify(line)}\n`));
  socket.onmessage = ({ data }) => {
    const bytes = new Uint8Array(data);
    const line = JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(10))));
    if (line.error) throw new Error(line.error);
    if (!line.frame) return;
    [status, frames] = [line.frame, frames + 1];
    send({ do: "drawn" });
    onFrame();
  };
  /** The milliseconds until a frame shows the command. */
  const command = (line) =>
    new Promise((done) => {
      const start = performance.now();
      send({ ...line, number: ++number });
      onFrame = () => status.seen >= number && done(performance.now() - start);
    });
  const wait = (time) => new Promise((done) => setTimeout(done, time));

  send({ do: "hello", id: "benchmark" });
  if (isSoup) {
    await command({ do: "resize", width: 2048, height: 2048 });
    await command({ do: "zoom", factor: 1 / status.scale });
    await command({ do: "fill", density: 0.5, seed: 1 });
  }
  await command({ do: "resize", width: 1920, height: 1080 });
  if (rule) await command({ do: "setRule", rule });
  await command({ do: "fit" });
  if (scale) await command({ do: "zoom", factor: scale / status.scale });
  await command({ do: "faster", times: speed + 1 });
  await command({ do: "run" });
  frames = 0;
  await wait(1000 * seconds);
  const rate = frames / seconds;
  const delays = [];
  for (let count = 0; count < 40; count++) {
    delays.push(await command({ do: "pan", by: [3, 2] }));
    await wait(7);
  }
  delays.sort((a, b) => a - b);
  return { scale: status.scale, rate, usual: delays[delays.length / 2], worst: delays.at(-1) };
}

const browser = await launch();
const jobs = [
  ...[null, 0.5, 1, 8].map((scale) => ({ scale, speed: 0 })),
  { scale: 0.5, speed: 40, rule: "B34/S34" },
  ...process.argv.slice(2).flatMap((file) => [null, 1 / 16, 1].map((scale) => ({ file, scale, speed: 6 }))),
];
console.log("pattern\tleap\tcells a pixel\tframes a second\tms to answer a pan\tat worst");
for (const { file, rule, scale, speed } of jobs) {
  const cleanups = [];
  const { address } = await serve({ after: (it) => cleanups.unshift(it) }, [
    file ? resolve(file) : "o!",
    "--no-browser",
  ]);
  const page = await browser.newPage();
  await page.goto(`${address}style.css`);
  const found = await page.evaluate(measure, { isSoup: !file, rule, scale, speed, seconds: SECONDS });
  const figures = [(1 / found.scale).toPrecision(3), ...[found.rate, found.usual, found.worst].map(Math.round)];
  console.log([file ? basename(file) : `soup ${rule ?? ""}`, `2^${speed}`, ...figures].join("\t"));
  await page.close();
  for (const cleanup of cleanups) cleanup();
}
await browser.close();
