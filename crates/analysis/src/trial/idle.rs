//! House rules that change nothing.
//!
//! A file is set beside itself with a declaration left out. That the two play alike is not enough, since the rule may
//! only be rare. So they must also be the same rules, or agree in every position, or differ only in what `is_plain`.

use std::sync::Arc;

use houserules_check::Program;
use houserules_engine::{Action, Rng};
use houserules_rules::{
    Code, Cond, Diagnostic, Ending, Entry, EntryId, EntryKind, FileId, Form, LimitKind, MoveRule, Node, Rules, Side,
    Span, Stmt, Test,
};

use super::scramble::{is_plain, is_plain_test, scramble};
use super::{Subject, Survey};
use crate::compare::Pair;
use crate::hunt::{Hunt, Sweep, Trail};

/// Only so many of a file's declarations are tried.
const MOST_TRIED: usize = 12;
const SWEEP: usize = 25_000;
/// A game whose random games are longer has too many positions to go through.
const LONGEST_SWEPT: u32 = 30;
const PLAYED: usize = 4000;
const SCRAMBLED: usize = 3000;
/// The decisions and throws followed from each scrambled position.
const STEPS: usize = 3;

pub(super) fn find(program: &Program, subject: &Subject, others: &[Subject], survey: &Survey) -> Vec<Diagnostic> {
    let rules = &subject.rules;
    let is_rule = |entry: &Entry| match entry.kind {
        EntryKind::Move | EntryKind::Rule | EntryKind::Ending => true,
        EntryKind::Note | EntryKind::Show | EntryKind::Piece => false,
        _ => entry.replaces.is_some(),
    };
    let own: Vec<_> = (0..rules.entries.len()).map(EntryId::new).collect();
    let own = own.into_iter().filter(|&id| rules.entry(id).span.file == FileId(0) && is_rule(rules.entry(id)));
    let own: Vec<_> = own.take(if rules.sources[0].parents.is_empty() { 0 } else { MOST_TRIED }).collect();
    let reasons = own.iter().map(|&id| (id, Suspect { program, subject, others, survey, id }.why_idle(own.len() == 1)));
    let idle: Vec<_> = reasons.filter_map(|(id, reason)| Some((id, reason?))).collect();
    // Among rules that do change the game, one that changes only a sentence is meant so.
    let is_whole_file = idle.len() == own.len()
        && !rules.removed.iter().any(|entry| entry.replaces.is_some_and(|span| span.file == FileId(0)));
    let reported = idle.into_iter().filter(|(_, reason)| is_whole_file || *reason != Reason::Reworded);
    reported.map(|(id, reason)| describe(subject, id, reason)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    SameAsReplaced,
    /// It says the same as the declaration that it replaces, in another sentence.
    Reworded,
    NeverHolds,
    Repeats(EntryId),
    PlaysAlike,
}

fn describe(subject: &Subject, id: EntryId, reason: Reason) -> Diagnostic {
    let (rules, entry) = (&subject.rules, subject.rules.entry(id));
    let (label, help) = match reason {
        Reason::SameAsReplaced => {
            ("this is what the game already says", "change what follows the colon, or leave it out")
        }
        Reason::Reworded => {
            ("only the sentence is new", "the sentence is for people: change what follows the colon too")
        }
        Reason::NeverHolds => ("it never applies", "change the condition, or leave the rule out"),
        Reason::Repeats(_) => ("another rule says the same", "leave it out"),
        Reason::PlaysAlike => (
            "with it and without it, the same moves are legal and do the same",
            "see whether other rules already cover it, or whether it asks for something that cannot happen",
        ),
    };
    let message = format!("the house rule `{}` changes nothing", entry.name);
    let finding = Diagnostic::new(Code::NoChange, entry.span, message, help).labelled(label);
    match (reason, entry.replaces) {
        (Reason::Repeats(other), _) => finding.also(rules.entry(other).span, "it is said here"),
        (_, Some(replaced)) => finding.also(replaced, "it replaces this"),
        _ => finding,
    }
}

struct Suspect<'a> {
    program: &'a Program,
    subject: &'a Subject,
    others: &'a [Subject],
    survey: &'a Survey,
    id: EntryId,
}

