// Runs the engine for the page that needs no server.
//
// From the page come first `{engine, kept}`, then its messages as JSON strings, and `{kept}` whenever another tab has
// stored its games. To the page go the host's messages as strings, and `{kept}` to be stored.

/**
 * @typedef {object} Engine
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} houserules_reserve
 * @property {() => void} houserules_recall
 * @property {() => void} houserules_take
 * @property {() => number} houserules_step
 */

/** A longer wait would overflow the timer. */
const LONGEST_WAIT = 3_600_000;

/** @type {Promise<Engine> | undefined} */
let loading;
let hasFailed = false;
let timer = 0;

/**
 * @param {string} packed The module, gzipped and in base64.
 * @returns {Promise<Engine>}
 */
async function load(packed) {
  const gzipped = new Blob([Uint8Array.from(atob(packed), (sign) => sign.charCodeAt(0))]);
  const bytes = await new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  /** @type {(start: number, length: number) => string} */
  const text = (start, length) => new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start >>> 0, length));
  const browser = {
    /** @type {(start: number, length: number) => void} */
    post: (start, length) => postMessage(text(start, length)),
    /** @type {(start: number, length: number) => void} */
    store: (start, length) => postMessage({ kept: text(start, length) }),
    milliseconds: () => performance.now(),
    random32: () => crypto.getRandomValues(new Uint32Array(1))[0],
  };
  const { instance } = await WebAssembly.instantiate(bytes, { browser });
  const engine = /** @type {Engine} */ (/** @type {unknown} */ (instance.exports));
  return engine;
}

/**
 * @param {Engine} engine
 * @param {string} text
 */
function write(engine, text) {
  const bytes = new TextEncoder().encode(text);
  // Reserving may grow the memory, which gives it another buffer.
  const start = engine.houserules_reserve(bytes.length) >>> 0;
  new Uint8Array(engine.memory.buffer, start, bytes.length).set(bytes);
}

/**
 * After a failure the engine's memory is in no state to go on with.
 * @param {(engine: Engine) => void} act
 */
async function withEngine(act) {
  try {
    const engine = await loading;
    if (engine && !hasFailed) act(engine);
  } catch (error) {
    const text = `The engine has stopped (${error}). Reload the page to go on from the latest move.`;
    if (!hasFailed) postMessage(JSON.stringify({ type: "goodbye", text }));
    hasFailed = true;
  }
}

/** @param {number} wait */
function stepAfter(wait) {
  clearTimeout(timer);
  if (wait < 0) return;
  const step = () => withEngine((engine) => stepAfter(engine.houserules_step()));
  timer = setTimeout(step, Math.min(Math.ceil(wait), LONGEST_WAIT));
}

addEventListener("message", (/** @type {MessageEvent<string | {engine?: string, kept: string}>} */ { data }) => {
  if (typeof data !== "string" && data.engine) loading ??= load(data.engine);
  void withEngine((engine) => {
    if (typeof data === "string") {
      write(engine, data);
      engine.houserules_take();
      stepAfter(0);
    } else {
      write(engine, data.kept);
      engine.houserules_recall();
    }
  });
});
