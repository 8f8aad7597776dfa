//! Legal moves that depend on what the player cannot see, and so give it away.

use std::collections::HashMap;
use std::sync::Arc;

use houserules_engine::{Action, Game, Move, Next, Piece, Position, Rng, Shown, Told, Veil, interpreter, observe};
use houserules_notation::{write_actions, write_position};
use houserules_rules::{Code, Diagnostic, EntryId, Holding, KindId, Places, PlayerId, Rules, Slot};

use super::Subject;
use crate::Route;
use crate::faults::title_line;
use crate::house::OWN_FILE;
use crate::words::name;

/// The actions that are played, and the twins of positions that are tried on the way.
const PLAYED: usize = 6000;
const TWINS: usize = 1200;
/// A game is left after so many decisions, so that a long one does not take all the tries.
const DECISIONS_IN_A_GAME: usize = 80;

/// Two positions that look the same to a player, with a move that only one of them allows.
struct Leak {
    player: PlayerId,
    positions: [Position; 2],
    action: Action,
    /// The index of the position in which it is legal.
    legal_in: usize,
}

pub(super) fn find(subject: &Subject) -> Option<Diagnostic> {
    let rules = &subject.rules;
    rules.has_secrets().then_some(())?;
    let mut game = interpreter(rules.clone());
    let mut forger = Forger {
        game: game.fork(),
        rng: Rng::new(1),
        counters: HashMap::new(),
        marks: HashMap::new(),
        seen: HashMap::new(),
    };
    let (mut rng, mut decisions, mut tries) = (Rng::new(0), 0, 0);
    for _ in 0..PLAYED {
        if tries > TWINS || game.heavy_work() + forger.game.heavy_work() > 10 * PLAYED {
            break;
        }
        if let Next::Choose(player) = game.next() {
            let (position, twins) = (game.position(), forger.twins(game.as_mut(), player));
            (decisions, tries) = (decisions + 1, tries + twins.len());
            if let Some(leak) = forger.leak(player, position, twins) {
                return Some(describe(subject, game.as_mut(), &leak));
            }
        }
        match game.random_action(&mut rng).filter(|_| decisions < DECISIONS_IN_A_GAME) {
            Some(action) => forger.watch(game.as_mut(), action),
            None => {
                game.restart();
                forger.seen.clear();
                decisions = 0;
            }
        }
    }
    None
}

/// Makes positions that differ from a real one only in what is hidden.
struct Forger {
    game: Box<dyn Game>,
    rng: Rng,
    /// The values that play has given each hidden counter and mark so far.
    counters: HashMap<Slot, Vec<i32>>,
    marks: HashMap<Slot, Vec<Places>>,
    /// The cards that each player has seen since they were last shuffled. A trick that is turned down is no secret.
    seen: HashMap<PlayerId, Places>,
}

impl Forger {
    /// Applies an action, and notes the cards that it brings into sight.
    fn watch(&mut self, game: &mut dyn Game, action: Action) {
        let rules = game.rules().clone();
        if let Some(made) = action.as_move().filter(|made| rules.cards.is_shuffle(made.rule)) {
            let card = Places::one(rules.cards.first_copy(made.to));
            self.seen.values_mut().for_each(|seen| *seen = *seen - card);
        }
        if rules.cards.is_empty() || action.is_shuffle(&rules) {
            return game.apply(action);
        }
        let viewers: Vec<_> = rules.player_ids().map(Some).collect();
        for (player, observation) in rules.player_ids().zip(observe(game, action, &viewers)) {
            let mut cards: Vec<_> = observation.view.piles.into_iter().flatten().flatten().collect();
            if let Told::Whole(Action::Move(made)) = observation.told {
                cards.extend(made.to());
            }
            for showing in observation.showings {
                if let Shown::Cards(shown) = showing.shown {
                    cards.extend(shown.into_iter().map(|(_, card)| card));
                }
            }
            let seen = self.seen.entry(player).or_insert(Places::NONE);
            *seen = *seen | cards.into_iter().collect();
        }
    }

