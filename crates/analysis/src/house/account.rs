//! All that `explain` tells of a file.

use std::sync::Arc;

use houserules_check::Program;
use houserules_reading::Readings;
use houserules_rules::{Entry, EntryId, Example, ExampleStep, Rules};

use super::verdict::Ground;
use super::{Edit, HouseRule, Judge, OWN_FILE, Settings, Witness, resolved_alike, witness};
use crate::examples::run_example;
use crate::proof::Proof;

/// The house rules of a longer file share the search that so many would get.
const FEW_RULES: usize = 4;

pub struct Account {
    pub rules: Vec<Finding>,
    /// The parents' examples that no longer hold, each by its title, with what is so instead.
    pub examples: Vec<Lapsed>,
    /// The parents' rules that can no longer come into play, each by its name, with the cause.
    pub idle: Vec<Lapsed>,
}

/// What one house rule says and does.
pub struct Finding {
    pub rule: HouseRule,
    /// The author's, if the file gives one.
    pub sentence: Option<String>,
    pub reading: String,
    pub witness: Option<Witness>,
    /// False for what is not about play, and for what the game cannot do without.
    pub is_searched: bool,
    /// The cause and the mend, if it is proved to have no effect.
    pub in_vain: Option<(String, String)>,
}

pub struct Lapsed {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub reason: String,
}

/// `rules` are those of the program under the settings.
pub fn account(program: &Program, rules: &Arc<Rules>, settings: &Settings) -> Account {
    let examples = inherited_examples(program);
    let positions = rules.examples.iter().chain(&examples).filter_map(|example| match example.steps.first() {
        Some((ExampleStep::Position(text), _)) => Some(text.clone()),
        _ => None,
    });
    let positions: Vec<_> = positions.collect();
    let parent = program.keeping(|span| span.file != OWN_FILE);
    let house_rules = HouseRule::all(rules, OWN_FILE);
    let (judge, thrift) = (Judge::new(program, rules, settings), house_rules.len().div_ceil(FEW_RULES));
    let findings = house_rules.iter().map(|rule| find(&judge, &parent, rule, &positions, thrift)).collect();
    let mut account = Account { rules: findings, examples: Vec::new(), idle: Vec::new() };
    let lapsed = |name: &str, span, reason| {
        let (file, line) = crate::words::location(rules, span);
        Lapsed { name: name.to_owned(), file: file.to_owned(), line, reason }
    };
    let Some(before) = resolved_alike(&parent, settings) else { return account };
    for example in examples.iter().filter(|example| run_example(&parent, &before, example).is_ok()) {
        let failure = run_example(program, rules, example).err();
        account.examples.extend(failure.map(|failure| lapsed(&example.title, example.span, failure.at.text)));
    }
    if let (Some(now), Some(then)) = (judge.proof(), Proof::of(&before)) {
        for (id, entry) in (0..).map(EntryId::new).zip(&rules.entries).filter(|(_, entry)| entry.span.file != OWN_FILE)
        {
            let old = before.entries.iter().position(|old| old.span == entry.span).map(EntryId::new);
            let idle = now.idle(id).filter(|_| old.is_some_and(|old| then.idle(old).is_none()));
            account.idle.extend(idle.map(|idle| lapsed(&entry.name, entry.span, idle.cause.clone())));
        }
    }
    account
}

fn find(judge: &Judge, parent: &Program, rule: &HouseRule, positions: &[String], thrift: usize) -> Finding {
    // A rule that is off is told as it is under a setting that switches it on.
    let mut cases = judge.cases_for(rule).filter_map(|case| Some((&case.settings, judge.rules_of(case)?))).peekable();
    let given = cases.peek().copied();
    let is_on = |rules: &Rules| rule.edit == Edit::Removed || rule.entry_in(rules).is_some();
    let cases: Vec<_> = cases.filter(|(_, rules)| is_on(rules)).take(3).collect();
    let rules = cases.first().or(given.as_ref()).map_or(judge.rules, |(_, rules)| rules);
    let verdict = rule.is_about_play().then(|| judge.verdict(rule)).flatten();
    let may_differ =
        verdict.as_ref().is_none_or(|verdict| verdict.ground == Ground::NeverApplies && rule.edit == Edit::Replaced);
    let without = rule.left_out_of(judge.program, rules);
    let mut is_searched = false;
    let witness = cases.iter().filter(|_| rule.is_about_play() && may_differ).find_map(|&(settings, with)| {
        // Where the other house rules cannot stand without it, the game is set beside its parent.
        let before = resolved_alike(&without, settings).or_else(|| resolved_alike(parent, settings))?;
        is_searched = true;
        let is_worth_it = Arc::ptr_eq(with, rules) || super::Contrast::new([with, &before]).differs_at_a_glance();
        is_worth_it.then(|| witness::find(rule, [with, &before], positions, settings, thrift))?
    });
    let (sentence, reading) = told(rule, rules);
    Finding {
        rule: rule.clone(),
        sentence,
        reading,
        witness,
        is_searched,
        in_vain: verdict.map(|verdict| (verdict.cause, verdict.mend)),
    }
}

fn told(rule: &HouseRule, rules: &Rules) -> (Option<String>, String) {
    let is_it = |entry: &&Entry| Some(entry.span) == rule.former;
    if let Some(entry) = rules.removed.iter().find(is_it).filter(|_| rule.edit == Edit::Removed) {
        return (None, format!("This no longer holds: {}", rules.reading(entry)));
    }
    let Some(entry) = rule.entry_in(rules).map(|id| rules.entry(id)) else {
        return (None, "It is switched off under every setting that was tried.".into());
    };
    let is_own = rules.declaration(entry).sentence.as_ref().is_some_and(|(_, span)| rule.span.holds(*span));
    (is_own.then(|| entry.sentence.clone()), rules.reading(entry))
}

/// The examples of all the files that a game builds on.
fn inherited_examples(program: &Program) -> Vec<Example> {
    (1..program.sources().len()).flat_map(|file| program.examples_of(houserules_rules::FileId(file as u16))).collect()
}
