//! What a page and its host say to each other. Each message is one JSON object, whose `type` is the name of its variant
//! in snake case. The table's own types keep their form, as in `{"type": "table", "request": {"Press": "undo"}}`.
//!
//! Nothing pairs an answer with its question: the page shows whatever it is told. Every string is users' text, and
//! must be shown as text, but for those that are called markup.

use houserules_table::{Notice, Request, Row, View};
use houserules_view::{Artwork, Frame};
use serde::{Deserialize, Serialize};

/// From the page.
///
/// A screen is about one game at a time, its *subject*: the one that it last opened, drafted or sat down to.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Ask {
    /// The first message of each connection, with what follows `#` in the page's address. The host answers with
    /// `welcome`, and then with where the screen belongs: `gallery`, `setup` or `table`.
    Hello { fragment: String },

    /// Leaves the table, if any, for the games that hold every word of the query.
    Gallery { query: String },
    /// The picture of an offer.
    Picture { id: String },
    /// Opens an offer of the gallery. A game leads to `setup`, or to `source` and `mistakes` if it cannot be played. A
    /// saved game or an open table leads to `table`.
    Open { id: String },
    /// Files that the user has picked: a rule file and those that it extends, which lead to `source` as a draft does,
    /// or a saved game, which leads to `table`.
    Upload { files: Vec<Upload> },
    /// Makes a rule file of this text the subject. No file is written. The answer is `mistakes`.
    Draft { text: String },

    /// Leaves the table, if any, for the `setup` of the subject as it is now.
    SetUp,
    /// Gives a row of the setup a value. The answer is `setup`, or `refused`.
    Choose { row: usize, value: String },
    /// Begins the game that has been set up.
    Start,

    /// Anything that is done at the table. The hint, the review, `why` and the rematch are among it.
    Table { request: Request },
    /// Turns this screen's board round.
    Flip,
    /// Where seats have links, the host's screen takes these, by their [`Invitation::seat`]. With none it only watches.
    Sit { seats: Vec<usize> },
    /// Offers the table to go on with its game under the subject's rules as they are now.
    Adopt,
    /// The game at the table as a saved game, in a `file`.
    Record,

    /// Of the game at the table, or else of the subject.
    Rulebook,
    /// The subject's `source`, and then its `mistakes`.
    Source,
    /// The subject's `explanation`.
    Explain,
    /// Plays the subject many times, and sends `statistics` as they grow. `players` is `random`, `bot:1` or `bot:2`.
    Simulate { games: u64, players: String },
    /// The same beside another game, as a `comparison`. Without the id of one, it is the game that the subject extends.
    Compare { against: Option<String>, games: u64, players: String },
    /// Ends a run of games.
    Stop,
    /// The subject in a form that can be sent to a friend, as `shared`.
    Share,
}

