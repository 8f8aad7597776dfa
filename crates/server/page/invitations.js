// The links and QR codes by which people take their seats from their own devices.

import { capitalised, h, imageAddress, refill } from "./dom.js";
import { ask } from "./host.js";
import { linkField } from "./share.js";
import { openDialog } from "./shell.js";

/** @import { Invitation } from "./protocol.js" */

const list = h("ul", { class: "invitations", tabindex: -1 });
let drawn = "";

/** @param {Invitation} invitation @param {Invitation[]} all */
function card({ seat, name, link, qr, is_taken, is_here }, all) {
  const here = h("input", { type: "checkbox", role: "switch", checked: is_here, id: `here-${seat}` });
  here.addEventListener("change", () => {
    const mine = all.filter((other) => (other.seat === seat ? here.checked : other.is_here));
    ask({ type: "sit", seats: mine.flatMap((other) => other.seat ?? []) });
  });
  return h(
    "li",
    {},
    h("h3", {}, capitalised(name), " ", is_taken && h("mark", {}, "joined")),
    h("img", { src: imageAddress(qr), alt: `QR code for ${name}` }),
    linkField(link, `Link for ${name}`),
    seat !== null && h("label", { class: "field" }, h("span", {}, "Play on this screen"), here),
  );
}

/** @param {Invitation[]} invitations */
export function paintInvitations(invitations) {
  if (drawn === JSON.stringify(invitations)) return;
  drawn = JSON.stringify(invitations);
  refill(list, ...invitations.map((invitation) => card(invitation, invitations)));
}

export function showInvitations() {
  const words = "Each player scans their own code, on the same network. Whoever has a seat's link can see and play that seat.";
  openDialog("Invite the players", "wide", h("p", {}, words), list);
}
