// The messages between the page and its host, as far as the page reads them. `protocol.rs` in the `web` crate has
// their meanings. Every string is text, but for those of type Markup.

/** @typedef {string} Markup SVG or HTML, in which the host has escaped users' text. */

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Rect
 * @typedef {{look: number, x: number, y: number, scale: number, place: number, owner: ?number}} Sprite
 * @typedef {{looks: Markup[], sprites: Sprite[]}} Frame
 * @typedef {{place: number, kind: ?number, pile: ?number, is_card: boolean}} Meaning
 * @typedef {Meaning & {is_open: boolean, name: string, area: Rect, radius: number}} Hotspot
 * @typedef {{label: string, value: string}} Fact
 * @typedef {{look: Markup, name: string, count: number}} Captured
 * @typedef {{colour: string, emblem: Markup, facts: Fact[], captured: Captured[]}} Standing
 */

/**
 * @typedef {object} Artwork
 * @property {Rect} frame
 * @property {Markup} ground
 * @property {Markup} under
 * @property {Frame} pieces
 * @property {Markup} over
 * @property {Hotspot[]} hotspots
 * @property {boolean} is_turned
 * @property {Markup[]} dice
 * @property {Standing[]} players
 * @property {Fact[]} facts
 * @property {{look: Markup, name: string}[]} keys
 */

/**
 * @typedef {{Place: number} | {Held: [number, number]} | {Die: number} | {Pile: number}} Spot
 * @typedef {{Toward: [number, number]} | {By: number} | "Stronger" | "Weaker"} Steer
 * @typedef {"First" | "Back" | "Forward" | "Last" | {To: number}} Step
 * @typedef {{Typed: string} | {Point: Spot} | {Press: string} | {Steer: Steer} | {Browse: Step} | "Cancel"} Request
 * @typedef {{secs: number, nanos: number}} Duration
 * @typedef {"Human" | "Random" | {Bot: number}} Seat
 * @typedef {{name: string, seat: Seat, is_you: boolean, time_left: ?Duration}} Sitter
 * @typedef {{number: ?number, player: string, short: string}} Listed
 * @typedef {{names: string[], rounds: (?{points: number, reason: string})[][], totals: number[]}} Sheet
 */

/**
 * @typedef {object} Prompt
 * @property {boolean} wants_dice
 * @property {number} wants_cards
 * @property {boolean} has_moves
 * @property {boolean} points_at_board
 * @property {?string} example
 * @property {string[]} choices
 * @property {string[]} obligations
 * @property {Spot[]} live
 * @property {?Spot} chosen
 * @property {?number[]} kept
 * @property {?{disc: number, angle: number, distance: number, text: string}} aimed
 */

/**
 * @typedef {object} View
 * @property {number} revision
 * @property {{Person: number} | {Computer: number} | string} wait
 * @property {string} status
 * @property {?string} cover
 * @property {Sitter[]} sitters
 * @property {?{faces: number[], thrown_by: ?string}} dice
 * @property {?Prompt} prompt
 * @property {{label: string, is_default: boolean}[]} buttons
 * @property {string[]} controls
 * @property {Listed[]} turns
 * @property {?Sheet} sheet
 * @property {?{at: number, of: number}} browsing
 * @property {?{winners: string[], cause: string}} ending
 * @property {?Duration} elapsed
 */

/**
 * @typedef {{reason: string, rules: {sentence: string, text: string}[]}} Explained
 * @typedef {{Moves?: {moves: string[]}, Explained?: Explained, Browsed?: object}} Reply
 * @typedef {{deed: string | {Throws?: object}}} Told
 * @typedef {object} TableEvent
 * @property {Told} [Played]
 * @property {Reply | string} [Reply]
 * @property {{Illegal?: {why: Explained}} | string} [Refused]
 * @property {object} [Began]
 * @property {object} [HandedOver]
 * @property {string | {Save: string}} [Wanted]
 * @typedef {{event: TableEvent, text: string}} Notice
 */

