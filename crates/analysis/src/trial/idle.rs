//! House rules that have no effect, or that one parent loses to another.

use houserules_rules::{Code, Diagnostic, FileId, Rules, Span};

use crate::house::{Contrast, Edit, Ground, HouseRule, Judge, OWN_FILE, Verdict, resolved_alike};

/// Only so many of a file's declarations are set beside the game without them.
const MOST_TRIED: usize = 60;

pub(super) fn find(judge: &Judge) -> Vec<Diagnostic> {
    let mut own = HouseRule::all(judge.rules, OWN_FILE);
    own.retain(HouseRule::is_about_play);
    let idle: Vec<_> = own.iter().take(MOST_TRIED).filter_map(|rule| Some((rule, judge.verdict(rule)?))).collect();
    // Among rules that do change the game, one that changes only a sentence is meant so.
    let is_whole_file = idle.len() == own.len();
    let reported = idle.into_iter().filter(|(_, verdict)| is_whole_file || verdict.ground != Ground::Reworded);
    reported.map(|(rule, verdict)| describe(rule, verdict)).chain(undone(judge)).collect()
}

fn describe(rule: &HouseRule, verdict: Verdict) -> Diagnostic {
    let Verdict { cause, mend, other, ground } = verdict;
    let (name, never_applies) = (&rule.name, ground == Ground::NeverApplies);
    let message = match rule.edit {
        Edit::Removed => format!("removing `{name}` changes nothing: {cause}"),
        Edit::Replaced if never_applies => format!("`{name}` can no longer come into play: {cause}"),
        _ => format!("`{name}` changes nothing: {cause}"),
    };
    let label = if never_applies { "this never comes into play" } else { "the game is the same without this" };
    let former =
        rule.former.map(|span| (span, if rule.edit == Edit::Removed { "it removes this" } else { "it replaces this" }));
    let finding = Diagnostic::new(Code::NoChange, rule.span, message, mend).labelled(label);
    other.or(former).into_iter().fold(finding, |finding, (span, part)| finding.also(span, part))
}

/// A file and all that it builds on.
fn lineage(rules: &Rules, file: FileId) -> Vec<FileId> {
    let (mut found, mut done) = (vec![file], 0);
    while let Some(&file) = found.get(done) {
        let parents: Vec<_> =
            rules.source(file).parents.iter().map(|link| link.1).filter(|it| !found.contains(it)).collect();
        found.extend(parents);
        done += 1;
    }
    found
}

/// The house rules of one parent that have an effect without another parent, and are proved to have none with it.
fn undone(judge: &Judge) -> Vec<Diagnostic> {
    let (rules, mut findings) = (judge.rules, Vec::new());
    let parents: Vec<_> = rules.source(OWN_FILE).parents.iter().filter(|link| link.0 != "standard").collect();
    let lineages: Vec<_> = parents.iter().map(|link| lineage(rules, link.1)).collect();
    // The files that only one parent brings in.
    let brought = |index: usize| {
        let is_shared =
            |file: &FileId| lineages.iter().enumerate().any(|(other, files)| other != index && files.contains(file));
        lineages[index].iter().copied().filter(|file| !is_shared(file)).collect::<Vec<_>>()
    };
    // The library's parts, and games that build on nothing, hold no house rules.
    let has_house_rules = |&file: &FileId| {
        let source = rules.source(file);
        !source.built_in
            || !source.name.starts_with("library/")
                && source.parents.iter().any(|link| !rules.source(link.1).name.starts_with("library/"))
    };
    for index in (0..parents.len()).filter(|_| parents.len() > 1) {
        let theirs = brought(index).into_iter().filter(has_house_rules).flat_map(|file| HouseRule::all(rules, file));
        for rule in theirs.filter(|rule| rule.is_about_play() && rule.edit != Edit::Removed).take(MOST_TRIED) {
            let successor = successor(rules, &rule);
            let is_settled = |span: Span| span.file == OWN_FILE || lineages[index].contains(&span.file);
            if successor.is_some_and(is_settled) || successor.is_none() && judge.verdict(&rule).is_none() {
                continue;
            }
            let has_effect_without = |is_gone: &dyn Fn(Span) -> bool| {
                let program = judge.program.keeping(|span| !is_gone(span));
                let games =
                    [&program, &rule.left_out_of(&program, rules)].map(|program| resolved_alike(program, &Vec::new()));
                matches!(games, [Some(with), Some(without)] if Contrast::new([&with, &without]).differs_at_a_glance())
            };
            let rival = (0..parents.len()).filter(|&other| other != index).find_map(|other| {
                let files = brought(other);
                let is_replaced = successor.filter(|span| files.contains(&span.file) && !is_restated(rules, &rule));
                (is_replaced.is_some()
                    || successor.is_none()
                        && has_effect_without(&|span| span.file == OWN_FILE || files.contains(&span.file)))
                .then_some(())?;
                let mut suspects =
                    files.iter().flat_map(|&file| HouseRule::all(rules, file)).map(|rule| rule.span).take(MOST_TRIED);
                Some((
                    other,
                    is_replaced.or_else(|| suspects.find(|&suspect| has_effect_without(&|span| span == suspect))),
                ))
            });
            let Some((other, culprit)) = rival else { continue };
            let message =
                format!("`{}` undoes the house rule `{}` of `{}`", parents[other].0, rule.name, parents[index].0);
            let help = "say here what is to hold, with a `replace` or a `remove` of your own";
            let finding = Diagnostic::new(Code::Undone, crate::faults::title_line(rules), message, help)
                .labelled("they are combined here")
                .also(rule.span, "this has no effect any more");
            findings.push(culprit.into_iter().fold(finding, |finding, span| finding.also(span, "this undoes it")));
        }
    }
    findings
}

fn declaration<'r>(rules: &'r Rules, rule: &HouseRule) -> Option<&'r houserules_rules::Declaration> {
    rules.declarations.iter().find(|declaration| declaration.versions.iter().any(|version| version.span == rule.span))
}

/// The later replacement or removal that holds in a house rule's place.
fn successor(rules: &Rules, rule: &HouseRule) -> Option<Span> {
    let declaration = declaration(rules, rule)?;
    declaration.removal.or(Some(declaration.latest().span)).filter(|&span| span != rule.span)
}

fn is_restated(rules: &Rules, rule: &HouseRule) -> bool {
    declaration(rules, rule).is_some_and(|declaration| {
        let own = declaration.versions.iter().find(|version| version.span == rule.span);
        declaration.removal.is_none() && own.is_some_and(|own| own.body == *declaration.body())
    })
}
