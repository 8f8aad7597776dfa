// Sending a game to a friend: as one rule file, and from the page that needs no server as a page or a link.

import { button, download, h } from "./dom.js";
import { ask, on, original } from "./host.js";
import { openDialog, remark } from "./shell.js";

/** @import { Shared } from "./protocol.js" */

/** @type {?(shared: Shared) => void} */
let wanted = null;

on("shared", (shared) => {
  wanted?.(shared);
  wanted = null;
});

/** @param {Shared} shared */
function saveAsPage({ title, name, fragment }) {
  const copy = /** @type {HTMLElement} */ (original?.cloneNode(true));
  copy.querySelector("meta[name=fragment]")?.setAttribute("content", fragment);
  copy.querySelector("title")?.replaceChildren(title);
  download(`${name}.html`, `<!DOCTYPE html>\n${copy.outerHTML}`, "text/html");
}

/** A link, with a button that copies it. @param {string} link @param {string} label */
export function linkField(link, label) {
  const field = h("input", { value: link, readonly: true, "aria-label": label });
  const copy = () => {
    field.select();
    // A page that came over a home network has no `navigator.clipboard`.
    remark(document.execCommand("copy") ? "The link is copied." : "The link is selected, for you to copy.");
  };
  return h("div", { class: "link" }, field, button("Copy", copy));
}

/** @param {Shared} shared */
function showLink({ title, fragment }) {
  const words = h("p", {}, "The rules are in the link itself. Whoever opens it can play at once.");
  openDialog(`A link to ${title}`, "", words, linkField(`${location.href.split("#")[0]}#${fragment}`, "The link"));
}

/** @param {() => void} before Brings the host up to date. */
export function shareButtons(before = () => {}) {
  const share = (/** @type {(shared: Shared) => void} */ use) => () => {
    before();
    wanted = use;
    ask({ type: "share" });
  };
  return [
    original && button("Save as a page", share(saveAsPage), { icon: "save" }),
    original && location.protocol.startsWith("http") && button("Get a link", share(showLink), { icon: "link" }),
    !original && button("Download as one file", share(({ name, text }) => download(`${name}.game`, text)), { icon: "save" }),
  ];
}
