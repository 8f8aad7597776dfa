//! The mistakes that only play brings out.
//!
//! An error is always proved by a line of play. A warning never rests on a rule merely not having come up: see `proof`.

mod breakdown;
mod crowding;
mod endless;
mod idle;
mod immobile;
mod leaks;
mod spelling;
mod surprises;
mod survey;

use std::sync::Arc;

use houserules_check::Program;
use houserules_engine::interpreter;
use houserules_rules::{Code, Cond, Diagnostic, EntryId, Node, OptionRange, OptionValue, Rules, Severity};

use crate::faults::title_line;
use crate::house::Judge;
use crate::proof::is_too_large;
use crate::words::{describe_state, name};
use crate::{Route, new_game, run_examples};
use survey::Survey;

/// The actions played with the options as they are, and with all other settings together.
const EFFORT: usize = 60_000;
const EFFORT_ON_OPTIONS: usize = 20_000;
const EFFORT_ON_HUGE_RULES: usize = 5000;
const MOST_SETTINGS: usize = 12;
/// Of a wider range only the next number is tried, since its ends may make a game very long.
const WIDEST_RANGE: i32 = 30;

/// A game under one setting of its options.
#[derive(Clone)]
struct Subject {
    rules: Arc<Rules>,
    setting: Option<(String, String)>,
}

impl Subject {
    fn shown(&self, mut finding: Diagnostic, route: &Route) -> Diagnostic {
        finding.help += &format!("\nto see it: {}", route.command("moves", &self.rules, self.setting.as_slice()));
        finding
    }
}

/// All that `check` finds in the text and in play, with the rules if the text lets them be played.
pub fn check_all(program: &Program) -> (Vec<Diagnostic>, Option<Arc<Rules>>) {
    let mut findings = program.check();
    let is_playable = findings.iter().all(|finding| finding.severity() != Severity::Error) && !program.is_part();
    let rules = is_playable.then(|| program.resolve(&[]).ok()).flatten().map(Arc::new);
    findings.extend(rules.iter().flat_map(|rules| check_by_play(program, rules)));
    (findings, rules)
}

/// Plays the file's examples, and then seeded games. `rules` has the options at their defaults.
pub fn check_by_play(program: &Program, rules: &Arc<Rules>) -> Vec<Diagnostic> {
    let mut findings = run_examples(program, rules);
    let subject = Subject { rules: rules.clone(), setting: None };
    // Huge rules are slow to compile and slow to play, so they get only a short trial for errors.
    let is_huge = is_too_large(rules);
    let (mut game, effort) =
        if is_huge { (interpreter(rules.clone()), EFFORT_ON_HUGE_RULES) } else { (new_game(rules), EFFORT) };
    let survey = Survey::take(game.as_mut(), effort);
    let others = if is_huge { Vec::new() } else { other_settings(program, rules) };
    let error = breakdown::find(&subject, &survey).or_else(|| over_at_once(&subject, &survey)).or_else(|| {
        let effort = EFFORT_ON_OPTIONS / others.len().max(1);
        others.iter().find_map(|other| breakdown::find(other, &Survey::take(new_game(&other.rules).as_mut(), effort)))
    });
    if let Some(error) = error {
        findings.retain(|other| (other.code, other.at.span) != (error.code, error.at.span));
        findings.push(error);
    }
    // Warnings would only repeat what an error has said.
    if !is_huge && findings.iter().all(|finding| finding.severity() != Severity::Error) {
        // A piece that cannot move is the likelier cause of a game that does not end.
        let judge = Judge::new(program, rules, &Vec::new());
        let immobile = judge.proof().map(|proof| immobile::find(&subject, proof)).unwrap_or_default();
        findings.extend(immobile.is_empty().then(|| endless::find(&subject, &survey)).flatten());
        // It is the likelier cause of rules that never come into play, too.
        findings.extend(if immobile.is_empty() { idle::find(&judge) } else { immobile });
        findings.extend(surprises::shared_fates(&judge).into_iter().chain(surprises::unrepeatable(rules)));
        findings.extend(crowding::find(rules).into_iter().chain(spelling::find(rules)).chain(leaks::find(&subject)));
    }
    findings
}

/// The game with one option changed, to each other word or switch and to some other numbers.
fn other_settings(program: &Program, rules: &Rules) -> Vec<Subject> {
    let mut options: Vec<_> = rules.options.iter().collect();
    options.sort_by_key(|option| rules.entry(option.entry).span.file);
    let settings = options.into_iter().flat_map(|option| {
        let values = match option.range {
            OptionRange::OneOf(ref values) => values.clone(),
            OptionRange::Between(low, high) if high.saturating_sub(low) <= WIDEST_RANGE => {
                [low, high].map(OptionValue::Number).to_vec()
            }
            OptionRange::Between(..) => match option.value {
                OptionValue::Number(value) => vec![OptionValue::Number(value.saturating_add(1))],
                _ => Vec::new(),
            },
        };
        values.into_iter().filter(|value| *value != option.value).map(|value| (option.name.clone(), value.to_string()))
    });
    let resolve = |setting| {
        let rules = program.resolve(std::slice::from_ref(&setting)).ok()?;
        Some(Subject { rules: Arc::new(rules), setting: Some(setting) })
    };
    settings.take(MOST_SETTINGS).filter_map(resolve).collect()
}

fn over_at_once(subject: &Subject, survey: &Survey) -> Option<Diagnostic> {
    let rules = &subject.rules;
    let (line, outcome) = survey.first_ended.as_ref().filter(|_| survey.unfinished.is_empty())?;
    let left_out = rules.player_ids().find(|player| survey.players_seen >> player.0 & 1 == 0);
    let message = match (survey.longest, left_out) {
        (0, _) => "the game is over before the first move".to_owned(),
        (1, Some(player)) => format!("the game is always over before {} has had a turn", name(rules, player)),
        (1, None) if survey.most_players_in_a_game == 1 && rules.players.len() > 1 => {
            "the game is always over after the first turn".to_owned()
        }
        _ => return None,
    };
    let mut game = new_game(rules);
    let route = Route::whole(game.as_mut(), line);
    line.iter().for_each(|&action| game.apply(action));
    let span = rules.entry(outcome.rule).span;
    let help = if overlooks_every_move(rules, outcome.rule) {
        "`stuck` and `can move` leave out a move that a step calls for by name, and this game has no other: \
         write just `move` in the turn, or ask `not can move` with the name"
    } else {
        "make this ending ask for more, or change the setup so that it does not hold yet"
    };
    let mut finding = Diagnostic::new(Code::OverAtOnce, span, message, help).labelled(describe_state(game.as_ref()));
    if span.file.0 != 0 {
        finding = finding.also(title_line(rules), "with these house rules");
    }
    Some(subject.shown(finding, &route))
}

/// Whether an ending asks if a move is possible, and was left with none to ask about.
fn overlooks_every_move(rules: &Rules, ending: EntryId) -> bool {
    let span = rules.entry(ending).span;
    let text = rules.sources[usize::from(span.file.0)].text.get(span.range()).unwrap_or_default();
    let code = text.split('"').step_by(2).collect::<String>();
    let mut lowered = rules.sides.iter().flat_map(|side| &side.endings).filter(|it| it.entry == ending);
    let asks = |cond: &Cond| Node::Cond(cond).contains(&mut |node| matches!(node, Node::Cond(Cond::Can(_))));
    let is_written = code.contains("can move") || code.split_whitespace().any(|word| word == "stuck");
    is_written && !rules.moves.is_empty() && !lowered.any(|ending| asks(&ending.condition))
}
