//! The interpreter's refusals, put into words.

use std::sync::Arc;

use houserules_engine::{Action, Attack, Game, Move, Next, Piece, Refusal, Sketch, Wish, refusal};
use houserules_notation::{Illegal, list_moves, write_actions, write_choice};
use houserules_reading::Readings;
use houserules_rules::{
    Choice, Entry, EntryId, EntryKind, Form, KindId, MoveId, Node, Num, PlaceId, PlayerId, Rules, Selection, Set, Side,
    Unit,
};

use super::{rights, spoken, stopping};
use crate::figures;
use crate::start::peek;
use crate::words::{describe_state, in_words, joined, listed, name, owned};

/// Where no one rule is to blame, at most so many are quoted.
const MOST_QUOTED: usize = 4;

/// The particulars may be empty.
pub(super) struct Cause {
    pub particulars: String,
    pub rules: Vec<EntryId>,
}

pub(super) fn cause(particulars: impl Into<String>, rules: impl IntoIterator<Item = EntryId>) -> Cause {
    Cause { particulars: particulars.into(), rules: rules.into_iter().take(MOST_QUOTED).collect() }
}

pub(super) fn find(game: &mut dyn Game, illegal: &Illegal) -> Cause {
    let (rules, origin) = (game.rules().clone(), game.fork());
    peek(game, &illegal.played, |game| {
        let mut case = Case { game, origin, rules, illegal };
        if let Some(cause) = case.no_such_choice() {
            return cause;
        }
        if illegal.must_throw
            && illegal.wish == Wish::Action(Action::Stop)
            && let Some(cause) = stopping::too_early(case.game)
        {
            return cause;
        }
        if !illegal.turn_over
            && let Some(cause) = spoken::unanswered(case.game, illegal)
        {
            return cause;
        }
        let refusal = (!illegal.turn_over && !illegal.must_throw).then(|| case.refusal()).flatten();
        if (illegal.must_throw
            || matches!(refusal, Some(Refusal::NotNow(Next::Choose(_)) | Refusal::NotOffered { .. })))
            && let Some(cause) = spoken::out_of_place(case.game, illegal, |entry| case.with_definitions(entry))
        {
            return cause;
        }
        match refusal {
            Some(refusal) => case.missing_right(&refusal).unwrap_or_else(|| case.judge(refusal)),
            None => cause("", case.declared(EntryKind::Turn).filter(|_| illegal.turn_over || illegal.must_throw)),
        }
    })
}

struct Case<'a> {
    /// At the decision that is refused.
    game: &'a mut dyn Game,
    /// Before the legal start of the text.
    origin: Box<dyn Game>,
    rules: Arc<Rules>,
    illegal: &'a Illegal,
}

