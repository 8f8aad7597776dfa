//! The fields that say what a game remembers: `quiet=3`, `white score=5`, `seeds=1:4 2:4`, `castling=a1 h1`.

use std::collections::HashMap;

use houserules_engine::Position;
use houserules_rules::{Counter, PlaceId, Places, PlayerId, Rules, Scope, Slot, Unit};

use super::PositionError;
use super::pieces::{self, words};
use crate::names;
use crate::text::{Text, alike, fold, quotable};

#[derive(Clone, Copy)]
enum Field<'a> {
    Turn,
    Counter(&'a Counter, Slot),
    PlaceCounter(&'a Counter),
    Mark(Slot),
    Starter,
    Previous,
    RoundOver,
    Finished,
    Lost,
    Clock,
}

/// Every field of a game with its key. The fixed keys are words of the language, so no counter can have them.
fn fields(rules: &Rules) -> Vec<(String, Field<'_>)> {
    let keys = |name: &str, scope| match scope {
        Scope::Player => rules.players.iter().map(|player| format!("{} {name}", player.name)).collect(),
        Scope::Game | Scope::Place => vec![name.to_owned()],
    };
    let mut fields = vec![("turn".to_owned(), Field::Turn)];
    let counters = rules.counters.iter().enumerate();
    for (index, counter) in counters.filter(|(_, counter)| Some(counter.first_slot) != rules.cards.lying) {
        // Those that the checker adds may share a name, with each other or with one that the file declares.
        let namesakes = || rules.counters[..index].iter().filter(|other| other.name == counter.name).count();
        let name = match counter.entry {
            Some(_) => counter.name.clone(),
            None if counter.per_turn => format!("turn {} {}", counter.name, namesakes() + 1),
            None => counter.name.clone(),
        };
        for (index, key) in keys(&name, counter.scope).into_iter().enumerate() {
            let of_places = counter.scope == Scope::Place;
            fields.push((
                key,
                if of_places { Field::PlaceCounter(counter) } else { Field::Counter(counter, counter.slot(index)) },
            ));
        }
    }
    for mark in rules.marks.iter().filter(|mark| rules.cards.pile_of(mark.first_slot).is_none()) {
        let keys = keys(&mark.name, mark.scope).into_iter().enumerate();
        fields.extend(keys.map(|(index, key)| (key, Field::Mark(mark.slot(index)))));
    }
    let fixed = [
        ("starter", Field::Starter),
        ("previous", Field::Previous),
        ("round_over", Field::RoundOver),
        ("players finished", Field::Finished),
        ("players lost", Field::Lost),
        ("clock", Field::Clock),
    ];
    fields.extend(fixed.map(|(key, field)| (key.to_owned(), field)));
    fields
}

pub(super) fn plain_key(key: &str) -> String {
    words(&key.chars().map(fold).collect::<String>()).collect::<Vec<_>>().join(" ")
}

pub(super) struct Reader<'a> {
    rules: &'a Rules,
    /// A field is taken out once it has been read.
    unread: HashMap<String, Option<Field<'a>>>,
}

impl<'a> Reader<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, unread: fields(rules).into_iter().map(|(key, field)| (plain_key(&key), Some(field))).collect() }
    }

    pub fn read(&mut self, position: &mut Position, key: &str, value: &str) -> Result<(), PositionError> {
        let rules = self.rules;
        let field = match self.unread.get_mut(&plain_key(key)) {
            Some(field) => field.take().ok_or_else(|| PositionError::Repeated(quotable(key)))?,
            None => {
                return Err(PositionError::unknown("field", key, fields(rules).iter().map(|(key, _)| key.as_str())));
            }
        };
        let players = || words(value).map(|name| pieces::player(rules, name)).collect::<Result<Vec<_>, _>>();
        match field {
            Field::Turn => position.mover = pieces::player(rules, value)?,
            Field::Counter(counter, slot) => position.counters[slot.index()] = Some(counted(rules, counter, value)?),
            Field::PlaceCounter(counter) => {
                for item in words(value) {
                    let wrong = || PositionError::value(format!("`{}`", counter.name), item, "a list of `PLACE:VALUE`");
                    let (place, value) = item.split_once(':').ok_or_else(wrong)?;
                    let slot = counter.slot(pieces::place(rules, place)?.index());
                    position.counters[slot.index()] = Some(counted(rules, counter, value)?);
                }
            }
            Field::Mark(slot) => {
                let places = words(value).filter(|&word| word != "-" && !alike(word, "none"));
                position.marks[slot.index()] =
                    Some(places.map(|name| pieces::place(rules, name)).collect::<Result<_, _>>()?);
            }
            Field::Starter => position.starter = Some(pieces::player(rules, value)?),
            Field::Previous => position.previous = Some(pieces::player(rules, value)?),
            Field::RoundOver => position.round_over = Some(read_value(rules, key, Unit::Switch, (0, 1), value)? == 1),
            Field::Finished => position.finished = players()?,
            Field::Lost => position.lost = players()?,
            Field::Clock => position.clock = read_value(rules, key, Unit::Number, (0, u16::MAX.into()), value)? as u16,
        }
        let out = [&position.finished[..], &position.lost].concat();
        match out.iter().enumerate().find(|&(index, player)| out[..index].contains(player)) {
            Some((_, player)) => Err(PositionError::Repeated(rules.players[player.index()].name.clone())),
            None => Ok(()),
        }
    }
}