impl Suspect<'_> {
    fn why_idle(&self, is_alone: bool) -> Option<Reason> {
        let (rules, entry) = (&self.subject.rules, self.subject.rules.entry(self.id));
        let name = &entry.name;
        let is_small = is_alone && self.survey.longest <= LONGEST_SWEPT;
        let mut settings = std::iter::once(self.subject).chain(self.others);
        if entry.replaces.is_none() {
            let reason = said_in_vain(rules, name)
                .filter(|_| self.others.iter().all(|other| said_in_vain(&other.rules, name).is_some()));
            if reason.is_some() || !is_small && !is_plain_rule(rules, name) {
                return reason;
            }
        }
        let program = without(self.program, entry.span);
        let resolve = |subject: &Subject| program.resolve(subject.setting.as_slice()).ok().map(Arc::new);
        let before = resolve(self.subject)?;
        if let Some(old) = before.entries.iter().find(|old| old.name == *name && old.kind == entry.kind)
            && (before.same_body(old, rules, entry)
                || settings
                    .clone()
                    .all(|subject| resolve(subject).is_some_and(|before| are_same(&subject.rules, &before))))
        {
            return Some(if old.sentence == entry.sentence { Reason::SameAsReplaced } else { Reason::Reworded });
        }
        let is_plain = is_plain_rule(rules, name) && (entry.replaces.is_none() || is_plain_rule(&before, name));
        let plays_alike = |subject: &Subject| {
            resolve(subject).is_some_and(|before| {
                let mut pair = Pair::new([&subject.rules, &before]);
                is_plain && self.agree_in_odd_positions(&mut pair)
                    || is_small && !is_plain && agree_everywhere(&mut pair)
            })
        };
        ((is_plain || is_small) && settings.all(plays_alike)).then_some(Reason::PlaysAlike)
    }

    fn agree_in_odd_positions(&self, pair: &mut Pair) -> bool {
        let rules = pair.games[0].rules().clone();
        if Hunt::new(pair, 0).wander(PLAYED).is_some() {
            return false;
        }
        // The positions were met under the first setting, and fit no other.
        if !Arc::ptr_eq(&rules, &self.subject.rules) {
            return true;
        }
        let (mut rng, mut steps) = (Rng::new(0), Vec::new());
        let mut offered = vec![false; rules.moves.len()];
        for position in self.survey.positions.iter().cycle().take(SCRAMBLED) {
            let position = scramble(&rules, position, &mut rng);
            if pair.games.iter_mut().any(|game| game.load(&position).is_err()) {
                continue;
            }
            for _ in 0..STEPS {
                if pair.look(&mut steps) {
                    return false;
                } else if steps.is_empty() {
                    break;
                }
                for action in &pair.actions[0] {
                    if let Action::Move(made) = action {
                        offered[made.rule.index()] = true;
                    }
                }
                pair.apply(steps[rng.below(steps.len())]);
            }
        }
        // A rule about a move that never came up has had no chance to show what it does.
        let is_named = |index: usize| {
            let names_it = &mut |node| matches!(node, Node::Cond(Cond::IsMove(rule)) if rule.index() == index);
            let mut limits = rules.sides.iter().flat_map(|side| &side.limits).filter(|limit| limit.entry == self.id);
            limits.any(|limit| matches!(&limit.kind, LimitKind::Forbid(condition) | LimitKind::Prefer { condition, .. } if Node::Cond(condition).contains(names_it)))
        };
        (0..offered.len()).all(|index| offered[index] || !is_named(index))
    }
}

fn agree_everywhere(pair: &mut Pair) -> bool {
    let remembers =
        pair.games.iter().any(|game| game.rules().sides[0].endings.iter().any(|ending| ending.adjudication));
    !remembers && matches!(Hunt::new(pair, 0).sweep(SWEEP), Sweep::Nowhere)
}

