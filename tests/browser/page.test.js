import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

import { QUIET, serve, until } from "./rotor.js";

// Shares of the picture, at 16:9.
const TISSUE = [0.47, 0.48];
const HEART_TAB = [0.068, 0.02];
const MEMBRANES_TAB = [0.112, 0.02];

let browser;
before(async () => (browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--no-sandbox"] })));
after(() => browser.close());

function colourAt(page, place) {
  return page.evaluate(([x, y]) => {
    const canvas = document.querySelector("canvas");
    return [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data];
  }, place);
}

const isBright = async (page, place) => (await colourAt(page, place))[0] > 200;
const sizeOf = (page) => page.evaluate(() => ["width", "height"].map((side) => document.querySelector("canvas")[side]).join("x"));
const pixelOf = ([x, y]) => [1280 * x, 720 * y];

async function open(t, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  await until(async () => (await sizeOf(page)) === "1280x720" && isBright(page, HEART_TAB));
  return page;
}

async function start(t, options) {
  const rotor = await serve();
  t.after(async () => assert.equal(await rotor.stop(), 0));
  return [await open(t, rotor.presenter, options), rotor];
}

async function download(page, key) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.keyboard.press(key)]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

test("a click stimulates the tissue, and the audience sees it but cannot", async (t) => {
  const [page, rotor] = await start(t);
  const audience = await open(t, rotor.audience);
  await page.keyboard.press("Space");
  await audience.mouse.click(...pixelOf([0.35, 0.3]));
  assert.ok(!(await isBright(page, TISSUE)));
  await page.mouse.click(...pixelOf(TISSUE));
  await until(async () => (await isBright(page, TISSUE)) && isBright(audience, TISSUE));
  assert.ok(!(await isBright(page, [0.35, 0.3])));
});

test("a finger works as the pointer", async (t) => {
  const [page] = await start(t, { hasTouch: true });
  await page.touchscreen.tap(...pixelOf(TISSUE));
  await until(() => isBright(page, TISSUE));
});

test("panels switch by click and by key, and the picture follows the page's size", async (t) => {
  const [page] = await start(t);
  await page.mouse.click(...pixelOf(MEMBRANES_TAB));
  await until(async () => (await isBright(page, MEMBRANES_TAB)) && !(await isBright(page, HEART_TAB)));
  for (let panel = 0; panel < 3; ++panel) await page.keyboard.press("Control+ArrowRight");
  await until(() => isBright(page, HEART_TAB));
  await page.setViewportSize({ width: 1500, height: 900 });
  await until(async () => (await sizeOf(page)) === "1500x900");
});

test("the wheel zooms, F5 fills the screen, and B blanks it", async (t) => {
  const [page] = await start(t);
  await page.keyboard.press("Space");
  await page.mouse.click(...pixelOf(TISSUE));
  await page.mouse.wheel(0, -900);
  await until(() => isBright(page, [TISSUE[0] + 0.06, TISSUE[1]]));
  await page.keyboard.press("F5");
  await until(() => page.evaluate(() => document.fullscreenElement !== null));
  await page.keyboard.press("b");
  await until(async () => (await colourAt(page, TISSUE)).slice(0, 3).every((part) => part < 3));
});

test("a dropped file opens, and a PNG of it downloads", async (t) => {
  const [page] = await start(t);
  const text = QUIET.replace("Quiet", "Dropped") + "[[stimulus]]\nfrom = [0, 0]\nto = [1, 1]\n";
  await page.evaluate((contents) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([contents], "my scenario.toml"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, text);
  await until(() => isBright(page, TISSUE));
  const { name, bytes } = await download(page, "p");
  assert.match(name, /^dropped-t\d+\.png$/);
  assert.equal(bytes.subarray(1, 4).toString(), "PNG");
  assert.ok(bytes.subarray(-8).includes("IEND"));
});

test("keys go by their character, and typing reaches a field", async (t) => {
  const [page] = await start(t);
  // Dvorak has its D, which defibrillates, where a US keyboard has H.
  await page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { key: "d", code: "KeyH" })));
  await until(() => isBright(page, TISSUE));
  await page.keyboard.press("Control+k");
  await until(async () => !(await isBright(page, HEART_TAB)));
  await page.keyboard.type("Caf", { delay: 100 });
  await page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { key: "é", code: "Digit2" })));
  const files = [];
  page.on("download", (file) => files.push(file));
  await page.keyboard.press("Enter");
  const lecture = await until(() => files.find((file) => file.suggestedFilename() === "my-lecture.toml"));
  assert.match(readFileSync(await lecture.path(), "utf8"), /caption = "Café"/);
});

test("a broken connection mends itself, and a closed tab loses nothing", async (t) => {
  const rotor = await serve();
  t.after(() => rotor.stop());
  const address = new URL(rotor.presenter);
  const port = address.port;
  const sockets = [];
  const tunnel = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise((listening) => tunnel.listen(0, "127.0.0.1", listening));
  const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
  t.after(() => cut(tunnel.close()));
  address.port = tunnel.address().port;

  const page = await open(t, address.href);
  await page.keyboard.press("Space");
  await page.mouse.click(...pixelOf(TISSUE));
  await until(() => isBright(page, TISSUE));
  const reconnected = page.waitForEvent("websocket").then((socket) => socket.waitForEvent("framereceived"));
  cut();
  await reconnected;
  await page.mouse.click(...pixelOf([0.35, 0.3]));
  await until(() => isBright(page, [0.35, 0.3]));

  await page.close();
  const again = await open(t, rotor.presenter);
  await until(async () => (await isBright(again, TISSUE)) && isBright(again, [0.35, 0.3]));
});
