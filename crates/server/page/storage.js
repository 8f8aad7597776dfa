// What the browser keeps between visits. A private window may refuse, and then nothing is kept.

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`houserules.${key}`) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} key @param {string} value @returns {boolean} Whether it was kept. */
export function keep(key, value) {
  try {
    localStorage.setItem(`houserules.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key @param {(value: string) => void} listener Hears what other tabs keep. */
export function watch(key, listener) {
  addEventListener("storage", (event) => event.key === `houserules.${key}` && listener(event.newValue ?? ""));
}
