import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-eval": "error", "no-implied-eval": "error" } },
  { files: ["crates/server/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["crates/wasm/**"], languageOptions: { globals: globals.worker } },
  // What a test evaluates runs in the page.
  { files: ["tests/browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
