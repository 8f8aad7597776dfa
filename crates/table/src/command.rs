//! The words that are not moves.

use houserules_rules::{Form, MoveName, MoveRule, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Moves,
    Hint,
    Undo,
    Redo,
    Why,
    Rules,
    Board,
    Position,
    History,
    Score,
    Flip,
    Save,
    Resign,
    Draw,
    Back,
    Forward,
    First,
    Last,
    Review,
    Rematch,
    Games,
    Quit,
}

/// Each command with its word, what may follow it, and what it does.
const COMMANDS: [(Command, &str, &str, &str); 23] = [
    (Command::Help, "help", "", "show this list"),
    (Command::Moves, "moves", "[PLACE]", "list the legal moves, or those of one piece"),
    (Command::Hint, "hint", "", "suggest a move"),
    (Command::Undo, "undo", "", "take back your last move, and the answers to it"),
    (Command::Redo, "redo", "", "play again what was taken back"),
    (Command::Why, "why", "[MOVE]", "quote the rule that allows or forbids a move"),
    (Command::Rules, "rules", "[WORD]", "show the rules, or those that hold a word"),
    (Command::Board, "board", "", "draw the board again"),
    (Command::Position, "position", "", "say in words where everything stands"),
    (Command::History, "history", "", "list the moves so far"),
    (Command::Score, "score", "", "show the score sheet"),
    (Command::Flip, "flip", "", "turn the board round"),
    (Command::Save, "save", "[FILE]", "save the game, now and after every move"),
    (Command::Resign, "resign", "", "give up the game"),
    (Command::Draw, "draw", "", "offer a draw"),
    (Command::Back, "back", "", "look at the position a turn earlier"),
    (Command::Forward, "forward", "", "look at the position a turn later"),
    (Command::First, "first", "", "look at the start of the game"),
    (Command::Last, "last", "", "come back to the present position"),
    (Command::Review, "review", "", "mark the moves that lost most, each with a better one"),
    (Command::Rematch, "rematch", "", "play again with the sides swapped"),
    (Command::Games, "games", "", "go to the list of games; an unfinished game is kept"),
    (Command::Quit, "quit", "", "leave; an unfinished game is kept"),
];

const OTHER_WORDS: [(&str, Command); 5] = [
    ("?", Command::Help),
    ("exit", Command::Quit),
    ("takeback", Command::Undo),
    ("scores", Command::Score),
    ("next", Command::Forward),
];

/// The label of `draw` in a game that has a move of that name.
pub const OFFER_DRAW: &str = "offer draw";

pub fn words() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command.1)
}

/// The command that a line starts with, and the rest of the line. Where a game has a move of the same name, the move is
/// meant, unless the line starts with `/`.
pub fn parse<'a>(rules: &Rules, line: &'a str) -> Option<(Command, &'a str)> {
    let (forced, line) = line.strip_prefix('/').map_or((false, line), |rest| (true, rest));
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let word = word.to_lowercase();
    let is_move = rules.moves.iter().zip(&rules.sides[0].moves).any(|(name, rule)| starts_with_word(name, rule, &word));
    let mut known = COMMANDS.iter().map(|command| (command.1, command.0)).chain(OTHER_WORDS);
    known.find(|(known, _)| *known == word && (forced || !is_move)).map(|(_, command)| (command, rest.trim()))
}

/// A move is written with its own spelling, or else with its name if it moves no piece.
fn starts_with_word(name: &MoveName, rule: &MoveRule, word: &str) -> bool {
    let by_name = matches!(rule.form, Form::Plain | Form::Point(_)).then_some(&name.name);
    let first = name.spelling.as_ref().or(by_name).and_then(|spelling| spelling.split(' ').next());
    first.is_some_and(|first| first.eq_ignore_ascii_case(word))
}

/// The command that a word is a slip for.
pub fn nearest(text: &str) -> Option<&'static str> {
    let word: String = text.split_whitespace().next()?.to_lowercase().chars().take(20).collect();
    let slips = |known: &&str| strsim::damerau_levenshtein(&word, known);
    let near = |known: &&str| word.len() > 2 && slips(known) <= word.len() / 3 || known.starts_with(&word);
    words().filter(near).min_by_key(slips)
}

pub fn help() -> String {
    let line =
        |(_, word, more, does): &(Command, &str, &str, &str)| format!("  {:<14} {does}", format!("{word} {more}"));
    COMMANDS.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The completions that a line is the start of. `why` is offered with moves only once it is typed in full.
pub fn completing<'a>(all: &'a [String], line: &str) -> impl Iterator<Item = &'a String> {
    let line = line.trim_start().to_lowercase();
    all.iter().filter(move |text| {
        text.to_lowercase().starts_with(&line) && text.starts_with("why ") == line.starts_with("why ")
    })
}
