// Draws what Rotor sends, and keeps the connection alive. app/serve/tiled_picture.hpp describes a picture's bytes.
import { chooseFile, sendSize, startInput } from "./input.js";

/**
 * @typedef {{type: "welcome", presenter: boolean} | {type: "download", url: string, name: string} |
 *   {type: "fullscreen", on: boolean} | {type: "copy", text: string} | {type: "choose"} | {type: "pong"}} Message
 */

const PING_MS = 4000;
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

/** @type {WebSocket} */
let socket;
let hasStarted = false;
let isAnswered = true;
let failures = 0;
let drawing = Promise.resolve();

/** @param {string} text */
function send(text) {
  if (socket.readyState === WebSocket.OPEN) socket.send(text);
}

/** @param {string} text */
function showBriefly(text) {
  output.textContent = text;
  setTimeout(() => {
    if (output.textContent === text) output.textContent = "";
  }, 8000);
}

/** @type {import("./input.js").Page} */
const page = { canvas, send: (event) => send(JSON.stringify(event)), showBriefly };

/** @param {boolean} on */
function setFullScreen(on) {
  // A browser may refuse, and an iPhone has no such thing. The picture then stays in the page.
  if (on) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

/** @param {ArrayBuffer} bytes */
async function draw(bytes) {
  const view = new DataView(bytes);
  const number = (/** @type {number} */ at) => view.getInt32(at, true);
  const tiles = [];
  for (let at = 8; at < bytes.byteLength; at += 12 + number(at + 8)) {
    const jpeg = new Blob([new Uint8Array(bytes, at + 12, number(at + 8))], { type: "image/jpeg" });
    tiles.push(createImageBitmap(jpeg).then((bitmap) => ({ bitmap, left: number(at), top: number(at + 4) })));
  }
  // All at once, so that no frame is seen half drawn.
  const decoded = await Promise.all(tiles);
  if (canvas.width !== number(0) || canvas.height !== number(4)) [canvas.width, canvas.height] = [number(0), number(4)];
  for (const { bitmap, left, top } of decoded) {
    context.drawImage(bitmap, left, top);
    bitmap.close();
  }
  // A hidden tab asks for no more.
  if (document.hidden) await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
}

/** @param {boolean} presenter */
function welcome(presenter) {
  failures = 0;
  output.textContent = "";
  if (presenter) sendSize(page);
  if (hasStarted) return;
  hasStarted = true;
  if (presenter) return startInput(page);
  canvas.addEventListener("dblclick", () => setFullScreen(!document.fullscreenElement));
}

/** @param {Message} message */
function obey(message) {
  if (message.type === "welcome") welcome(message.presenter);
  if (message.type === "fullscreen") setFullScreen(message.on);
  if (message.type === "choose") chooseFile(page);
  if (message.type === "copy") navigator.clipboard?.writeText(message.text).catch(() => {});
  if (message.type === "download") {
    Object.assign(document.createElement("a"), { href: message.url, download: message.name }).click();
  }
}

function connect() {
  const own = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket = own;
  isAnswered = true;
  own.binaryType = "arraybuffer";
  own.onclose = reconnect;
  own.onmessage = ({ data }) => {
    isAnswered = true;
    if (typeof data === "string") return obey(JSON.parse(data));
    drawing = drawing.then(() => draw(data)).then(
      () => own.send("seen"),
      () => own.close(),
    );
  };
}

function reconnect() {
  socket.onclose = socket.onmessage = null;
  socket.close();
  ++failures;
  if (failures > 1) output.textContent = "Reconnecting… If Rotor was started again, it has a new address.";
  setTimeout(connect, Math.min(100 * 2 ** failures, 2000));
}

// A connection can break without a word, as when a laptop changes its network.
let unanswered = 0;
setInterval(() => {
  unanswered = isAnswered ? 0 : unanswered + 1;
  isAnswered = false;
  if (unanswered >= 3 && socket.onclose) reconnect();
  else send("ping");
}, PING_MS);

connect();
