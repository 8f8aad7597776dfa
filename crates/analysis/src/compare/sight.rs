//! What players get to see in one game and not in the other.

use houserules_engine::{Game, Piece, Showing, Shown, Veil};
use houserules_notation::write_value;
use houserules_rules::words::listed;
use houserules_rules::{PlaceId, PlayerId, Rules, Scope, Slot};

use crate::words::{name, owned, pile_name, some_of};

/// More cards of one pile than this are only counted.
const MOST_CARDS_NAMED: usize = 3;

/// Something that is hidden or shown, in words that do not depend on how its game numbers things.
#[derive(PartialEq)]
struct Item {
    words: String,
    /// Where a card lies.
    pile: Option<String>,
}

impl From<String> for Item {
    fn from(words: String) -> Self {
        Self { words, pile: None }
    }
}

/// For each game, what holds only there for the first player whose sight differs. `showings` are those of the last step.
pub(super) fn apart(games: &mut [Box<dyn Game>; 2], showings: [&[Showing]; 2]) -> Option<[Option<String>; 2]> {
    let rules = games.each_ref().map(|game| game.rules().clone());
    let players = rules[0].player_ids().take(rules[1].players.len());
    for player in players {
        let tell = |verb: &str, items: [Vec<Item>; 2]| {
            let alone = [0, 1].map(|side| items[side].iter().filter(|item| !items[1 - side].contains(item)).collect());
            let told = alone.map(|alone: Vec<_>| {
                (!alone.is_empty()).then(|| format!("{} {verb} {}", name(&rules[0], player), together(&alone)))
            });
            told.iter().any(Option::is_some).then_some(told)
        };
        let veils = games.each_mut().map(|game| game.veil(Some(player)));
        let unseen = |side: usize| hidden(games[side].as_ref(), &veils[side], &rules[1 - side]);
        let told = (veils[0] != veils[1]).then(|| tell("cannot see", [0, 1].map(unseen))).flatten();
        let told = told.or_else(|| tell("is shown", [0, 1].map(|side| shown(&rules[side], showings[side], player))));
        if told.is_some() {
            return told;
        }
    }
    None
}

fn together(items: &[&Item]) -> String {
    let mut phrases = Vec::new();
    for alike in items.chunk_by(|one, other| one.pile.is_some() && one.pile == other.pile) {
        let words: Vec<_> = alike.iter().map(|item| &item.words).collect();
        phrases.push(match &alike[0].pile {
            Some(pile) if words.len() > MOST_CARDS_NAMED => format!("{} cards in {pile}", words.len()),
            Some(pile) => format!("{} in {pile}", listed(&words)),
            None => listed(&words),
        });
    }
    some_of(phrases, "more")
}

/// Counters, marks and moves that the other game lacks are left out: they tell the games apart by themselves.
fn hidden(game: &dyn Game, veil: &Veil, other: &Rules) -> Vec<Item> {
    let rules = game.rules().as_ref();
    let is_in_both = |own: &str| other.entries.iter().any(|entry| entry.name == own);
    let mut items: Vec<Item> = veil.unseen.iter().map(|&(place, one)| piece(rules, place, one).into()).collect();
    items.extend(veil.face_down.iter().map(|&(place, _)| format!("what stands on {}", rules.board.name(place)).into()));
    for (index, pile) in rules.cards.piles.iter().enumerate() {
        items.extend((game.mark(pile.slot) & veil.cards).iter().map(|place| card(rules, place, Some(index))));
    }
    let counters = veil.counters.iter().filter(|&&slot| is_in_both(&rules.counter_of(slot).name));
    items.extend(counters.map(|&slot| counter(rules, slot).into()));
    let marks = veil.marks.iter().map(|&slot| mark(rules, slot));
    items.extend(marks.filter(|(own, _)| is_in_both(own)).map(|(_, words)| words.into()));
    let moves = veil.moves.iter().map(|&(player, rule)| (player, &rules.moves[rule.index()].name));
    let moves = moves.filter(|(_, own)| is_in_both(own));
    items.extend(moves.map(|(player, own)| owned(name(rules, player), &format!("move `{own}`")).into()));
    let throwers = rules.player_ids().filter(|player| veil.throwers >> player.0 & 1 == 1);
    items.extend(throwers.map(|player| owned(name(rules, player), "dice").into()));
    items
}

fn shown(rules: &Rules, showings: &[Showing], player: PlayerId) -> Vec<Item> {
    let mut items = Vec::<Item>::new();
    for showing in showings.iter().filter(|showing| showing.is_for(Some(player))) {
        match &showing.shown {
            Shown::Pieces(pieces) => items.extend(pieces.iter().map(|&(place, one)| piece(rules, place, one).into())),
            Shown::Cards(cards) => items.extend(cards.iter().map(|&(pile, place)| card(rules, place, pile))),
            Shown::Counters(values) => items.extend(values.iter().map(|&(slot, value)| {
                let value = write_value(rules, rules.counter_of(slot).unit, value);
                format!("that {} is {value}", counter(rules, slot)).into()
            })),
            Shown::Mark(slot, _) => items.push(mark(rules, *slot).1.into()),
            Shown::Dice(_) => items.push("the dice".to_owned().into()),
            Shown::Move => items.push("the move".to_owned().into()),
            Shown::Words(words) => items.push(format!("the words “{words}”").into()),
        }
    }
    items
}

fn piece(rules: &Rules, place: PlaceId, Piece { owner, kind }: Piece) -> String {
    format!("{} on {}", owned(name(rules, owner), &rules.kinds[kind.index()].name), rules.board.name(place))
}

fn card(rules: &Rules, place: PlaceId, pile: Option<usize>) -> Item {
    let words = rules.board.name(rules.cards.first_copy(place)).to_owned();
    Item { words, pile: pile.map(|pile| pile_name(rules, &rules.cards.piles[pile])) }
}

fn counter(rules: &Rules, slot: Slot) -> String {
    let counter = rules.counter_of(slot);
    whose(rules, &counter.name, counter.scope, slot.index() - counter.first_slot.index())
}

/// Its name, and the words for this slot of it.
fn mark(rules: &Rules, slot: Slot) -> (&str, String) {
    let mark = &rules.marks[rules.marks.partition_point(|mark| mark.first_slot <= slot) - 1];
    (&mark.name, whose(rules, &mark.name, mark.scope, slot.index() - mark.first_slot.index()))
}

fn whose(rules: &Rules, own: &str, scope: Scope, index: usize) -> String {
    match scope {
        Scope::Game => format!("`{own}`"),
        Scope::Player => owned(name(rules, PlayerId::new(index)), &format!("`{own}`")),
        Scope::Place => format!("`{own}` of {}", rules.board.name(PlaceId::new(index))),
    }
}
