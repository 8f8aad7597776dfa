// The line to the host: a server at the other end of a socket, or in the one-file page a worker.

import { keep, recall, watch } from "./storage.js";

/** @import { Ask, Request, Tells } from "./protocol.js" */

const RETRY_MS = { first: 250, longest: 4000 };

const engine = document.getElementById("engine");
/** Whether this is the page that needs no server. */
export const isAlone = engine !== null;
/** The page before any script has changed it. */
export const original = isAlone ? /** @type {HTMLElement} */ (document.documentElement.cloneNode(true)) : null;

const listeners = new EventTarget();
/** @type {(text: string) => void} */
let send = () => {};
let fragment = location.hash.slice(1) || (document.querySelector("meta[name=fragment]")?.getAttribute("content") ?? "");
let isDismissed = false;

/** What is asked while the line is down is dropped, since the game may have moved on by then. @param {Ask} message */
export function ask(message) {
  send(JSON.stringify(message));
}

/** @param {Request} request */
export function request(request) {
  ask({ type: "table", request });
}

/**
 * @template {keyof Tells | "lost"} Type
 * @param {Type} type `lost` is the page's own word that the line is down.
 * @param {(message: (Tells & {lost: object})[Type]) => void} listener
 */
export function on(type, listener) {
  listeners.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/** @param {{type: string, text?: string}} message */
function hear(message) {
  listeners.dispatchEvent(new CustomEvent(message.type, { detail: message }));
}

/** @param {number} patience How long to wait before the next try, if this one fails. */
function dial(patience) {
  const socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/socket`);
  socket.addEventListener("open", () => {
    send = (text) => socket.send(text);
    ask({ type: "hello", fragment });
  });
  socket.addEventListener("message", (event) => {
    patience = RETRY_MS.first;
    hear(JSON.parse(event.data));
  });
  socket.addEventListener("close", () => {
    send = () => {};
    if (isDismissed) return;
    hear({ type: "lost" });
    setTimeout(() => dial(Math.min(2 * patience, RETRY_MS.longest)), patience);
  });
}

/** @param {HTMLElement} engine */
function employ(engine) {
  const code = document.getElementById("worker")?.textContent ?? "";
  const worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  let isKeeping = true;
  worker.addEventListener("message", ({ data }) => {
    if (typeof data === "string") return hear(JSON.parse(data));
    const wasKeeping = isKeeping;
    isKeeping = keep("games", data.kept);
    if (wasKeeping && !isKeeping) hear({ type: "remark", text: "This browser keeps no games. Download one to keep it." });
  });
  worker.addEventListener("error", (event) => hear({ type: "goodbye", text: `The engine has stopped: ${event.message}` }));
  // Another tab has kept a game.
  watch("games", (kept) => worker.postMessage({ kept }));
  worker.postMessage({ engine: engine.textContent, kept: recall("games") });
  send = (text) => worker.postMessage(text);
  ask({ type: "hello", fragment });
}

export function connect() {
  on("goodbye", () => (isDismissed = true));
  on("address", (address) => {
    fragment = address.fragment;
    history.replaceState(null, "", `#${fragment}`);
  });
  addEventListener("hashchange", () => location.reload());
  if (engine) employ(engine);
  else dial(RETRY_MS.first);
}
