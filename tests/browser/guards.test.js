import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import WebSocket from "ws";

import { serve, until } from "./rotor.js";

let rotor;
before(async () => (rotor = await serve("--size", "1280x720")));
after(async () => assert.equal(await rotor.stop(), 0));

/** The path goes as it is written. */
async function statusOf(address, path, { body, ...options } = {}) {
  const asking = request(address, { path: new URL(address).pathname + path, ...options });
  asking.on("error", () => {}).end(body);
  const [response] = await once(asking, "response");
  response.resume();
  return response.statusCode;
}

async function watch(address, { acknowledges = true, ...options } = {}) {
  const socket = new WebSocket(address.replace("http", "ws") + "socket", options);
  Object.assign(socket, { pictures: 0, messages: [] });
  socket.on("message", (data, isBinary) => {
    if (!isBinary) return socket.messages.push(JSON.parse(data));
    ++socket.pictures;
    if (acknowledges) socket.send("seen");
  });
  await once(socket, "open");
  return socket;
}

function press(socket, key, code) {
  for (const down of [true, false]) socket.send(JSON.stringify({ type: "key", key, code, down, repeat: false }));
}

const downloadsOf = (socket) => socket.messages.filter((message) => message.type === "download");

test("it listens on loopback, and tells how to get there", () => {
  const { hostname, port } = new URL(rotor.presenter);
  assert.equal(hostname, "127.0.0.1");
  assert.ok(rotor.err.includes(`ssh -L ${port}:127.0.0.1:${port} `));
  assert.notEqual(rotor.presenter, rotor.audience);
});

test("nothing is served without a token", async () => {
  const root = new URL("/", rotor.presenter).href;
  const wrong = rotor.presenter.replace(/(.)\/$/, (_, last) => (last === "0" ? "1/" : "0/"));
  assert.equal(await statusOf(rotor.presenter, "page.js"), 200);
  for (const address of [root, wrong]) {
    for (const path of ["", "page.js", "export/0"]) assert.equal(await statusOf(address, path), 403);
    await assert.rejects(watch(address), /403/);
  }
});

test("a foreign Origin or Host gets nowhere, even with the token", async () => {
  for (const origin of ["http://example.org", "null", "http://127.0.0.1:1"]) {
    await assert.rejects(watch(rotor.presenter, { origin }), /403/);
    assert.equal(await statusOf(rotor.presenter, "upload", { method: "PUT", body: "x", headers: { origin } }), 403);
  }
  assert.equal(await statusOf(rotor.presenter, "", { headers: { host: "example.org" } }), 403);
});

test("the audience can send no input and fetch no file", async () => {
  const [presenter, audience, intruder] = await Promise.all([rotor.presenter, rotor.audience, rotor.audience].map((at) => watch(at)));
  press(intruder, "p", "KeyP");
  await once(intruder, "close");
  press(presenter, "p", "KeyP");
  const { url } = await until(() => downloadsOf(presenter)[0]);
  assert.equal(readdirSync(join(rotor.home, "Rotor")).length, 1);
  assert.equal(await statusOf(rotor.presenter, url), 200);
  assert.equal(await statusOf(rotor.audience, url), 404);
  assert.equal(await statusOf(rotor.audience, "upload", { method: "PUT", body: "x" }), 404);
  assert.deepEqual(downloadsOf(audience), []);
  for (const socket of [presenter, audience]) socket.close();
});

test("downloads are this run's exports and nothing else", async () => {
  for (const path of ["export/7", "export/-1", "export/", "export/../../quiet.toml", "../quiet.toml", `export/${rotor.home}/quiet.toml`]) {
    assert.equal(await statusOf(rotor.presenter, path), 404, path);
  }
});

test("an oversized message or upload is refused, and bad input is survived", async () => {
  const flooding = await watch(rotor.presenter);
  flooding.send(JSON.stringify({ type: "text", text: "x".repeat(100_000) }));
  await once(flooding, "close");
  assert.equal(await statusOf(rotor.presenter, "upload", { method: "PUT", headers: { "content-length": 300 << 20 } }), 413);

  const presenter = await watch(rotor.presenter);
  for (const message of ["", "[[[[[[", '{"type":"pointer"}', '{"type":"size","width":-1,"height":0}', '{"type":"open","upload":9,"name":".."}']) {
    presenter.send(message);
  }
  presenter.send("ping");
  await until(() => presenter.pictures > 1 && presenter.messages.some((message) => message.type === "pong"));
  presenter.close();
});

test("a viewer that lags gets no pictures piled up, and holds up nobody", async () => {
  const stalled = await watch(rotor.audience, { acknowledges: false });
  const presenter = await watch(rotor.presenter);
  press(presenter, "3", "Digit3");
  await until(() => presenter.pictures > 20);
  assert.equal(stalled.pictures, 2);

  press(presenter, " ", "Space");
  const isStill = async () => {
    const pictures = presenter.pictures;
    await sleep(1500);
    return presenter.pictures === pictures;
  };
  await until(isStill);
  for (const socket of [presenter, stalled]) socket.terminate();
});

test("a full hall turns the next viewer away, but not the presenter", async () => {
  const hall = [];
  await assert.rejects(async () => {
    while (hall.length <= 300) hall.push(await watch(rotor.audience, { acknowledges: false }));
  }, /503/);
  hall.push(await watch(rotor.presenter));
  for (const socket of hall) socket.terminate();
});
