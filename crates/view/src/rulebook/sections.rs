//! Sorts a game's declarations into the sections of a rulebook.

use std::sync::Arc;

use houserules_reading::Readings;
use houserules_rules::body::{Event, Op};
use houserules_rules::{EntryId, EntryKind, Node, Num, Rules, Verdict};

use super::items::{Writer, is_house_file, remark, symbol};
use super::{Item, Section, basics, cards, scoring, settings};

const AIM: &str = "The aim";
const EQUIPMENT: &str = "What you need";
const SETUP: &str = "Setting up";
const SECRETS: &str = "Who sees what";
const TURN: &str = "A turn";
const MOVES: &str = "Moves";
const RULES: &str = "Rules of play";
const MEMORY: &str = "What to keep track of";
const ENDINGS: &str = "How else the game ends";
const AFTERWARDS: &str = "After a game";
const NOTES: &str = "Notes";

pub(super) fn all(rules: &Arc<Rules>) -> Vec<Section> {
    let mut writer = Writer::new(rules);
    let mut sections = Vec::new();
    for heading in [AIM, EQUIPMENT, SETUP, SECRETS, TURN, MOVES, RULES, MEMORY, ENDINGS, AFTERWARDS, NOTES] {
        let mut ids: Vec<_> = (0..rules.entries.len()).map(EntryId::new).collect();
        ids.retain(|&id| heading_of(rules, id) == Some(heading) && writer.is_told(id));
        match heading {
            AIM | ENDINGS => ids.sort_by_key(|&id| judged(rules, id)),
            EQUIPMENT | SETUP => ids.sort_by_key(|&id| rules.entry(id).kind as u8),
            _ => {}
        }
        let mut items: Vec<_> = ids.iter().map(|&id| writer.item(id)).collect();
        match heading {
            AIM if is_mixed(rules, &ids) => {
                items.push(remark("If two of these hold at once, the first decides.".into()))
            }
            EQUIPMENT => {
                let after_cards =
                    ids.iter().rposition(|&id| rules.entry(id).kind == EntryKind::Cards).map_or(0, |at| at + 1);
                items.splice(after_cards..after_cards, cards::of_the_pack(rules).into_iter().map(remark));
                items.extend(basics::of_equipment(rules).into_iter().map(remark));
            }
            SECRETS if !items.is_empty() => items.extend(cards::of_secrets(rules).into_iter().map(remark)),
            SETUP => items.extend(basics::of_starting(rules).into_iter().chain(cards::of_the_deal(rules)).map(remark)),
            TURN if items.is_empty() => items.push(remark("In your turn, you make one move.".into())),
            MOVES => _ = items.splice(..0, basics::of_moves(rules).into_iter().map(remark)),
            ENDINGS => items.iter_mut().for_each(|item| note_precedence(rules, item)),
            _ => {}
        }
        let items = scoring::tabulated(items);
        sections.push(Section { heading, items, shows_setup: heading == SETUP && !rules.board.places.is_empty() });
    }
    sections.push(Section { heading: "What may be agreed otherwise", items: settings::all(rules), shows_setup: false });
    sections.retain(|section| section.shows_setup || !section.items.is_empty());
    sections
}

fn heading_of(rules: &Rules, id: EntryId) -> Option<&'static str> {
    let entry = rules.entry(id);
    let has_sentence = rules.has_own_sentence(entry);
    match (entry.kind, &rules.body(entry).op) {
        (EntryKind::Players | EntryKind::Board | EntryKind::Area | EntryKind::Cards | EntryKind::Pile, _) => {
            Some(EQUIPMENT)
        }
        (EntryKind::Piece | EntryKind::Dice, _) => has_sentence.then_some(EQUIPMENT),
        (EntryKind::Show, _) => (has_sentence || symbol(rules, id).is_some()).then_some(EQUIPMENT),
        (EntryKind::Setup, _) | (_, Op::Trigger(Event::BeforeGame)) => Some(SETUP),
        (_, Op::Trigger(Event::AfterGame)) => Some(AFTERWARDS),
        (_, Op::Hide) => Some(SECRETS),
        (EntryKind::Rule, _) => Some(RULES),
        (EntryKind::Turn, _) => Some(TURN),
        (EntryKind::Move, _) => Some(MOVES),
        (EntryKind::Counter | EntryKind::Mark, _) => (!is_for_the_opening(rules, id)).then_some(MEMORY),
        (EntryKind::Ending, _) => Some(if is_aim(rules, id) { AIM } else { ENDINGS }),
        (EntryKind::Note, _) => Some(NOTES),
        (EntryKind::Option | EntryKind::Definition, _) => None,
    }
}

/// Its place in the order in which endings are judged.
fn judged(rules: &Rules, id: EntryId) -> Option<usize> {
    rules.sides[0].endings.iter().position(|ending| ending.entry == id)
}

/// The endings that decide the game in play are its aim. Where there are none, the adjudications that decide it are.
fn is_aim(rules: &Rules, id: EntryId) -> bool {
    let decisive = || rules.sides[0].endings.iter().filter(|ending| ending.verdict != Verdict::Draw);
    let by_play = decisive().any(|ending| !ending.adjudication);
    decisive().any(|ending| ending.entry == id && ending.adjudication != by_play)
}

/// Whether one of these endings wins and another loses. A game's own are worded so that it is plain which decides.
fn is_mixed(rules: &Rules, ids: &[EntryId]) -> bool {
    let loses = |id: &EntryId| judged(rules, *id).is_some_and(|at| rules.sides[0].endings[at].verdict == Verdict::Lose);
    ids.iter().any(loses) && !ids.iter().all(loses) && ids.iter().any(|&id| is_house_rule(rules, id))
}

/// The aim is told first, so a house rule that is judged before it must say so.
fn note_precedence(rules: &Rules, item: &mut Item) {
    let Some(id) = item.entry.filter(|&id| is_house_rule(rules, id)) else { return };
    let later = judged(rules, id).map_or(&[][..], |at| &rules.sides[0].endings[at..]);
    if later.iter().any(|ending| is_aim(rules, ending.entry)) {
        item.text += " If the aim is reached at the same time, this rule decides.";
    }
}

fn is_house_rule(rules: &Rules, id: EntryId) -> bool {
    is_house_file(rules, rules.entry(id).span.file)
}

/// Whether this is a counter that nothing reads once play has begun.
fn is_for_the_opening(rules: &Rules, id: EntryId) -> bool {
    let Some(counter) = rules.counters.iter().find(|counter| counter.entry == Some(id)) else { return false };
    let slots = counter.first_slot..counter.slot(counter.natural.len());
    let reads_it =
        &mut |node| matches!(node, Node::Num(Num::Counter(slot) | Num::PlaceCounter(slot, _)) if slots.contains(slot));
    let mut is_read = false;
    rules.sides.iter().for_each(|side| side.each_root(&mut |root| is_read = is_read || root.contains(reads_it)));
    !is_read && rules.opening.iter().any(|step| Node::Stmt(step).contains(reads_it))
}