    /// One for each sort of thing that is hidden.
    fn twins(&mut self, game: &mut dyn Game, player: PlayerId) -> Vec<Position> {
        let (veil, position, rules) = (game.veil(Some(player)), game.position(), game.rules().clone());
        let mut twins = vec![position.clone(); 5];
        self.move_a_piece(&rules, &veil, &mut twins[0]);
        self.change_a_kind(&rules, &veil, &mut twins[1]);
        let seen = self.seen.get(&player).copied().unwrap_or(Places::NONE);
        let unknown = veil.cards.iter().filter(|&card| !seen.contains(rules.cards.first_copy(card))).collect();
        self.deal_again(unknown, &mut twins[2]);
        for &slot in &veil.counters {
            twins[3].counters[slot.index()] = Some(recall(&mut self.counters, slot, game.counter(slot), &mut self.rng));
        }
        for &slot in &veil.marks {
            twins[3].marks[slot.index()] = Some(recall(&mut self.marks, slot, game.mark(slot), &mut self.rng));
        }
        if let Some(progress) = twins[4].progress.as_mut().filter(|_| veil.hides_dice) {
            progress.dice.fill_with(|| rules.faces[self.rng.below(rules.faces.len())]);
            progress.dice.sort_unstable_by(|one, other| other.cmp(one));
        }
        twins.retain(|twin| *twin != position);
        twins
    }

    fn any<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.rng.below(items.len())])
    }

    fn move_a_piece(&mut self, rules: &Rules, veil: &Veil, twin: &mut Position) -> Option<()> {
        let (from, piece) = self.any(&veil.unseen)?;
        let has_room = |place: &_| rules.board.holding != Holding::Single || twin.top(*place).is_none();
        let places = if veil.fog.is_empty() { rules.board.on_board } else { veil.fog & rules.board.on_board };
        let to = self.any(&places.iter().filter(has_room).collect::<Vec<_>>())?;
        let index = twin.pieces[from.index()].iter().position(|&other| other == piece)?;
        twin.pieces[from.index()].remove(index);
        twin.pieces[to.index()].push(piece);
        if rules.board.holding == Holding::Shared {
            twin.pieces[to.index()].sort_unstable();
        }
        Some(())
    }

    fn change_a_kind(&mut self, rules: &Rules, veil: &Veil, twin: &mut Position) -> Option<()> {
        let (place, piece) = self.any(&[&veil.face_down[..], &veil.unseen].concat())?;
        let pieces = &mut twin.pieces[place.index()];
        *pieces.iter_mut().find(|other| **other == piece)? =
            Piece { kind: KindId::new(self.rng.below(rules.kinds.len())), ..piece };
        if rules.board.holding == Holding::Shared {
            pieces.sort_unstable();
        }
        Some(())
    }

    fn deal_again(&mut self, unknown: Places, twin: &mut Position) {
        let cards = twin.piles.iter_mut().flatten().flatten();
        let hidden: Vec<_> = cards.filter(|card| unknown.contains(**card)).collect();
        let mut dealt: Vec<_> = hidden.iter().map(|card| **card).collect();
        self.rng.shuffle(&mut dealt);
        hidden.into_iter().zip(dealt).for_each(|(card, other)| *card = other);
    }

    /// What a player sees of a position and may do there, if the decision is theirs.
    fn prospect(&mut self, player: PlayerId, position: &Position) -> Option<(Position, Vec<Action>)> {
        self.game.load(position).ok()?;
        let mut actions = Vec::new();
        self.game.actions(&mut actions);
        let cards = &self.game.rules().cards;
        let as_seen = |action: Action| match action {
            Action::Move(made) => Action::Move(Move { to: cards.first_copy(made.to), ..made }),
            other => other,
        };
        let mut actions: Vec<_> = actions.into_iter().map(as_seen).collect();
        actions.sort_unstable();
        (self.game.next() == Next::Choose(player)).then(|| (self.game.view(player), actions))
    }

    fn leak(&mut self, player: PlayerId, position: Position, twins: Vec<Position>) -> Option<Leak> {
        let (view, ours) = self.prospect(player, &position)?;
        twins.into_iter().find_map(|twin| {
            let (_, theirs) = self.prospect(player, &twin).filter(|other| other.0 == view && other.1 != ours)?;
            // A card is listed once for each pile that holds a copy, so how often it is listed tells something too.
            let listings = |action| [&ours, &theirs].map(|all| all.iter().filter(|&&other| other == action).count());
            let action = *ours.iter().chain(&theirs).find(|&&action| listings(action)[0] != listings(action)[1])?;
            let legal_in = usize::from(listings(action)[0] < listings(action)[1]);
            Some(Leak { player, positions: [position.clone(), twin], action, legal_in })
        })
    }
}

