//! Works out each declaration, once for each player, into [`Rules`].
//!
//! An expression becomes a [`Value`], which is a constant wherever it can be, and whoever asked for it converts that to
//! what they need. A mistake is reported where it is found, and travels up as [`Reported`], so it causes no others.

mod answers;
mod assign;
mod board;
mod bounds;
mod branches;
mod calls;
mod cards;
mod convert;
mod course;
mod entries;
mod equipment;
mod expr;
mod held_dice;
mod lists;
mod lookup;
mod loops;
mod memory;
mod moves;
mod operators;
mod options;
mod packs;
mod paths;
mod pieces;
mod piles;
mod pitfalls;
mod reach;
mod report;
mod rules;
mod scope;
mod seats;
mod secrets;
mod setup;
mod show;
mod shuffle;
mod steps;
mod totals;
mod value;
mod ways;
mod weight;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use houserules_rules::{Code, Diagnostic, EntryId, LocalId, MoveId, MoveRule, PlayerId, Rules, Slot, Span};
use houserules_syntax::ast::ItemKind;

use self::board::Tables;
pub use self::entries::example;
use self::expr::Sense;
use self::value::Value;
use crate::book::{Book, Declared};
use crate::files::ROOT;
use crate::identity;

/// A mistake that is already among the diagnostics.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T = ()> = Result<T, Reported>;

pub struct Lowered {
    /// Whole only if the book is sound and there are no mistakes.
    pub rules: Rules,
    pub mistakes: Vec<Diagnostic>,
    pub refused_setting: bool,
    pub work: usize,
}

/// What the name of a declaration stands for.
#[derive(Clone)]
enum Meaning {
    /// It comes later in the order in which things are worked out.
    Pending,
    /// Its condition on options does not hold.
    Off,
    Broken,
    Value(Value),
    Counter(usize),
    Mark(usize),
}

struct Lowering<'a> {
    book: &'a Book<'a>,
    settings: &'a [(String, String)],
    rules: Rules,
    /// These three are indexed like the book's declarations.
    meanings: Vec<Meaning>,
    switches: Vec<Option<Checked<bool>>>,
    entries: Vec<EntryId>,
    /// `None` until the board is known.
    tables: Option<Checked<Tables>>,
    /// The definitions that have proved to be constants.
    constants: HashMap<(usize, PlayerId, Sense), Rc<Value>>,
    /// The lowest and the highest value of each choice of the move being worked out.
    choices: Vec<(i32, i32)>,
    /// The counters that keep the state of loops, and those that an enclosing loop has taken.
    spare_slots: Vec<Slot>,
    taken_slots: Vec<Slot>,
    steps: usize,
    /// The moves that no step calls for by name.
    usual_moves: Vec<MoveId>,
    /// The moves that are only a word or an answer, and those of `random` setups. Few rules concern them.
    spoken_moves: Vec<MoveId>,
    /// The texts that stand for answers in the move being worked out.
    answers: Vec<&'a str>,
    /// For each move that may be made `once`, the first slot of the counter that tells who has.
    made_once: HashMap<usize, Slot>,
    /// The moves by which chance deals out the `random` setups, and shuffles cards. They follow the declared ones.
    dealing_moves: Vec<MoveRule>,

    /// The names of loops that go through cards.
    card_locals: HashSet<LocalId>,

    mistakes: Vec<Diagnostic>,
    reported: HashSet<(Code, Span, Span)>,
    /// Mistakes so far, counting each as often as it came up.
    failures: usize,
    refused_setting: bool,
    /// The declaration being worked out, and the uses of definitions that lead from it to the present expression.
    current: Span,
    current_entry: EntryId,
    trail: Vec<Span>,
    /// The house rules that it has relied on, the latest last.
    consulted: Vec<usize>,
    work: usize,
    depth: usize,
    is_exhausted: bool,
}

pub fn lower(book: &Book, settings: &[(String, String)]) -> Lowered {
    let count = book.declared.len();
    let mut lowering = Lowering {
        book,
        settings,
        rules: Rules::default(),
        meanings: vec![Meaning::Pending; count],
        switches: vec![None; count],
        entries: vec![EntryId(0); count],
        tables: None,
        constants: HashMap::new(),
        choices: Vec::new(),
        spare_slots: Vec::new(),
        taken_slots: Vec::new(),
        steps: 0,
        usual_moves: Vec::new(),
        spoken_moves: Vec::new(),
        answers: Vec::new(),
        made_once: HashMap::new(),
        dealing_moves: Vec::new(),
        card_locals: HashSet::new(),
        mistakes: Vec::new(),
        reported: HashSet::new(),
        failures: 0,
        refused_setting: false,
        current: book.family.heading(),
        current_entry: EntryId(0),
        trail: Vec::new(),
        consulted: Vec::new(),
        work: 0,
        depth: 0,
        is_exhausted: false,
    };
    if lowering.run().is_ok() && lowering.mistakes.is_empty() && book.is_sound() {
        identity::mark_identifying(&mut lowering.rules);
        lowering.bind_adjudications();
    }
    let Lowering { rules, mistakes, refused_setting, work, .. } = lowering;
    Lowered { rules, mistakes, refused_setting, work }
}

impl<'a> Lowering<'a> {
    /// Each stage may use what those before it have made. Without players there is no point of view, so no going on.
    fn run(&mut self) -> Checked {
        if self.book.family.is_part(ROOT) {
            let is_empty = self.book.family.declarations(ROOT).is_empty();
            return self.lacks(
                if is_empty { "this file holds no rules" } else { "this file is only a part of a game" },
                "start it with a line like `game \"My game\"`",
            );
        }
        self.options_and_players()?;
        self.list_entries();
        self.kinds();
        self.faces();
        self.board();
        self.name_moves();
        self.memory();
        self.setup();
        self.add_shuffle();
        self.drawings();
        self.sides();
        self.describe();
        Ok(())
    }

    /// Runs `work` on each declaration of a kind that is in force. One that fails is broken from then on.
    fn each(&mut self, kind: ItemKind, mut work: impl FnMut(&mut Self, usize, &'a Declared<'a>) -> Checked) {
        let book = self.book;
        for index in book.of_kind(kind) {
            self.begin(index);
            let done =
                self.is_on(index).and_then(|on| if on { work(self, index, &book.declared[index]) } else { Ok(()) });
            debug_assert!(done.is_ok() || !self.mistakes.is_empty() || !book.is_sound(), "a mistake went unreported");
            if done.is_err() && matches!(self.meanings[index], Meaning::Pending) {
                self.meanings[index] = Meaning::Broken;
            }
        }
    }

    fn begin(&mut self, index: usize) {
        self.current = self.book.declared[index].span;
        self.current_entry = self.entries[index];
        self.consulted.clear();
    }

    fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        self.rules.player_ids()
    }

    fn new_local(&mut self) -> LocalId {
        self.rules.locals += 1;
        LocalId::new(self.rules.locals - 1)
    }
}

/// Goes on past a mistake, so that the others are found too.
fn all<T>(results: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let mut failure = None;
    let values =
        results.into_iter().filter_map(|result| result.map_err(|reported| failure = Some(reported)).ok()).collect();
    failure.map_or(Ok(values), Err)
}
