//! Whether a house rule is proved to have no effect. A search that has found nothing is never taken for proof.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use houserules_check::Program;
use houserules_rules::{Cond, EntryId, EntryKind, GameOption, Node, OptionRange, OptionValue, Rules, Slot, Span, Stmt};

use super::{Contrast, Edit, HouseRule, OWN_FILE, Settings, resolved, resolved_alike};
use crate::proof::{Idle, Proof, are_same, go_on_alike, move_alike, play_alike};

const MOST_SETTINGS: usize = 20;
/// A range of fewer numbers is tried whole.
const NARROW: i32 = 10;

/// Why a house rule is in vain.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub cause: String,
    pub mend: String,
    /// Another declaration that has a part in it, and what that part is.
    pub other: Option<(Span, &'static str)>,
    pub ground: Ground,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    /// It can never come into play. If it replaces a rule that could, it changes the game all the same.
    NeverApplies,
    /// The game would be the same without it.
    NoDifference,
    /// The same, as is seen from every position that can arise.
    SeenAlike,
    /// It says what the declaration that it replaces did, in another sentence.
    Reworded,
}

impl Verdict {
    fn new(ground: Ground, cause: &str, mend: &str) -> Self {
        Self { cause: cause.into(), mend: mend.into(), other: None, ground }
    }

    pub fn of_idle(rules: &Rules, idle: &Idle) -> Self {
        let other = idle.other.map(|(other, part)| (rules.entry(other).span, part));
        let ground = if idle.is_repeat { Ground::NoDifference } else { Ground::NeverApplies };
        Self { other, ..Self::new(ground, &idle.cause, &idle.mend) }
    }
}

/// A game under some settings, and what is proved of it, worked out when first needed.
pub(crate) struct Case {
    pub settings: Settings,
    rules: OnceCell<Option<Arc<Rules>>>,
    proof: OnceCell<Option<Proof>>,
}

pub(crate) struct Judge<'a> {
    pub program: &'a Program,
    pub rules: &'a Arc<Rules>,
    /// The given settings first, and then those with options changed.
    cases: Vec<Case>,
    seems_small: OnceCell<bool>,
}

impl<'a> Judge<'a> {
    pub fn new(program: &'a Program, rules: &'a Arc<Rules>, settings: &Settings) -> Self {
        let mut options: Vec<_> =
            rules.options.iter().filter(|option| settings.iter().all(|(name, _)| *name != option.name)).collect();
        options.sort_by_key(|option| rules.entry(option.entry).span.file);
        let mut changes: Vec<Settings> =
            options.iter().flat_map(|option| other_values(option)).map(|one| vec![one]).collect();
        // A rule may wait for two options at once.
        let own = options.iter().filter(|option| !rules.source(rules.entry(option.entry).span.file).built_in);
        let together: Settings = own.filter_map(|option| other_values(option).pop()).collect();
        changes.insert(0, Vec::new());
        changes.extend((together.len() > 1).then_some(together));
        let case = |more: Settings| Case {
            settings: [settings.clone(), more].concat(),
            rules: OnceCell::new(),
            proof: OnceCell::new(),
        };
        let cases: Vec<_> = changes.into_iter().map(case).collect();
        _ = cases[0].rules.set(Some(rules.clone()));
        Self { program, rules, cases, seems_small: OnceCell::new() }
    }