/// Notes a slot's value, and gives any that it has had.
fn recall<T: Copy + PartialEq>(seen: &mut HashMap<Slot, Vec<T>>, slot: Slot, value: T, rng: &mut Rng) -> T {
    let values = seen.entry(slot).or_default();
    values.extend((!values.contains(&value)).then_some(value));
    values[rng.below(values.len())]
}

/// The first `hide` rule without which the player could tell the two positions apart.
fn hiding_rule(rules: &Rules, leak: &Leak) -> Option<EntryId> {
    let mut entries: Vec<_> = rules.sides[leak.player.index()].hidden.iter().map(|hidden| hidden.entry).collect();
    entries.dedup();
    let is_needed = |entry: &&EntryId| {
        let mut open = rules.clone();
        open.sides[leak.player.index()].hidden.retain(|hidden| hidden.entry != **entry);
        let mut game = interpreter(Arc::new(open));
        let [one, other] = leak.positions.each_ref().map(|at| game.load(at).ok().map(|()| game.view(leak.player)));
        one != other
    };
    entries.iter().find(is_needed).or(entries.first()).copied()
}

fn describe(subject: &Subject, game: &mut dyn Game, leak: &Leak) -> Diagnostic {
    let rules = &subject.rules;
    _ = game.load(&leak.positions[leak.legal_in]);
    let (text, player) = (write_actions(game, &[leak.action]), name(rules, leak.player));
    let hiding = hiding_rule(rules, leak).map(|entry| rules.entry(entry));
    let moving = leak.action.as_move().map(|made| rules.entry(rules.moves[made.rule.index()].entry));
    let message = format!(
        "the legal moves give away what `{}` hides: whether {player} may play `{text}` depends on it",
        hiding.map_or("hide", |entry| &entry.name)
    );
    let mut help =
        "let the player see whatever decides their moves, or allow the move always and let its block find out \
                    what happens"
            .to_owned();
    if leak.action.as_move().is_some_and(|made| rules.cards.card(made.to).is_some()) {
        help += "; to draw a card blind, write `random move`";
    }
    let parts = [(hiding, "this hides it"), (moving, "this move depends on it")];
    let mut parts: Vec<_> = parts.into_iter().filter_map(|(entry, part)| Some((entry?.span, part))).collect();
    parts.sort_by_key(|(span, _)| span.file);
    if parts.first().is_none_or(|(span, _)| span.file != OWN_FILE) {
        parts.insert(0, (title_line(rules), "with these house rules"));
    }
    let finding = Diagnostic::new(Code::GivenAway, parts[0].0, message, help).labelled(parts[0].1);
    let finding = parts[1..].iter().fold(finding, |finding, &(span, part)| finding.also(span, part));

    let at = |position| Route { position: Some(write_position(rules, position)), after: String::new() };
    let mut finding = subject.shown(finding, &at(&leak.positions[0]));
    let twin = at(&leak.positions[1]).command("moves", rules, subject.setting.as_slice());
    finding.help += &format!("\nthis looks the same to {player}: {twin}");
    finding
}
