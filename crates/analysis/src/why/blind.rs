//! Why a move is not legal, from no more than its player's view and legal moves.
//!
//! Even the choice of the rule to quote would tell whether a hidden piece stands in the way. So the question goes to a
//! stand-in for the game, in which all that is hidden is filled in by a fixed recipe.

use houserules_engine::{Action, Game, Next, Piece, Position, Progress, Sketch, Wish};
use houserules_notation::Illegal;
use houserules_rules::{EntryId, EntryKind, Form, KindId, MoveId, Node, PlaceId, PlayerId, Rules, Set, Which};

use super::causes::{self, Cause, cause};
use crate::start::peek;

pub(super) fn find(game: &mut dyn Game, illegal: &Illegal) -> Cause {
    let rules = game.rules().clone();
    let turn = rules.entries.iter().position(|entry| entry.kind == EntryKind::Turn).map(EntryId::new);
    peek(game, &illegal.played, |game| {
        let (Next::Choose(player), false) = (game.next(), illegal.turn_over) else { return cause("", turn) };
        let (view, legal) = (game.view(player), choices(game));
        let wish = match illegal.wish {
            Wish::Move(sketch) => Wish::Move(Sketch { to: sketch.to.map(|to| rules.cards.first_copy(to)), ..sketch }),
            other => other,
        };
        if let Wish::Move(Sketch { to: Some(card), .. }) = wish
            && is_not_held(&rules, &view, player, &legal, card)
        {
            return cause(format!("you do not hold {}", rules.board.name(card)), on_offer(&rules, &legal));
        }
        let found = stand_in(game, &view, player).and_then(|mut other| {
            let illegal = Illegal { played: Vec::new(), wish, ..illegal.clone() };
            (choices(other.as_mut()) == legal).then(|| causes::find(other.as_mut(), &illegal))
        });
        match (found, wish) {
            (Some(found), Wish::Move(Sketch { rule: None, to: Some(card), .. }))
                if rules.cards.card(card).is_some()
                    && let Some(others) = better_moves(&rules, player, &legal, &found) =>
            {
                cause("it does not fit", others)
            }
            // What it says of pieces may be true of the stand-in alone.
            (Some(found), _) if rules.kinds.is_empty() => found,
            (Some(found), _) if !found.rules.is_empty() => cause("", found.rules),
            (_, Wish::Move(sketch)) => in_general(&rules, &view, player, &legal, sketch),
            (_, Wish::Action(_)) => cause("", turn),
        }
    })
}

/// The legal actions, in which copies of a card are alike.
fn choices(game: &mut dyn Game) -> Vec<Action> {
    let mut legal = Vec::new();
    game.actions(&mut legal);
    for action in &mut legal {
        if let Action::Move(made) = action {
            made.to = game.rules().cards.first_copy(made.to);
        }
    }
    legal.sort_unstable();
    legal
}

/// Whether the player names a card that they lack, where all that may be played are their own.
fn is_not_held(rules: &Rules, view: &Position, player: PlayerId, legal: &[Action], card: PlaceId) -> bool {
    let own = rules.cards.piles.iter().zip(&view.piles).filter(|(pile, _)| pile.owner == Some(player));
    let held: Vec<Option<PlaceId>> = own.flat_map(|(_, cards)| cards.clone()).collect();
    let mut named = legal.iter().filter_map(|action| action.as_move()?.to());
    rules.cards.card(card).is_some()
        && !held.contains(&None)
        && !held.contains(&Some(card))
        && named.all(|other| held.contains(&Some(other)))
}

fn on_offer(rules: &Rules, legal: &[Action]) -> Vec<EntryId> {
    let mut entries: Vec<_> = legal.iter().filter_map(Action::as_move).map(|made| entry(rules, made.rule)).collect();
    entries.dedup();
    entries
}

fn entry(rules: &Rules, rule: MoveId) -> EntryId {
    rules.moves[rule.index()].entry
}

