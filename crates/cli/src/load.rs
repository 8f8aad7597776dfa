//! From the `GAME` of a command line to its rules.

use std::path::Path;
use std::sync::Arc;

use houserules_check::{Program, built_in_names};
use houserules_rules::Rules;

use crate::failure::{Failure, Result};
use crate::{files, report};

/// The game at a path, or the built-in one with this id or name, or the file `NAME.game`.
pub fn program(name: &str) -> Result<Program> {
    let path = Path::new(name);
    let is_path = name.contains(['/', std::path::MAIN_SEPARATOR]) || files::game_stem(path).is_some();
    if !is_path && let Some(program) = Program::built_in(name) {
        static TOLD: std::sync::Once = std::sync::Once::new();
        namesake(name).into_iter().for_each(|remark| TOLD.call_once(|| crate::output::note(remark)));
        return Ok(program);
    }
    let file = if path.is_file() { None } else { files::find_game_file(path) };
    match file.or_else(|| path.exists().then(|| path.to_owned())) {
        Some(file) => files::read_program(&file).map_err(Failure::input),
        None => Err(unknown(name, is_path)),
    }
}

/// The rules under these settings. Mistakes are shown here.
pub fn rules(program: &Program, settings: &[(String, String)]) -> Result<Arc<Rules>> {
    program.resolve(settings).map(Arc::new).map_err(|mistakes| report::fail(program.sources(), &mistakes))
}

pub fn rules_for_seats(name: &str, settings: &[(String, String)], seats: usize) -> Result<Arc<Rules>> {
    seated(&program(name)?, settings, seats)
}

/// In a game for any number, a list of several seats sets that number, unless the settings do.
pub fn seated(program: &Program, settings: &[(String, String)], seats: usize) -> Result<Arc<Rules>> {
    let as_set = rules(program, settings)?;
    let is_open = as_set.options.iter().any(|option| option.name == "players")
        && !settings.iter().any(|(name, _)| name.eq_ignore_ascii_case("players"));
    if !is_open || seats <= 1 || seats == as_set.players.len() {
        return Ok(as_set);
    }
    let settings = [settings, &[("players".into(), seats.to_string())]].concat();
    Ok(program.resolve(&settings).map_or(as_set, Arc::new))
}

/// Each built-in game, with its default options.
pub fn built_in_games() -> impl Iterator<Item = (&'static houserules_games::File, Rules)> {
    houserules_games::games().filter_map(|file| Some((file, Program::built_in(file.id)?.resolve(&[]).ok()?)))
}

fn unknown(name: &str, is_path: bool) -> Failure {
    let path = Path::new(name);
    let mut known: Vec<(String, String)> = files::beside(path)
        .iter()
        .filter_map(|file| Some((files::game_stem(file)?.to_owned(), file.display().to_string())))
        .collect();
    known.extend(built_in_names().map(|(name, id)| (name, id.to_owned())));
    let stem = files::game_stem(path).or_else(|| path.file_name()?.to_str()).unwrap_or(name);
    let help = match nearest(stem, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`houserules list` shows the built-in games".to_owned(),
    };
    let message = if is_path { format!("there is no file `{name}`") } else { format!("there is no game `{name}`") };
    Failure::with_help(message, help)
}

/// What the name most like `typed` stands for: a single slip, or else a name that holds it, or else a wider miss.
fn nearest<'a>(typed: &str, known: &'a [(String, String)]) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let length = typed.chars().count();
    let distance = |name: &str| {
        let slips = strsim::damerau_levenshtein(&typed, name);
        let holds_it = length >= 4 && name.contains(&typed);
        (slips <= length.div_ceil(3) || holds_it).then_some((slips > 1 && !holds_it, slips))
    };
    let near = known.iter().filter_map(|(name, meaning)| Some((distance(&name.to_lowercase())?, meaning.as_str())));
    near.min_by_key(|&(slips, _)| slips).map(|(_, meaning)| meaning)
}

/// The names that a built-in file answers to.
pub fn other_names(source: &houserules_rules::Source) -> Vec<String> {
    static NAMES: std::sync::LazyLock<Vec<(String, &str)>> = std::sync::LazyLock::new(|| built_in_names().collect());
    let id = files::game_stem(Path::new(&source.name));
    NAMES.iter().filter(|(_, other)| Some(*other) == id).map(|(name, _)| name.clone()).collect()
}

/// Where a name opens one built-in game, and is also part of the name of the game that this one is a variant of, says so.
pub fn namesake(name: &str) -> Option<String> {
    let word = name.trim().to_lowercase();
    // An id is what the user has read in the list.
    let program = Some(name).filter(|_| houserules_games::find(&word).is_none()).and_then(Program::built_in)?;
    let (opened, parents) = program.sources().split_first()?;
    let holds_it = |other: &String| other.to_lowercase().split(' ').any(|part| part == word);
    let (parent, longer) =
        parents.iter().find_map(|parent| Some((parent, other_names(parent).into_iter().find(holds_it)?)))?;
    let [opened, parent] = [opened, parent].map(other_names);
    Some(format!(
        "`{name}` is {} (`{}`). For {}, or {longer}, say `{}`.",
        opened.get(1)?,
        opened[0],
        parent.get(1)?,
        parent[0]
    ))
}
