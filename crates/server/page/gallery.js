// The front page: the games, with their pictures, under their headings.

import { button, capitalised, fill, h, imageAddress, isStill } from "./dom.js";
import { ask, on } from "./host.js";
import { shelf } from "./shelf.js";
import { announce, isShown, show, themeButton } from "./shell.js";
import { openButton } from "./upload.js";
import { draft, draftFrom } from "./workshop.js";

/** @import { Offer } from "./protocol.js" */

const TYPING_MS = 120;

const search = h("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game", maxlength: 100 });
const headings = h("nav", { class: "headings", "aria-label": "Kinds of game" });
const shelves = h("div");
const screen = h(
  "section",
  { class: "gallery" },
  h("p", { class: "motto" }, "Play it your way."),
  h("p", { class: "byline" }, "Pick a game and sit down, or change a rule and see what happens."),
  h("div", { class: "finder" }, search, openButton(), button("Write rules", () => draftFrom(null), { icon: "pen" })),
  headings,
  shelves,
);

/** The addresses of the pictures of built-in games, which never change. @type {Map<string, string>} */
const pictures = new Map();
/** @type {Map<string, {offer: Offer, image: HTMLImageElement}>} */
const cards = new Map();
const lookout = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      lookout.unobserve(target);
      ask({ type: "picture", id: target.getAttribute("data-id") ?? "" });
    }
  },
  { rootMargin: "300px" },
);

/** @param {string} title */
export function pictureOf(title) {
  const offer = shelf.opened?.title === title ? shelf.opened : null;
  return offer && cards.get(offer.id)?.image.getAttribute("src");
}

/** @param {Offer} offer */
function card(offer) {
  const image = h("img", { alt: "", src: pictures.get(offer.id) });
  const players = offer.players && h("small", {}, `${offer.players.replace("-", "–")} players`);
  const words = [h("strong", {}, offer.title), h("span", {}, offer.about), players];
  const element = h("button", { type: "button", class: "card", "data-id": offer.id }, h("div", {}, image), ...words);
  element.addEventListener("click", () => {
    shelf.opened = offer;
    ask({ type: "open", id: offer.id });
  });
  cards.set(offer.id, { offer, image });
  if (!pictures.has(offer.id)) lookout.observe(element);
  return h("li", {}, element);
}

/** @param {{query: string, offers: Offer[]}} gallery */
function paint({ query, offers }) {
  if (!isShown(screen)) search.value = query;
  if (!query) shelf.offers = offers;
  lookout.disconnect();
  cards.clear();
  const groups = [...new Set(offers.map((offer) => offer.group))].map((group) => {
    const list = h("ul", { class: "cards" }, ...offers.filter((offer) => offer.group === group).map(card));
    return { name: capitalised(group), element: h("section", {}, h("h2", {}, capitalised(group)), list) };
  });
  const behavior = isStill() ? "auto" : "smooth";
  const jumps = groups.map(({ name, element }) => button(name, () => element.scrollIntoView({ behavior }), { kind: "chip" }));
  fill(headings, ...(groups.length > 1 ? jumps : []));
  const nothing = offers.length === 0 && h("p", { class: "waiting" }, `No game has “${query}” in it.`);
  fill(shelves, nothing, ...groups.map((group) => group.element));
  if (query) announce(`${offers.length} found`);
  show(screen, "", themeButton("quiet bare"));
}

export function openGallery() {
  let typing = 0;
  search.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => isShown(screen) && ask({ type: "gallery", query: search.value }), TYPING_MS);
  });
  screen.addEventListener("click", () => clearTimeout(typing));
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!isShown(screen) || !text.trim().includes("\n")) return;
    event.preventDefault();
    draft(text);
  });
  on("gallery", paint);
  on("picture", ({ id, svg }) => {
    const shown = cards.get(id);
    if (!shown || !svg) return;
    shown.image.src = imageAddress(svg);
    if (shown.offer.kind === "built_in") pictures.set(id, shown.image.src);
  });
}