/// The other moves that take a card, if the one that is blamed would now take no card at all.
fn better_moves(rules: &Rules, player: PlayerId, legal: &[Action], found: &Cause) -> Option<Vec<EntryId>> {
    let moves = || rules.moves.iter().map(|name| name.entry).zip(&rules.sides[player.index()].moves);
    let (blamed, rule) = moves().find(|(entry, _)| found.rules.first() == Some(entry))?;
    let is_about_card = Node::Cond(&rule.condition).contains(&mut |node| matches!(node, Node::Set(Set::To)));
    let takes_card = moves().filter(|(_, rule)| matches!(rule.form, Form::Point(_))).map(|(entry, _)| entry);
    let others = takes_card.filter(|&entry| entry != blamed && rules.entry(entry).kind == EntryKind::Move);
    let (due, others) = (on_offer(rules, legal), others.collect::<Vec<_>>());
    let both: Vec<EntryId> = others.iter().copied().filter(|entry| due.contains(entry)).collect();
    (!is_about_card && !due.contains(&blamed) && !others.is_empty()).then_some(if both.is_empty() {
        others
    } else {
        both
    })
}

/// The moves that may have been meant, and the rules that narrow them.
fn in_general(rules: &Rules, view: &Position, player: PlayerId, legal: &[Action], sketch: Sketch) -> Cause {
    let side = &rules.sides[player.index()];
    let standing = sketch.from.and_then(|from| view.pieces[from.index()].iter().find(|piece| piece.owner == player));
    if let (Some(from), None) = (sketch.from, standing) {
        return cause(format!("you see no piece of yours on {}", rules.board.name(from)), None);
    }
    let moves_it = |rule: &usize| match (&side.moves[*rule].form, standing.map(|piece| piece.kind).or(sketch.piece)) {
        (Form::Go { pieces, .. }, Some(kind)) => {
            matches!(pieces.kinds, Which::Among(kinds) if kinds >> kind.0 & 1 == 1)
        }
        _ => false,
    };
    let of_piece = (0..side.moves.len()).filter(moves_it).map(MoveId::new);
    let meant: Vec<MoveId> = sketch.rule.map_or_else(|| of_piece.collect(), |rule| vec![rule]);
    let is_due = |rule: &MoveId| legal.iter().filter_map(Action::as_move).any(|made| made.rule == *rule);
    let mut entries: Vec<EntryId> = meant.iter().map(|&rule| entry(rules, rule)).collect();
    // Where the turn calls for just one or two moves, that is the likelier reason.
    let due = on_offer(rules, legal);
    if standing.is_none() && !meant.iter().any(is_due) && (due.len() <= 2 || meant.is_empty()) {
        entries.splice(..0, due);
    }
    cause("", entries.into_iter().chain(side.limits.iter().map(|limit| limit.entry)))
}

/// A game that looks the same to the player. Of the real one it takes only how far the turn has got.
fn stand_in(game: &dyn Game, view: &Position, player: PlayerId) -> Option<Box<dyn Game>> {
    let (rules, real, mut position) = (game.rules(), game.position(), view.clone());
    for (place, owner) in position.unseen.take()?.face_down {
        position.pieces[place.index()].push(Piece { owner, kind: KindId(0) });
    }
    deal(rules, &mut position, player);
    for counter in rules.counters.iter().filter(|counter| counter.entry.is_none() && counter.per_turn) {
        let slots = counter.first_slot.index()..counter.slot(counter.natural.len()).index();
        position.counters[slots.clone()].copy_from_slice(&real.counters[slots]);
    }
    let dice = position.progress.take().map(|progress| progress.dice).unwrap_or_default();
    position.progress = real.progress.map(|progress| Progress { dice, last: None, next: None, ..progress });
    let mut other = game.fork();
    (other.load(&position).is_ok() && other.next() == game.next()).then_some(other)
}

/// Gives each card that is seen a copy of its own, the player's first, and then fills the gaps in the order of the pack.
fn deal(rules: &Rules, position: &mut Position, player: PlayerId) {
    let mut free = rules.cards.all.clone();
    let piles = rules.cards.piles.iter().zip(&mut position.piles);
    let mut cards: Vec<_> = piles.flat_map(|(pile, cards)| cards.iter_mut().map(|card| (pile.owner, card))).collect();
    cards.sort_by_key(|(owner, card)| (card.is_none(), *owner != Some(player)));
    for (_, card) in cards {
        let found = free.iter().position(|copy| card.is_none_or(|card| card == copy.first_copy));
        *card = found.map(|index| free.remove(index).place);
    }
}
