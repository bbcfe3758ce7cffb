// Sends the presenter's pointer, keys and files. app/serve/remote_input.cpp reads them.

/**
 * @typedef {object} Page
 * @property {HTMLCanvasElement} canvas
 * @property {(event: {type: string} & Record<string, unknown>) => void} send
 * @property {(text: string) => void} showBriefly
 */

const MAX_UPLOAD_BYTES = 256 * 2 ** 20;
const PASTE_PIECE = /[^]{1,4000}/gu;
const MODIFIER_KEYS = ["Shift", "Control", "Alt", "AltGraph", "Meta"];
// With Ctrl, these stay the browser's: paste, reload, the address, tabs and quitting.
const BROWSER_KEYS = ["v", "r", "l", "t", "n", "w", "q"];

/** A Mac's Command key stands for Ctrl. @param {MouseEvent | KeyboardEvent} event */
function modifiersOf(event) {
  return { ctrl: event.ctrlKey || event.metaKey, shift: event.shiftKey, alt: event.altKey };
}

/** As shares of the picture, which may not fill the canvas. @param {HTMLCanvasElement} canvas @param {MouseEvent} event */
function placeOf(canvas, event) {
  const box = canvas.getBoundingClientRect();
  const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
  return {
    x: 0.5 + (event.clientX - box.left - box.width / 2) / (scale * canvas.width),
    y: 0.5 + (event.clientY - box.top - box.height / 2) / (scale * canvas.height),
  };
}

/** One finger is the left button, and a pinch is the wheel. @param {Page} page */
function listenToPointer({ canvas, send }) {
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  let isPinching = false;
  const spread = () => {
    const [a, b] = [...fingers.values()];
    return a && b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
  };
  /** @param {MouseEvent} event @param {{ctrl?: boolean, touch?: boolean, buttons?: number, wheel?: number}} details */
  const report = (event, details) =>
    send({ type: "pointer", ...placeOf(canvas, event), ...modifiersOf(event), touch: false, buttons: event.buttons, ...details });

  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") return report(event, {});
    const before = spread();
    if (event.buttons === 0) fingers.delete(event.pointerId);
    else fingers.set(event.pointerId, event);
    isPinching = fingers.size > 1 || (isPinching && fingers.size > 0);
    if (!isPinching) return report(event, { touch: true });
    const wheel = before > 0 && spread() > 0 ? Math.log(spread() / before) / Math.log(1.25) : 0;
    if (event.type !== "pointercancel") report(event, { touch: true, buttons: 0, wheel });
  };
  canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = follow;
  canvas.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    send({ type: "release" });
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      report(event, { ctrl: false, wheel: -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3) });
    },
    { passive: false },
  );
}

/** @param {Page} page */
function listenToKeys({ send }) {
  /** @param {KeyboardEvent} event */
  const report = (event) => {
    const modifiers = modifiersOf(event);
    // AltGr and a Mac's Option key only choose the character.
    if (event.getModifierState("AltGraph") || (event.altKey && /^[^a-z]$/i.test(event.key))) modifiers.ctrl = modifiers.alt = false;
    if (event.key === "F12" || (modifiers.ctrl && BROWSER_KEYS.includes(event.key.toLowerCase()))) return;
    event.preventDefault();
    const code = MODIFIER_KEYS.includes(event.key) ? "" : event.code;
    const key = { type: "key", key: event.key, code, repeat: event.repeat, ...modifiers };
    send({ ...key, down: event.type === "keydown" });
    // A Mac tells of no release while Command is held.
    if (event.metaKey && event.type === "keydown") send({ ...key, down: false });
  };
  onkeydown = onkeyup = report;
  onblur = () => send({ type: "release" });
  document.onpaste = (event) => {
    send({ type: "key", key: "", code: "", repeat: false, down: false }); // lets go of Ctrl, under which nothing is typed
    for (const text of event.clipboardData?.getData("text").replaceAll("\r", "").match(PASTE_PIECE) ?? []) {
      send({ type: "text", text });
    }
  };
}

/** @param {Page} page @param {File[]} files */
async function upload({ send, showBriefly }, files) {
  const events = [];
  for (const file of files) {
    try {
      if (file.size > MAX_UPLOAD_BYTES) throw new Error(`a file may have ${MAX_UPLOAD_BYTES / 2 ** 20} MiB`);
      const response = await fetch("upload", { method: "PUT", body: file });
      if (!response.ok) throw new Error(await response.text());
      events.push({ type: "open", upload: Number(await response.text()), name: file.name });
    } catch (error) {
      showBriefly(`${file.name} was not sent: ${error instanceof Error ? error.message : error}`);
    }
  }
  // Only when all are there, since one may refer to another.
  for (const event of events) send(event);
}

/** @param {Page} page */
export function chooseFile(page) {
  const field = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  field.onchange = () => upload(page, [...(field.files ?? [])]);
  field.click();
}

/** @param {Page} page */
export function sendSize({ send }) {
  const pixels = (/** @type {number} */ side) => Math.max(side * devicePixelRatio, 1);
  send({ type: "size", width: pixels(innerWidth), height: pixels(innerHeight) });
}

/** @param {Page} page */
export function startInput(page) {
  page.canvas.classList.add("presenter");
  listenToPointer(page);
  listenToKeys(page);
  onresize = () => sendSize(page);
  ondragover = (event) => event.preventDefault();
  ondrop = (event) => {
    event.preventDefault();
    upload(page, [...(event.dataTransfer?.files ?? [])]);
  };
}