/// The same files, with spaces in place of one declaration.
fn without(program: &Program, span: Span) -> Program {
    let mut sources = program.sources().to_vec();
    sources[0].text.replace_range(span.range(), &" ".repeat(span.range().len()));
    Program::from_sources(sources)
}

fn are_same(one: &Rules, other: &Rules) -> bool {
    let settings = |rules: &Rules| {
        rules.options.iter().map(|option| (option.value.clone(), option.range.clone())).collect::<Vec<_>>()
    };
    one.course == other.course
        && (&one.sides, &one.opening, &one.setup, &one.board)
            == (&other.sides, &other.opening, &other.setup, &other.board)
        && (&one.counters, &one.marks, &one.faces, &one.players)
            == (&other.counters, &other.marks, &other.faces, &other.players)
        && one.moves == other.moves
        && settings(one) == settings(other)
}

/// Whether a rule can be seen to do nothing, for every player.
fn said_in_vain(rules: &Rules, name: &str) -> Option<Reason> {
    let Some(id) = rules.entries.iter().position(|entry| entry.name == name).map(EntryId::new) else {
        return Some(Reason::NeverHolds);
    };
    if !leaves_a_trace(rules, id) {
        return Some(Reason::NeverHolds);
    }
    let mut twins = rules.sides.iter().map(|side| {
        if let Some(limit) = side.limits.iter().find(|limit| limit.entry == id) {
            return side
                .limits
                .iter()
                .find(|other| other.entry < id && other.kind == limit.kind)
                .map(|twin| twin.entry);
        }
        // With another ending between the two, the order would matter.
        let [ending, next] = side.endings.array_windows().find(|[ending, _]| ending.entry == id)?;
        (*ending == Ending { entry: id, ..next.clone() }).then_some(next.entry)
    });
    let first = twins.next()??;
    twins.all(|twin| twin.is_some()).then_some(Reason::Repeats(first))
}

/// The checker leaves out the rules whose conditions it has found to be settled.
fn leaves_a_trace(rules: &Rules, id: EntryId) -> bool {
    let is_in = |side: &Side| {
        let (limits, endings) = (side.limits.iter().map(|one| one.entry), side.endings.iter().map(|one| one.entry));
        limits.chain(endings).chain(side.promotions.iter().map(|one| one.entry)).any(|entry| entry == id)
    };
    rules.entry(id).kind == EntryKind::Move
        || rules.has_secrets()
        || rules.sides.iter().any(is_in)
        || rules.contains(|node| matches!(node, Node::Stmt(Stmt::Rule(rule, _)) if *rule == id))
}

/// Whether this is a move, a `forbid move` or a `prefer move` that is plain for every player.
fn is_plain_rule(rules: &Rules, name: &str) -> bool {
    let index = rules.moves.iter().position(|rule| rule.name == name);
    rules.sides.iter().all(|side| match index {
        Some(index) => is_plain_move(&side.moves[index]),
        None => side.limits.iter().find(|limit| rules.entry(limit.entry).name == name).is_some_and(|limit| {
            matches!(&limit.kind, LimitKind::Forbid(condition) | LimitKind::Prefer { condition, .. } if is_plain(Node::Cond(condition)))
        }),
    })
}

fn is_plain_move(rule: &MoveRule) -> bool {
    let is_plain_form = match &rule.form {
        Form::Go { pieces, legs, landings } => {
            let tests =
                legs.iter().flat_map(|leg| &leg.tests).map(|(Test::Over(set) | Test::Via(set) | Test::Take(set))| set);
            tests.chain([&pieces.places, landings]).all(is_plain_test)
                && legs.iter().flat_map(|leg| &leg.distance).all(|distance| is_plain(Node::Num(distance)))
        }
        Form::Put { places, .. } | Form::Take(places) => is_plain_test(places),
        Form::Point(_) | Form::Plain => false,
    };
    is_plain_form && rule.choices.is_empty() && rule.effects.is_empty() && is_plain(Node::Cond(&rule.condition))
}