    pub fn rules_of<'c>(&self, case: &'c Case) -> Option<&'c Arc<Rules>> {
        case.rules.get_or_init(|| resolved(self.program, &case.settings)).as_ref()
    }

    fn proof_of<'c>(&self, case: &'c Case) -> Option<&'c Proof> {
        case.proof.get_or_init(|| Proof::of(self.rules_of(case)?)).as_ref()
    }

    pub fn proof(&self) -> Option<&Proof> {
        self.proof_of(&self.cases[0])
    }

    /// The settings under which a house rule may matter. A built-in parent's options are left as the file has them, but
    /// for the number of players and those that bear on what the rule names.
    pub fn cases_for(&self, rule: &HouseRule) -> impl Iterator<Item = &Case> {
        let (rules, near, given) = (self.rules, rule.surroundings(self.rules), self.cases[0].settings.len());
        let matters = move |(name, _): &(String, String)| {
            rules.options.iter().filter(|option| option.name == *name).map(|option| rules.entry(option.entry)).any(
                |entry| {
                    let is_own = entry.span.file == OWN_FILE || !rules.source(entry.span.file).built_in;
                    is_own || entry.kind == EntryKind::Players || near.contains(&entry.declaration.index())
                },
            )
        };
        self.cases.iter().filter(move |case| case.settings[given..].iter().all(&matters))
    }

    /// `None` unless the rule is in vain under every setting that may matter to it.
    pub fn verdict(&self, rule: &HouseRule) -> Option<Verdict> {
        let (without, mut found) = (OnceCell::new(), None::<Verdict>);
        let without = || without.get_or_init(|| rule.left_out_of(self.program, self.rules));
        let cases: Vec<_> = self.cases_for(rule).take(MOST_SETTINGS + 1).collect();
        // With more settings than can be tried, only a rule that is on under the given ones is judged.
        let is_cut_short = cases.len() > MOST_SETTINGS;
        for case in cases {
            let Some(with) = self.rules_of(case) else { continue };
            let before = OnceCell::new();
            let before = || before.get_or_init(|| resolved_alike(without(), &case.settings)).as_ref();
            let is_off = |rules: &Rules| rule.entry_in(rules).is_none();
            if is_off(with) && (rule.edit == Edit::Added || is_off(before()?)) {
                (!is_cut_short || found.is_some()).then_some(())?;
                continue;
            }
            let differs = || before().is_some_and(|before| Contrast::new([with, before]).differs_at_a_glance());
            if found.as_ref().is_some_and(|found| found.ground == Ground::SeenAlike) {
                // More players or a larger board are too much to go through, and seldom what a rule is for.
                (!differs()).then_some(())?;
                continue;
            }
            let verdict = self.under(rule, case, with, &before)?;
            found.get_or_insert(verdict);
        }
        found.or_else(|| {
            let cause = "its condition on options never holds";
            let verdict =
                Verdict::new(Ground::NeverApplies, cause, "change the condition before the colon, or leave it out");
            (rule.edit == Edit::Added && self.rules.options.len() <= 1).then_some(verdict)
        })
    }

    fn under<'r>(
        &self,
        rule: &HouseRule,
        case: &Case,
        with: &Arc<Rules>,
        before: &dyn Fn() -> Option<&'r Arc<Rules>>,
    ) -> Option<Verdict> {
        let id = rule.entry_in(with);
        let idle = id.and_then(|id| self.proof_of(case)?.idle(id)).map(|idle| Verdict::of_idle(with, idle));
        let is_rule = matches!(rule.kind, EntryKind::Move | EntryKind::Rule | EntryKind::Ending);
        match rule.edit {
            Edit::Added if idle.is_some() => return idle,
            Edit::Added if !is_rule && rule.kind != EntryKind::Setup => return None,
            Edit::Added
                if is_rule
                    && !with.opening.iter().any(|stmt| matches!(stmt, Stmt::Rule(own, _) if Some(*own) == id)) =>
            {
                self.seems_small.get_or_init(|| Contrast::new([self.rules; 2]).seems_small()).then_some(())?;
            }
            Edit::Removed if !is_rule => return None,
            Edit::Replaced => {
                let before = before()?;
                if let Some(verdict) = id.and_then(|id| restated(with, id, before, rule.entry_in(before)?)) {
                    return Some(verdict);
                }
                // A rule that is replaced with `no` is switched off on purpose.
                if idle.as_ref().is_some_and(|idle| idle.ground == Ground::NeverApplies) && has_trace(with, id?) {
                    return idle;
                } else if is_told_otherwise(with, before) {
                    return None;
                }
            }
            _ => {}
        }
        let before = before()?;
        let mut contrast = Contrast::new([with, before]);
        if contrast.differs_at_a_glance() {
            return None;
        }
        if rule.edit == Edit::Removed {
            return self.removed_in_vain(rule, before);
        }
        if rule.edit == Edit::Replaced && (play_alike(with, before) || move_alike([with, before], &rule.name)) {
            let cause = "it comes to the same as what it replaces, in every position that can arise";
            return Some(Verdict::new(Ground::NoDifference, cause, "change what follows the colon, or leave it out"));
        }
        if go_on_alike(with, before) && starts_alike([with, before]) {
            let cause = "the game starts just the same without it";
            return Some(Verdict::new(
                Ground::NoDifference,
                cause,
                "see whether a `before game` rule sets the pieces out anew",
            ));
        }
        let mend = "see whether other rules already cover it, or whether it asks for something that cannot happen";
        let cause = "in every position that can arise, the game goes on just the same without it";
        contrast.agrees_everywhere().then(|| Verdict::new(Ground::SeenAlike, cause, mend))
    }

    /// Removing what the file's other changes have made idle is only tidy.
    fn removed_in_vain(&self, rule: &HouseRule, before: &Rules) -> Option<Verdict> {
        let idle_in = |rules: &Rules| Some(Verdict::of_idle(rules, Proof::of(rules)?.idle(rule.entry_in(rules)?)?));
        let parent = resolved(&self.program.keeping(|span| span.file != rule.span.file), &Vec::new())?;
        let is_on = rule.entry_in(&parent).is_some();
        let verdict = is_on.then(|| idle_in(&parent)).flatten().and_then(|_| idle_in(before))?;
        let mend = "leave it out, or remove the rule that is at work".to_owned();
        Some(Verdict {
            cause: format!("the rule had no effect anyway: {}", verdict.cause),
            mend,
            ground: Ground::NoDifference,
            ..verdict
        })
    }
}

