// The binary under test, in a folder of its own, and a browser to visit it with.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BINARY = resolve(ROOT, process.env.HOUSERULES ?? "target/debug/houserules");
export const ONE_FILE = resolve(ROOT, process.env.HOUSERULES_HTML ?? "target/page/houserules.html");
export const PATIENCE_MS = 1000 * Number(process.env.PATIENCE ?? 30);
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };
export const DESK = { viewport: { width: 1280, height: 800 } };
/** Seats get their links, and the server stays on this machine. */
export const ON_LOOPBACK = ["--lan", "--address", "127.0.0.1"];

export function launch() {
  // The first does the least besides showing the page.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? found.find(existsSync);
  assert(executablePath, "put chromium on the PATH, or its path in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A working folder, which also holds the unfinished games. It goes with its servers when `t` ends. */
export class Home {
  folder = mkdtempSync(join(tmpdir(), "houserules-"));
  #options = { cwd: this.folder, env: { ...process.env, XDG_STATE_HOME: join(this.folder, ".state") } };
  #stops = [];

  constructor(t) {
    t.after(async () => {
      await Promise.all(this.#stops.map((stop) => stop()));
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  path(name) {
    return join(this.folder, name);
  }

  json(...args) {
    return JSON.parse(execFileSync(BINARY, [...args, "--json"], this.#options));
  }

  async serve(...args) {
    const port = args.includes("--port") ? [] : ["--port", "0"];
    const child = spawn(BINARY, ["serve", ...args, ...port, "--no-open"], this.#options);
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    const ended = once(child, "exit");
    const kill = () => (child.kill("SIGKILL"), ended);
    this.#stops.push(kill);
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const nextLink = async () => {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const link = line.value.match(/http:\S+/);
        if (link) return link[0];
      }
      await ended;
      assert.fail(`the server ended without giving a link: ${said}`);
    };
    return { address: await nextLink(), nextLink, kill };
  }
}

/** A page in a browser profile of its own. Any error or breach of its security policy fails the test. */
export async function visit(t, browser, address, options = DESK) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults = [];
  page.heard = [];
  page.on("pageerror", (error) => {
    faults.push(error.stack);
    page.close({ reason: error.stack });
  });
  page.on("console", (line) => line.type() === "error" && !line.text().includes("WebSocket") && faults.push(line.text()));
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => page.heard.push(payload)));
  page.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith("http") && !["127.0.0.1", "localhost"].includes(hostname)) faults.push(request.url());
  });
  t.after(async () => {
    if (t.passed === false && !page.isClosed()) t.diagnostic(`The page said:\n${(await page.locator("body").innerText()).slice(0, 1500)}`);
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}