impl Case<'_> {
    fn judge(&mut self, refusal: Refusal) -> Cause {
        let turn = self.declared(EntryKind::Turn);
        match refusal {
            Refusal::NotNow(Next::Over(outcome)) => cause(describe_state(self.game), [outcome.rule]),
            Refusal::NotNow(_) => cause(self.not_now(), turn),
            Refusal::MustMove(made) => {
                cause(format!("you must move, and can play `{}`", self.example(Action::Move(made)).0), turn)
            }
            Refusal::NoPiece(place) => cause(format!("there is no piece on {}", self.place(place)), None),
            Refusal::NotYours { place, piece } => {
                let particulars = format!("{}, and {}", self.holds(place, Some(piece)), describe_state(self.game));
                cause(particulars, self.declared(EntryKind::Players))
            }
            Refusal::NoSuchMove { rules } => cause(self.no_such_move(), rules.iter().map(|&rule| self.entry(rule))),
            // A jump with nothing to jump is no nearer the mark than the piece's other moves.
            Refusal::Blocked { rule, place, piece: None } => {
                let particulars = format!("{}; on the way, {} is empty", self.no_such_move(), self.place(place));
                cause(particulars, self.moves_like(rule))
            }
            Refusal::Blocked { rule, place, piece } => {
                cause(format!("the way is blocked, as {}", self.holds(place, piece)), [self.entry(rule)])
            }
            Refusal::Landing { rule, place, piece } => match (&self.side().moves[rule.index()].form, piece) {
                // A move with no path fits any two places, so it is no nearer the mark than the piece's other moves.
                (Form::Go { legs, .. }, None) if legs.is_empty() => cause(self.no_such_move(), self.moves_like(rule)),
                (Form::Go { .. }, _) => {
                    cause(format!("{}, and this move cannot end there", self.holds(place, piece)), [self.entry(rule)])
                }
                (_, None) => cause(format!("this move cannot be made on {}", self.place(place)), [self.entry(rule)]),
                (_, Some(_)) => cause(self.holds(place, piece), [self.entry(rule)]),
            },
            Refusal::Condition { tried, .. }
                if let Some(used) = spoken::used_up(self.game, self.player(), tried.rule) =>
            {
                used
            }
            Refusal::Condition { tried, attack } => {
                let particulars = self.attack(attack).or_else(|| self.stock(tried)).or_else(|| self.dice());
                let particulars = particulars.or_else(|| self.other_choice(tried)).or_else(|| self.blocker(tried));
                cause(
                    particulars.unwrap_or("the conditions for it are not met".into()),
                    self.with_definitions(self.entry(tried.rule)),
                )
            }
            Refusal::Promotion { tried, rule, into } => {
                let (piece, kinds) = (self.kind(tried.piece), into.iter().map(|&kind| self.kind(kind)));
                let particulars = match joined(&kinds.collect::<Vec<_>>(), "or") {
                    kinds if kinds.is_empty() => format!("the {piece} does not change there"),
                    kinds => format!("the {piece} can only become {kinds}"),
                };
                cause(particulars, rule.or(Some(self.entry(tried.rule))))
            }
            Refusal::NotOffered { rule, instead, .. } => {
                let example = instead.map(|action| format!(", such as `{}`", self.example(action).0));
                cause(
                    format!("the turn calls for another move{}", example.unwrap_or_default()) + &self.and_dice(),
                    rule.or(turn),
                )
            }
            Refusal::Forbidden { tried, rule, attack } => {
                cause(self.attack(attack).or_else(|| self.met(tried)).unwrap_or_default(), [rule])
            }
            Refusal::Preferred { tried, rule, better } => cause(self.preferred(tried, better), [rule]),
            Refusal::DeadEnd { rule, attack, .. } => {
                let stuck = if rule.is_some() { "the turn may not end so" } else { "the turn could not be finished" };
                cause(self.attack(attack).unwrap_or(stuck.into()), rule.or(turn))
            }
            Refusal::Outdone { rule, line, better, .. } => {
                let ((text, taken), (_, instead)) = (self.write(&better), self.write(&line));
                if taken > instead && instead > 0 {
                    cause(format!("`{text}` takes {}, and this only {}", in_words(taken), in_words(instead)), [rule])
                } else {
                    cause(format!("you can play `{text}`"), [rule])
                }
            }
        }
    }

    fn preferred(&mut self, tried: Move, better: Move) -> String {
        let (text, taken) = self.example(Action::Move(better));
        let victim = tried.victim().and_then(|place| Some((place, self.game.top(place)?)));
        match victim {
            Some((place, piece)) if tried.from().is_none() && better.victim() != Some(place) => {
                format!("{} on {} may not be taken, as you can play `{text}`", self.piece(piece), self.place(place))
            }
            Some(_) => format!("another move comes before this capture, such as `{text}`"),
            None if better.victim().is_some() => format!("`{text}` takes {}", in_words(taken)),
            None => format!("you can play `{text}`"),
        }
    }

    /// Where the board allows the move, and only what the game remembers does not.
    fn missing_right(&self, refusal: &Refusal) -> Option<Cause> {
        let may_be = matches!(refusal, Refusal::Landing { .. } | Refusal::Condition { attack: None, .. });
        match self.illegal.wish {
            Wish::Move(sketch) if may_be && !self.rules.has_secrets() => {
                rights::missing(self.game, self.player(), sketch)
            }
            _ => None,
        }
    }

    /// The choice to blame, where the same move is legal with another.
    fn other_choice(&mut self, tried: Move) -> Option<String> {
        let mut legal = Vec::new();
        self.game.actions(&mut legal);
        let changed = |made: &Move| (0..2).filter(|&at| made.choices[at] != tried.choices[at]).collect::<Vec<_>>();
        let alike =
            legal.iter().filter_map(Action::as_move).filter(|&made| Move { choices: tried.choices, ..made } == tried);
        let nearest = alike.min_by_key(|made| changed(made).len())?;
        let at = *changed(&nearest).first()?;
        let choice = &self.rules.moves[tried.rule.index()].choices[at];
        let what = match (choice.name.replace('_', " "), choice.unit) {
            (name, Unit::Number) => {
                format!("the {name} cannot be {}", write_choice(&self.rules, choice, tried.choices[at]))
            }
            (name, _) => format!("that {name} cannot be chosen"),
        };
        Some(format!("{what} here, but you can play `{}`", self.example(Action::Move(nearest)).0))
    }

    /// A piece further along the line of a move, without which the move would be legal.
    fn blocker(&self, tried: Move) -> Option<String> {
        let (to, mut probe, mut legal) =
            (tried.to().filter(|_| tried.way != Move::NO_WAY)?, self.game.fork(), Vec::new());
        let place = self.rules.board.ray(to, tried.way).find(|&place| self.game.top(place).is_some())?;
        let mut position = self.game.position();
        position.pieces[place.index()].clear();
        probe.load(&position).ok()?;
        probe.actions(&mut legal);
        let blocked = || format!("the way is blocked, as {}", self.holds(place, self.game.top(place)));
        legal.contains(&Action::Move(tried)).then(blocked)
    }

    /// What a place holds by a counter, where the move chooses that place by a number and asks after that counter.
    fn stock(&self, tried: Move) -> Option<String> {
        let place = figures::subject(&self.rules, self.player(), &tried)?;
        let condition = Node::Cond(&self.side().moves[tried.rule.index()].condition);
        let counter = self.rules.counters.iter().find(|counter| {
            condition.contains(
                &mut |node| matches!(node, Node::Num(Num::PlaceCounter(slot, _)) if *slot == counter.first_slot),
            )
        })?;
        let amount = match self.game.counter(counter.slot(place.index())) {
            0 => "no".to_owned(),
            amount => amount.to_string(),
        };
        let choice = &self.rules.moves[tried.rule.index()].choices.first()?.name;
        Some(format!("{} {} has {amount} {}", choice.replace('_', " "), tried.choices[0], counter.label()))
    }

    fn player(&self) -> PlayerId {
        if let Next::Choose(player) = self.game.next() { player } else { self.game.mover() }
    }

    fn side(&self) -> &Side {
        &self.rules.sides[self.player().index()]
    }

    fn refusal(&self) -> Option<Refusal> {
        let Wish::Move(sketch) = self.illegal.wish else { return refusal(self.game, self.illegal.wish) };
        let mut inquiry = self.game.inquiry();
        let mut ask = |sketch| inquiry.refusal(Wish::Move(sketch));
        match (sketch.rule, sketch.from, sketch.to) {
            // Several rules may be written alike, and the two places say which is meant.
            (Some(rule), Some(_), Some(_)) if self.has_namesake(rule) => {
                ask(Sketch { rule: None, ..sketch }).or_else(|| ask(sketch))
            }
            // A move that is written as a word says nothing of where it would end.
            (Some(rule), None, None) => match (ask(sketch)?, &self.side().moves[rule.index()].form) {
                (vague @ Refusal::NoSuchMove { .. }, Form::Go { legs, .. }) if !legs.is_empty() => {
                    let mut tries =
                        self.rules.board.on_board.iter().filter_map(|to| ask(Sketch { to: Some(to), ..sketch }));
                    tries
                        .find(|refusal| matches!(refusal, Refusal::Blocked { .. } | Refusal::Landing { .. }))
                        .or(Some(vague))
                }
                (refusal, _) => Some(refusal),
            },
            _ => ask(sketch),
        }
    }

    fn has_namesake(&self, rule: MoveId) -> bool {
        let spelling = &self.rules.moves[rule.index()].spelling;
        self.rules.moves.iter().filter(|other| other.spelling == *spelling).count() > 1
    }

    /// A number that is not among those that the move lets a player choose.
    fn no_such_choice(&self) -> Option<Cause> {
        let Wish::Move(Sketch { rule: Some(rule), choices, .. }) = self.illegal.wish else { return None };
        let offered = self.side().moves[rule.index()].choices.iter().zip(&self.rules.moves[rule.index()].choices);
        offered.zip(choices).find_map(|((choice, called), wanted)| {
            let (Choice::Among(values), Some(wanted), Unit::Number) = (choice, wanted, called.unit) else {
                return None;
            };
            let is_unknown = values.iter().all(|&(value, _)| value != wanted);
            let wanted = write_choice(&self.rules, called, wanted);
            is_unknown.then(|| cause(format!("the {} cannot be {wanted}", called.name), [self.entry(rule)]))
        })
    }

    /// That the player has no such piece at all, or none in the area that the move starts from.
    fn lack(&self, kind: KindId, rule: Option<MoveId>) -> Option<String> {
        let held = self.game.places_of(Piece { owner: self.player(), kind });
        let area = match rule.map(|rule| &self.side().moves[rule.index()].form) {
            Some(Form::Go { pieces: Selection { places: Set::Const(starts), .. }, .. }) => {
                starts.first().filter(|&first| self.rules.board.areas.contains(first) && (**starts & held).is_empty())
            }
            Some(Form::Put { .. }) => return None,
            _ => None,
        };
        let area = area.map(|area| format!(" in {}", self.place(area)));
        (held.is_empty() || area.is_some())
            .then(|| format!("you have no {}{}", self.kind(kind), area.unwrap_or_default()))
    }

    /// The moves for the same kinds of piece as this one.
    fn moves_like(&self, rule: MoveId) -> Vec<EntryId> {
        let kinds = |rule: usize| match &self.side().moves[rule].form {
            Form::Go { pieces, .. } => Some(&pieces.kinds),
            _ => None,
        };
        let alike = (0..self.rules.moves.len()).filter(|&other| kinds(other) == kinds(rule.index()));
        alike.map(|other| self.entry(MoveId::new(other))).collect()
    }

    fn declared(&self, kind: EntryKind) -> Option<EntryId> {
        self.rules.entries.iter().position(|entry| entry.kind == kind).map(EntryId::new)
    }

    fn entry(&self, rule: MoveId) -> EntryId {
        self.rules.moves[rule.index()].entry
    }

    fn place(&self, place: PlaceId) -> &str {
        self.rules.board.name(place)
    }

    fn kind(&self, kind: KindId) -> &str {
        self.rules.kinds.get(kind.index()).map_or("piece", |kind| &kind.name)
    }

    /// Like `your king` or `black's pawn`.
    fn piece(&self, piece: Piece) -> String {
        match self.game.next() {
            Next::Choose(player) if player == piece.owner => format!("your {}", self.kind(piece.kind)),
            _ => owned(name(&self.rules, piece.owner), self.kind(piece.kind)),
        }
    }

    fn holds(&self, place: PlaceId, piece: Option<Piece>) -> String {
        let Some(piece) = piece else { return format!("{} is empty", self.place(place)) };
        match self.game.count(place, piece) {
            0 | 1 => format!("{} holds {}", self.place(place), self.piece(piece)),
            count => format!(
                "{} holds {} of {}",
                self.place(place),
                in_words(count),
                owned(name(&self.rules, piece.owner), "pieces")
            ),
        }
    }

    /// What a forbidden move would capture or land on.
    fn met(&self, tried: Move) -> Option<String> {
        let place = tried.victim().or(tried.to()).filter(|&place| self.rules.board.on_board.contains(place))?;
        let piece = self.game.top(place)?;
        Some(self.holds(place, Some(piece)))
    }

    fn attack(&self, attack: Option<Attack>) -> Option<String> {
        let Attack { capture, target, .. } = attack?;
        let square = || capture.victim().or(capture.to()).map(|place| self.place(place).to_owned());
        let target = target.map(|piece| self.piece(piece)).or_else(square)?;
        let from = capture.from().map(|from| format!(" on {}", self.place(from))).unwrap_or_default();
        Some(format!("the {}{from} would attack {target}", self.kind(capture.piece)))
    }

    fn dice(&self) -> Option<String> {
        let faces: Vec<String> = self.game.dice().iter().map(u8::to_string).collect();
        let subject = if faces.len() == 1 { "die shows" } else { "dice show" };
        (!faces.is_empty()).then(|| format!("the {subject} {}", listed(&faces)))
    }

    fn not_now(&self) -> String {
        match self.illegal.wish {
            Wish::Action(Action::Pass) => "the turn offers no pass here".into(),
            Wish::Action(Action::Stop) => "the turn cannot be stopped here".into(),
            Wish::Action(Action::Skip) => "this step cannot be left out".into(),
            Wish::Action(Action::Roll | Action::Throw(_)) => "no throw is due".into(),
            Wish::Action(Action::Keep(_)) => self.dice().unwrap_or("no dice are in play".into()),
            Wish::Action(Action::Time(_)) => "time is called only between turns".into(),
            Wish::Action(Action::Move(_)) | Wish::Move(_) => "no move is due".into(),
        }
    }

    fn no_such_move(&self) -> String {
        let Wish::Move(Sketch { from, to, piece, rule, .. }) = self.illegal.wish else { return self.not_now() };
        if let Some(lack) = piece.and_then(|kind| self.lack(kind, rule)) {
            return lack;
        }
        let kind = piece.or_else(|| Some(self.game.top(from?)?.kind)).map(|kind| self.kind(kind));
        let particulars = match (kind, from, to) {
            (Some(kind), Some(from), Some(to)) => {
                format!("no move takes a {kind} from {} to {}", self.place(from), self.place(to))
            }
            (Some(kind), None, Some(to)) => format!("no {kind} of yours can go to {}", self.place(to)),
            _ => "no move fits it".to_owned(),
        };
        particulars + &self.and_dice()
    }

    fn and_dice(&self) -> String {
        self.dice().map(|dice| format!("; {dice}")).unwrap_or_default()
    }

    /// A declaration, the definitions that it names after `where`, and of what those rest on, the nearest memory and
    /// the definitions that a house rule has replaced.
    fn with_definitions(&self, id: EntryId) -> Vec<EntryId> {
        let rules = &*self.rules;
        let named = rules.body(rules.entry(id)).condition().map(|it| rules.named_in(it)).unwrap_or_default();
        let is_definition = |id: EntryId| rules.entry(id).kind == EntryKind::Definition;
        let (mut reached, mut next) = (named.clone(), 0);
        while let Some(&user) = reached.get(next) {
            let used = if is_definition(user) { rules.named_in(rules.body(rules.entry(user))) } else { Vec::new() };
            reached.extend(used.into_iter().filter(|used| !reached.contains(used)).collect::<Vec<_>>());
            next += 1;
        }
        let deeper = || reached[named.len()..].iter().copied();
        let is_house_rule = |entry: &Entry| entry.replaces.is_some() && !rules.source(entry.span.file).built_in;
        let changed = deeper().filter(|&id| is_definition(id) && is_house_rule(rules.entry(id)));
        let others = named.iter().copied().chain(deeper().find(|&id| !is_definition(id))).chain(changed);
        std::iter::once(id).chain(others.filter(|&id| !rules.is_bookkeeping(rules.entry(id)))).collect()
    }

    /// As [`Self::write`], for a legal move that begins with this action if there is one.
    fn example(&mut self, first: Action) -> (String, usize) {
        let mut legal =
            list_moves(self.game).into_iter().map(|(_, actions)| actions).filter(|actions| !actions.is_empty());
        let any = legal.next();
        let fitting = any.iter().cloned().chain(legal).find(|actions| actions[0] == first);
        self.write(&fitting.or(any).unwrap_or(vec![first]))
    }

    /// The text of the move with these actions in place of the refused one, and how many pieces it takes.
    fn write(&mut self, rest: &[Action]) -> (String, usize) {
        let actions = [&self.illegal.played, rest].concat();
        let taken = actions.iter().filter(|action| matches!(action, Action::Move(made) if made.victim().is_some()));
        (write_actions(self.origin.as_mut(), &actions), taken.count())
    }
}