/// All the other values of an option. Of a wide range they are some near its ends, its middle and the value at hand.
fn other_values(option: &GameOption) -> Settings {
    let values = match option.range {
        OptionRange::OneOf(ref values) => values.clone(),
        OptionRange::Between(low, high) if high.saturating_sub(low) < NARROW => {
            (low..=high).map(OptionValue::Number).collect()
        }
        OptionRange::Between(low, high) => {
            let value = if let OptionValue::Number(value) = option.value { value } else { low };
            let some = BTreeSet::from([low, low + 1, value - 1, value + 1, low.midpoint(high), high]);
            some.range(low..=high).copied().map(OptionValue::Number).collect()
        }
    };
    values
        .into_iter()
        .filter(|value| *value != option.value)
        .map(|value| (option.name.clone(), value.to_string()))
        .collect()
}

/// A replacement that says what was there.
fn restated(with: &Rules, id: EntryId, before: &Rules, old: EntryId) -> Option<Verdict> {
    let (entry, old) = (with.entry(id), before.entry(old));
    let same_option = with
        .options
        .iter()
        .zip(&before.options)
        .all(|(new, old)| (&new.default, &new.range) == (&old.default, &old.range));
    let is_same =
        with.same_body(entry, before, old) || same_option && !is_told_otherwise(with, before) && are_same(with, before);
    is_same.then(|| match entry.sentence == old.sentence {
        true => Verdict::new(
            Ground::NoDifference,
            "this is what the game already says",
            "change what follows the colon, or leave it out",
        ),
        false => Verdict::new(
            Ground::Reworded,
            "only the sentence is new",
            "the sentence is for people: change what follows the colon too",
        ),
    })
}

/// Whether two games differ in their options, or in how things are named, written or drawn.
fn is_told_otherwise(one: &Rules, other: &Rules) -> bool {
    let labels = |rules: &Rules| {
        let counters = rules.counters.iter().map(|counter| (counter.spelling.clone(), counter.bounds));
        counters.chain(rules.marks.iter().map(|mark| (mark.spelling.clone(), (0, 0)))).collect::<Vec<_>>()
    };
    let ranges = |rules: &Rules| rules.options.iter().map(|option| option.range.clone()).collect::<Vec<_>>();
    let spellings = |rules: &Rules| rules.moves.iter().map(|rule| rule.spelling.clone()).collect::<Vec<_>>();
    let looks = |rules: &Rules| (rules.board.places.clone(), rules.board.layout.clone(), rules.board.drawings.clone());
    (&one.kinds, &one.players, &one.cards.suits) != (&other.kinds, &other.players, &other.cards.suits)
        || (labels(one), ranges(one), spellings(one), looks(one))
            != (labels(other), ranges(other), spellings(other), looks(other))
}

/// The checker leaves out the rules whose conditions are settled before the game starts.
fn has_trace(rules: &Rules, id: EntryId) -> bool {
    let index = rules.moves.iter().position(|rule| rule.entry == id);
    rules.contains(|node| matches!(node, Node::Stmt(Stmt::Rule(own, _)) if *own == id))
        || rules.sides.iter().any(|side| {
            let (limits, endings) = (side.limits.iter().map(|one| one.entry), side.endings.iter().map(|one| one.entry));
            let others = side.promotions.iter().map(|one| one.entry).chain(side.hidden.iter().map(|one| one.entry));
            limits.chain(endings).chain(others).any(|entry| entry == id)
                || index.is_some_and(|index| side.moves[index].condition != Cond::Const(false))
        })
}

/// Whether two games with the same equipment get past their openings unaided, and then stand alike.
fn starts_alike(games: [&Arc<Rules>; 2]) -> bool {
    let start = |rules: &Arc<Rules>| {
        let game = houserules_engine::interpreter(rules.clone());
        let counters: Vec<_> = (0..rules.counter_slots()).map(|slot| game.counter(Slot::new(slot))).collect();
        let marks: Vec<_> = (0..rules.mark_slots()).map(|slot| game.mark(Slot::new(slot))).collect();
        (!game.in_opening() && !rules.course.is_match()).then(|| (game.position(), counters, marks))
    };
    start(games[0]).is_some_and(|first| Some(first) == start(games[1]))
}
