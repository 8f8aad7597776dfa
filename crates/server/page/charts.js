// Bar charts. Each is a table as well, so that it can be read aloud.

import { capitalised, h } from "./dom.js";

/** @import { Bar, Bars, Chart } from "./protocol.js" */

/** @param {number} value @param {string} unit */
function amount(value, unit) {
  const digits = value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });
  return unit === "%" ? `${digits}%` : digits;
}

/** @param {string} kind @param {number} from @param {number} to @param {number} most */
function stretch(kind, from, to, most) {
  const element = h("span", { class: kind });
  element.style.setProperty("--from", `${(100 * from) / most}%`);
  element.style.setProperty("--length", `${(100 * (to - from)) / most}%`);
  return element;
}

/** @param {Chart} chart @param {string[]} titles One for each bar of a row, or none. */
export function chartElement({ title, unit, is_histogram, rows }, titles) {
  const most = Math.max(...rows.flatMap((row) => row.bars.map((bar) => Math.max(bar.value, bar.high))), 1e-9);
  const bar = (/** @type {Bar} */ { value, low, high }, /** @type {number} */ series) => {
    const range = low < high ? `between ${amount(low, unit)} and ${amount(high, unit)}` : "";
    return h(
      "div",
      { class: `series-${series}`, title: [titles[series], range].filter(Boolean).join(": ") },
      h("span", { class: "unseen" }, titles[series]),
      h("span", { class: "track" }, stretch("filled", 0, value, most), range && stretch("whisker", low, high, most)),
      h("span", { class: "amount" }, amount(value, unit)),
      h("span", { class: "unseen" }, range),
    );
  };
  const line = (/** @type {Bars} */ { label, bars, is_clear_change }) =>
    h("tr", {}, h("th", { scope: "row" }, label, is_clear_change && h("mark", {}, "clear change")), h("td", {}, ...bars.map(bar)));
  const caption = h("caption", {}, capitalised(title), unit !== "%" && h("small", {}, ` ${unit}`));
  return h("table", { class: is_histogram ? "chart histogram" : "chart" }, caption, h("tbody", {}, ...rows.map(line)));
}

/** @param {string[]} titles */
export function chartKey(titles) {
  return h("p", { class: "chart-key" }, ...titles.map((title, series) => h("span", { class: `series-${series}` }, title)));
}
