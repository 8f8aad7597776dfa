// Rule files and saved games that are picked, or dropped on the page.

import { button, h } from "./dom.js";
import { ask } from "./host.js";
import { remark, visitor } from "./shell.js";

/** The host has its own, lower limits. This one keeps a film from being read into memory. */
const MOST_BYTES = 8 << 20;

/** @param {File} file @returns {Promise<{name: string, base64: string}>} */
function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`\`${file.name}\` cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** @param {File[]} files */
async function upload(files) {
  if (files.length === 0) return;
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) return remark("That is too large for a game.");
  try {
    ask({ type: "upload", files: await Promise.all(files.map(encoded)) });
  } catch (error) {
    remark(error instanceof Error ? error.message : String(error));
  }
}

export function openButton() {
  const pick = () => {
    const input = h("input", { type: "file", multiple: true });
    input.addEventListener("change", () => upload([...(input.files ?? [])]));
    input.click();
  };
  return button("Open a file", pick, { icon: "file" });
}

export function takeFiles() {
  const hasFiles = (/** @type {DragEvent} */ event) => !visitor.isGuest && event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    upload([...(event.dataTransfer?.files ?? [])]);
  });
}
