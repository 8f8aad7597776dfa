// What is round every screen: the bar, the dialog, passing remarks, and what a screen reader is told.

import { button, fill, h, prose, svg } from "./dom.js";
import { ask, on } from "./host.js";
import { keep, recall } from "./storage.js";

/** @import { Child } from "./dom.js" */

const REMARK_MS = 7000;
const MOST_SPOKEN = 20;

const bar = h("header", { class: "bar" });
const main = h("main", { tabindex: -1 }, h("p", { class: "waiting" }, "Setting the table…"));
const dialog = h("dialog", { "aria-labelledby": "dialog-title" });
const line = h("p", { class: "line-down", role: "alert", hidden: true });
const remarks = h("div", { class: "remarks", role: "alert" });
const voice = h("div", { class: "unseen", role: "log" });
const darkness = matchMedia("(prefers-color-scheme: dark)");

export const visitor = { isGuest: false };

/** @param {HTMLElement} screen */
export function isShown(screen) {
  return screen.parentElement === main;
}

/** @param {HTMLElement} screen @param {string} title Empty for the front page. @param {...Child} tools */
export function show(screen, title, ...tools) {
  document.title = title ? `${title} · houserules` : "houserules";
  if (isShown(screen) && bar.dataset.title === title) return;
  bar.dataset.title = title;
  const home = button("Games", () => ask({ type: "gallery", query: "" }), { icon: "games", kind: "quiet shy" });
  fill(bar, title && !visitor.isGuest ? home : logo(), h("h1", {}, title || "houserules"), ...tools);
  if (isShown(screen)) return;
  closeDialog();
  fill(main, screen);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

function logo() {
  const pips = [[20, 29], [44, 29], [32, 39], [20, 49], [44, 49]].map(([cx, cy]) => svg("circle", { cx, cy, r: 4.6 }));
  const house = svg("path", { d: "M32 3 4 25v29a7 7 0 0 0 7 7h42a7 7 0 0 0 7-7V25z" });
  return svg("svg", { class: "logo", viewBox: "0 0 64 64", "aria-hidden": "true" }, house, ...pips);
}

/** @param {string} title @param {string} kind The class that styles it. @param {...Child} content */
export function openDialog(title, kind, ...content) {
  const close = button("Close", closeDialog, { icon: "close", kind: "quiet bare" });
  const body = h("div", { class: "dialog-body", tabindex: 0 }, ...content);
  fill(dialog, h("header", {}, h("h2", { id: "dialog-title" }, title), close), body);
  dialog.className = kind;
  if (!dialog.open) dialog.showModal();
  body.focus();
}

export function closeDialog() {
  dialog.close();
}

/** @param {HTMLElement} content */
export function isInDialog(content) {
  return dialog.open && dialog.contains(content);
}

/** @param {string} text */
export function remark(text) {
  const note = h("p", {}, ...prose(text));
  // A dialog covers all that is outside it.
  (dialog.open ? dialog : document.body).append(remarks);
  fill(remarks, note);
  setTimeout(() => note.remove(), REMARK_MS);
}

/** For a screen reader alone. @param {string} text */
export function announce(text) {
  voice.append(h("p", {}, text));
  if (voice.childElementCount > MOST_SPOKEN) voice.firstElementChild?.remove();
}

/** Forgets what was announced, which was not for the next person at this screen. */
export function hush() {
  fill(voice);
}

function applyTheme(theme = recall("theme")) {
  document.documentElement.dataset.theme = theme || (darkness.matches ? "dark" : "light");
}

/** @param {string} kind */
export function themeButton(kind) {
  const toggle = () => {
    const isDark = document.documentElement.dataset.theme !== "dark";
    // Coming back to the system's own choice means following it again.
    const theme = isDark === darkness.matches ? "" : isDark ? "dark" : "light";
    keep("theme", theme);
    applyTheme(theme);
  };
  return button("Light or dark", toggle, { icon: "theme", kind });
}

export function rulesButton(kind = "quiet") {
  return button("Rules", () => ask({ type: "rulebook" }), { icon: "book", kind });
}

export function buildShell() {
  applyTheme();
  darkness.addEventListener("change", () => applyTheme());
  document.body.append(bar, line, main, dialog, remarks, voice);
  dialog.addEventListener("click", (event) => event.target === dialog && closeDialog());
  on("lost", () => {
    line.hidden = false;
    line.textContent = "The connection is lost. Trying again…";
    main.inert = true;
  });
  on("welcome", ({ is_guest }) => {
    visitor.isGuest = is_guest;
    line.hidden = true;
    main.inert = false;
  });
  on("goodbye", ({ text }) => {
    line.hidden = true;
    show(h("section", { class: "farewell", role: "alert" }, h("p", {}, ...prose(text))), "");
  });
  on("remark", ({ text }) => remark(text));
  on("refused", ({ to, text }) => to !== "picture" && remark(text));
  on("rulebook", ({ title, html }) => {
    const book = h("article");
    book.innerHTML = html;
    book.querySelector("h1")?.remove();
    openDialog(title, "rulebook", book);
  });
}