impl Ask {
    /// The message with its `type`.
    ///
    /// # Errors
    /// The refusal to send back.
    pub fn read(text: &str) -> Result<(String, Self), Box<Tell>> {
        #[derive(Deserialize)]
        struct Heading {
            r#type: String,
        }

        let read = || Ok((serde_json::from_str::<Heading>(text)?.r#type, serde_json::from_str(text)?));
        read().map_err(|error: serde_json::Error| {
            let cause: String = error.to_string().chars().take(200).collect();
            Tell::Refused { to: String::new(), text: format!("The message cannot be read: {cause}.") }.into()
        })
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Upload {
    pub name: String,
    /// The file's bytes, in any usual encoding, as standard base64.
    pub base64: String,
}

/// From the host.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Tell {
    /// A guest is at one table, and may ask only for `table`, `flip` and `rulebook`.
    Welcome {
        is_guest: bool,
    },
    /// What should now follow `#` in the page's address, and go into the next `hello`, so that a reload or a new
    /// connection comes back to the same place.
    Address {
        fragment: String,
    },
    /// What was asked has not been done. `to` is the `type` of that message, or empty if it could not be read.
    Refused {
        to: String,
        text: String,
    },
    /// Something to know, such as that saving has begun to fail.
    Remark {
        text: String,
    },
    /// The host ends the connection, and another would fare no better.
    Goodbye {
        text: String,
    },

    Gallery {
        query: String,
        offers: Vec<Offer>,
    },
    /// `svg` is markup.
    Picture {
        id: String,
        svg: String,
    },
    Setup {
        title: String,
        about: String,
        rows: Vec<Row>,
    },
    Table(Box<TableNews>),
    /// `html` is markup.
    Rulebook {
        title: String,
        html: String,
    },
    /// To be offered as a download.
    File {
        name: String,
        text: String,
    },

    /// The subject's text. `was_saved` if it comes unasked, because the author has saved the file or one that it
    /// extends. `mistakes` then follow, and if it can be played, its `explanation`.
    Source {
        name: String,
        text: String,
        was_saved: bool,
    },
    /// All that `check` finds. A game may be playable in spite of some, such as an example that fails.
    Mistakes {
        mistakes: Vec<Mistake>,
        is_playable: bool,
    },
    Explanation(Box<Explanation>),
    Statistics(Box<Statistics>),
    Comparison(Box<Comparison>),
    /// `text` is one rule file with the user's parent files folded in, and `name` a name for it without an ending. The
    /// page that needs no server opens straight into that game if `fragment` follows its `#`. A fragment has only
    /// letters, digits and `-_=&`.
    Shared {
        title: String,
        name: String,
        text: String,
        fragment: String,
    },
}

impl Tell {
    pub fn to_json(&self) -> String {
        // Nothing in it has keys that JSON cannot hold.
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// One card of the gallery.
#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    pub id: String,
    pub kind: OfferKind,
    /// The heading that it goes under, like `chess`, `this folder` or `unfinished`.
    pub group: String,
    pub title: String,
    pub about: String,
    /// Like `2` or `2-4`. It is empty for a game that has begun, or has mistakes.
    pub players: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OfferKind {
    BuiltIn,
    File,
    Saved,
    /// A table that is open now.
    Table,
}

/// All that one screen shows of its table. It comes whenever any of it may have changed, but for the running clock.
#[derive(Clone, Debug, Serialize)]
pub struct TableNews {
    pub title: String,
    pub view: View,
    pub artwork: Artwork,
    /// To be shown first, one every 30 milliseconds.
    pub slide: Vec<Frame>,
    /// What this screen has been told since the last message.
    pub notices: Vec<Notice>,
    pub lines: Lines,
    /// The index of the sitter whose time is running.
    pub running_clock: Option<usize>,
    /// A hint or a review that this screen asked for is being worked out.
    pub is_advising: bool,
    pub is_flipped: bool,
    /// The names of the people's seats at which there is no screen now. The clocks wait until each has had one, or
    /// a person moves.
    pub absent: Vec<String>,
    /// Only the host's screen is given these, and only if seats have links.
    pub invitations: Vec<Invitation>,
}

/// The parts of a view that are data, in words.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Lines {
    pub question: Option<String>,
    /// The headline of the ending.
    pub ending: Option<String>,
    pub latest: Option<String>,
    /// What was done in the turn that is being looked at, and the review's mark on the next.
    pub browsing: Vec<String>,
    pub match_line: Option<String>,
    pub tally_line: Option<String>,
}

/// The way to one seat from another device.
#[derive(Clone, Debug, Serialize)]
pub struct Invitation {
    /// `None` for the link of those who only watch. The number stays with the person when a rematch moves them on.
    pub seat: Option<usize>,
    /// The side that the seat now plays, or `onlookers`.
    pub name: String,
    pub link: String,
    /// The link as a QR code: a whole `<svg>`, which is markup.
    pub qr: String,
    /// Somebody is there by this link.
    pub is_taken: bool,
    /// The host's screen has this seat.
    pub is_here: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    /// `error` or `warning`.
    pub severity: &'static str,
    pub code: &'static str,
    pub message: String,
    pub help: String,
    /// The place of the mistake, and then any others that have a part in it.
    pub places: Vec<Excerpt>,
}

/// One line of a file, cut in three around what is meant.
#[derive(Clone, Debug, Serialize)]
pub struct Excerpt {
    pub file: String,
    /// It is in the subject's own text, and not in a file that this extends.
    pub is_own: bool,
    /// Both count from 1, and columns count characters.
    pub line: usize,
    pub column: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
    pub label: String,
}

/// What `explain` says.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub title: String,
    pub rules: Vec<HouseRule>,
    /// What the file has put out of force in the game that it extends, a sentence for each.
    pub lapsed: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct HouseRule {
    pub name: String,
    pub line: usize,
    /// `added`, `replaced` or `removed`.
    pub change: &'static str,
    /// The author's own.
    pub sentence: Option<String>,
    /// Made from the rule alone.
    pub reading: String,
    /// What it does in play, or why it is in vain and how to mend that, or that no effect was found.
    pub effect: Option<String>,
    pub is_in_vain: bool,
    /// The moves that lead to the boards.
    pub after: Option<String>,
    pub boards: Vec<Diagram>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Diagram {
    pub caption: String,
    pub artwork: Artwork,
}

/// What `simulate` has found so far.
#[derive(Clone, Debug, Serialize)]
pub struct Statistics {
    pub title: String,
    pub games: u64,
    pub is_done: bool,
    pub charts: Vec<Chart>,
}

/// What `compare` has found so far.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The other game, and then the subject.
    pub titles: [String; 2],
    pub changes: Vec<Change>,
    /// Where the games first part in play, in paragraphs, with the boards there.
    pub parting: Vec<String>,
    pub boards: Vec<Diagram>,
    /// Of each.
    pub games: u64,
    pub is_done: bool,
    pub charts: Vec<Chart>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// `added`, `removed`, `changed` or `set`.
    pub change: &'static str,
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Bars from zero, in rows.
#[derive(Clone, Debug, Serialize)]
pub struct Chart {
    pub title: String,
    /// `%`, `games`, `turns` or `times`.
    pub unit: &'static str,
    /// The rows are neighbouring ranges of one measure, and may be drawn as a histogram.
    pub is_histogram: bool,
    pub rows: Vec<Bars>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Bars {
    pub label: String,
    /// One, or in a comparison one for each of its titles.
    pub bars: Vec<Bar>,
    /// The two differ by more than chance would explain.
    pub is_clear_change: bool,
}

/// In the chart's unit. `low` and `high` bound a 95% confidence interval, and equal the value of a plain count.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Bar {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}