/**
 * @typedef {{seat: ?number, name: string, link: string, qr: Markup, is_taken: boolean, is_here: boolean}} Invitation
 * @typedef {Record<"question" | "ending" | "latest" | "match_line" | "tally_line", ?string> & {browsing: string[]}} Lines
 */

/**
 * @typedef {object} TableNews
 * @property {string} title
 * @property {View} view
 * @property {Artwork} artwork
 * @property {Frame[]} slide
 * @property {Notice[]} notices
 * @property {Lines} lines
 * @property {?number} running_clock
 * @property {boolean} is_advising
 * @property {string[]} absent
 * @property {Invitation[]} invitations
 */

/**
 * @typedef {{id: string, kind: string, group: string, title: string, about: string, players: string}} Offer
 * @typedef {{label: string, value: string, about: string, values: string[], is_free: boolean}} Row
 * @typedef {{title: string, about: string, rows: Row[]}} Setup
 * @typedef {{file: string, is_own: boolean, line: number, column: number}} Whereabouts
 * @typedef {Whereabouts & {before: string, marked: string, after: string, label: string}} Excerpt
 * @typedef {{severity: string, code: string, message: string, help: string, places: Excerpt[]}} Mistake
 * @typedef {{mistakes: Mistake[], is_playable: boolean}} Mistakes
 * @typedef {{caption: string, artwork: Artwork}} Diagram
 * @typedef {{name: string, line: number, change: string, sentence: ?string, reading: string}} Declared
 * @typedef {Declared & {effect: ?string, is_in_vain: boolean, after: ?string, boards: Diagram[]}} HouseRule
 * @typedef {{title: string, rules: HouseRule[], lapsed: string[]}} Explanation
 * @typedef {{value: number, low: number, high: number}} Bar
 * @typedef {{label: string, bars: Bar[], is_clear_change: boolean}} Bars
 * @typedef {{title: string, unit: string, is_histogram: boolean, rows: Bars[]}} Chart
 * @typedef {{games: number, is_done: boolean, charts: Chart[]}} Statistics
 * @typedef {{change: string, name: string, before: ?string, after: ?string}} Change
 * @typedef {Statistics & {titles: string[], changes: Change[], parting: string[], boards: Diagram[]}} Comparison
 * @typedef {{title: string, name: string, text: string, fragment: string}} Shared
 */

/**
 * What the host tells, by its `type`.
 * @typedef {object} Tells
 * @property {{is_guest: boolean}} welcome
 * @property {{fragment: string}} address
 * @property {{to: string, text: string}} refused
 * @property {{text: string}} remark
 * @property {{text: string}} goodbye
 * @property {{query: string, offers: Offer[]}} gallery
 * @property {{id: string, svg: Markup}} picture
 * @property {Setup} setup
 * @property {TableNews} table
 * @property {{title: string, html: Markup}} rulebook
 * @property {{name: string, text: string}} file
 * @property {{name: string, text: string, was_saved: boolean}} source
 * @property {Mistakes} mistakes
 * @property {Explanation} explanation
 * @property {Statistics} statistics
 * @property {Comparison} comparison
 * @property {Shared} shared
 */

/**
 * @typedef {{type: "hello", fragment: string}
 *   | {type: "gallery", query: string}
 *   | {type: "picture" | "open", id: string}
 *   | {type: "upload", files: {name: string, base64: string}[]}
 *   | {type: "draft", text: string}
 *   | {type: "choose", row: number, value: string}
 *   | {type: "table", request: Request}
 *   | {type: "sit", seats: number[]}
 *   | {type: "simulate" | "compare", games: number, players: string, against?: ?string}
 *   | {type: "set_up" | "start" | "flip" | "adopt" | "record" | "rulebook" | "source" | "explain" | "stop" | "share"}} Ask
 */

export {};
