// What the other screens know of the gallery.

/** @import { Offer } from "./protocol.js" */

/** The offers that are on show, and the one that was opened last. */
export const shelf = { offers: /** @type {Offer[]} */ ([]), opened: /** @type {?Offer} */ (null) };