pub(super) fn counted(rules: &Rules, counter: &Counter, value: &str) -> Result<i32, PositionError> {
    read_value(rules, &counter.name, counter.unit, counter.bounds, value)
}

pub(super) fn read_value(
    rules: &Rules,
    key: &str,
    unit: Unit,
    (low, high): (i32, i32),
    value: &str,
) -> Result<i32, PositionError> {
    let text = Text::new(value);
    let readings = [unit, if unit == Unit::Dice { unit } else { Unit::Number }]
        .into_iter()
        .flat_map(|unit| names::read_values(rules, unit, &text, 0));
    let whole = readings.filter(|&(_, end, _)| end == text.len()).min_by_key(|&(_, _, cost)| cost);
    whole.map(|(value, ..)| value).filter(|value| (low..=high).contains(value)).ok_or_else(|| {
        let wanted = match unit {
            Unit::Number => format!("a number from {low} to {high}"),
            Unit::Switch => "`yes` or `no`".to_owned(),
            Unit::Player => "a player".to_owned(),
            Unit::Kind => "a kind of piece".to_owned(),
            Unit::Suit => "a suit, or `none`".to_owned(),
            Unit::Rank => "a rank".to_owned(),
            Unit::Dice => "faces of dice, or `none`".to_owned(),
        };
        PositionError::value(format!("`{}`", quotable(key)), value, wanted)
    })
}

pub(super) fn write(rules: &Rules, position: &Position, out: &mut Vec<String>) {
    let (board, unseen) = (&rules.board, position.unseen.as_deref());
    let name = |player: PlayerId| rules.players[player.index()].name.clone();
    let listed = |items: Vec<String>| (!items.is_empty()).then(|| items.join(" "));
    let value =
        |counter: &Counter, slot: Slot| Some(names::write_value(rules, counter.unit, position.counters[slot.index()]?));
    let places = |places: Places| listed(places.iter().map(|place| board.name(place).to_owned()).collect());
    for (key, field) in fields(rules) {
        let text = match field {
            Field::Turn => None,
            Field::Counter(_, slot) if unseen.is_some_and(|unseen| unseen.counters.contains(&slot)) => {
                Some("?".to_owned())
            }
            Field::Mark(slot) if unseen.is_some_and(|unseen| unseen.marks.contains(&slot)) => Some("?".to_owned()),
            // A turn that starts afresh sets the counters of its loops itself.
            Field::Counter(counter, _)
                if counter.entry.is_none() && counter.per_turn && position.progress.is_none() =>
            {
                None
            }
            Field::Counter(counter, slot) => value(counter, slot),
            Field::PlaceCounter(counter) => {
                let item = |place: PlaceId| {
                    Some(format!("{}:{}", board.name(place), value(counter, counter.slot(place.index()))?))
                };
                listed(board.everywhere().iter().filter_map(item).collect())
            }
            Field::Mark(slot) => position.marks[slot.index()].map(|marked| places(marked).unwrap_or("none".to_owned())),
            Field::Starter => position.starter.map(name),
            Field::Previous => position.previous.map(name),
            Field::RoundOver => position.round_over.map(|over| names::write_value(rules, Unit::Switch, over.into())),
            Field::Finished => listed(position.finished.iter().copied().map(name).collect()),
            Field::Lost => listed(position.lost.iter().copied().map(name).collect()),
            Field::Clock => (position.clock > 0).then(|| position.clock.to_string()),
        };
        out.extend(text.map(|text| format!("{key}={text}")));
    }
}
