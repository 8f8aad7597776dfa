//! One model of each thing that can be written, for help lines and for editors.

use houserules_grammar::Rule;

use super::Site;
use crate::layout;
use crate::token::{Token, TokenKind};

/// How something is written.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// The keyword that marks it.
    pub word: &'static str,
    pub what: &'static str,
    pub model: &'static str,
    /// It stands in a block, and not on its own or as a body.
    pub is_step: bool,
}

const fn form(word: &'static str, what: &'static str, model: &'static str) -> Form {
    Form { word, what, model, is_step: false }
}

const fn step(word: &'static str, what: &'static str, model: &'static str) -> Form {
    Form { word, what, model, is_step: true }
}

const ENDING: &str = r#"rule goal "Fifty points win.": win when score >= 50"#;
const TRIGGER: &str = r#"rule bank "The pot is banked.": after turn { score += pot }"#;
const MOST: &str = r#"rule take_most "Take all you can.": most count(jumped) where captures"#;

#[rustfmt::skip]
pub const FORMS: &[Form] = &[
    form("game", "a game's first line", r#"game "My chess" extends chess"#),
    form("extends", "a list of parents", r#"extends chess, "other folder/base.game""#),
    form("about", "a description", r#"about "Three in a row on nine squares.""#),
    form("note", "a note", r#"note ruling "Stalemate is a draw.""#),
    form("remove", "a removal", "remove castle_short, castle_long"),
    form("replace", "a replacement", r#"replace man_step "A man steps forward.": man goes forward to empty"#),
    form("option", "an option", r#"option target "The score to reach.": 50 in 1..1000"#),
    form("players", "the list of players", "players white, black"),
    form("board", "a board", r#"board "Eight ranks of eight squares.": grid 8 by 8"#),
    form("area", "an area", r#"area hand "Pieces that wait to be placed.""#),
    form("piece", "a piece", r#"piece king as "K ♔ ♚""#),
    form("cards", "a pack of cards", r#"cards pack "Ten cards." as "♥ ♠": [hearts, spades] by [7..10, jack]"#),
    form("pile", "a pile of cards", r#"pile stock "The cards not yet dealt.": cards"#),
    form("dice", "a die", r#"dice "A die has eight faces.": 1..8"#),
    form("setup", "a setup", r#"setup army "Pawns fill the second rank.": pawn on rank 2, king on e1"#),
    form("show", "a marking", r#"show hill as "*": [d4, e4]"#),
    form("counter", "a counter", r#"counter score per player "Points won.": 0"#),
    form("mark", "a mark", r#"mark jumped per turn "The pieces jumped.""#),
    form("move", "a move", r#"move slide "A rook slides.": rook goes orthogonal over empty to open"#),
    form("rule", "a rule", ENDING),
    form("turn", "a turn", r#"turn "Throw and move." { roll 1; move else pass }"#),
    form("define", "a definition", r#"define centre "The middle squares.": [d4, e4, d5, e5]"#),
    form("example", "an example", r#"example "the start" { after "e2e4"; moves 20; turn black }"#),
    form("goes", "a move", r#"move jump "A man jumps.": man goes diagonal take enemy to empty"#),
    form("put", "a move that adds a piece", r#"move place "Place a man.": put man on empty"#),
    form("choose", "a choice", r#"move call "Name a square.": choose square in board { remove to }"#),
    form("random", "a shuffled setup", r#"setup officers "They are shuffled.": random [rook, king, rook] on rank 1"#),
    form("forbid", "a ban", r#"rule safety "Keep your king safe.": forbid move where afterwards in_check"#),
    form("prefer", "a duty", r#"rule must_capture "If you can capture, you must.": prefer move where captures"#),
    form("most", "a rule of the most", MOST),
    form("fewest", "a rule of the fewest", r#"rule every_die "Play all the dice you can.": fewest count(dice)"#),
    form("becomes", "a promotion", r#"rule crowning "A man is crowned.": man on far_rank becomes king"#),
    form("before", "what happens at some moment", r#"rule opening "Black starts.": before game { starter = black }"#),
    form("after", "what happens at some moment", TRIGGER),
    form("win", "an ending", ENDING),
    form("lose", "an ending", r#"rule blocked "A player with no move loses.": lose when stuck"#),
    form("draw", "an ending", r#"rule full "A full board is a draw.": draw when no empty"#),
    form("adjudicate", "an adjudication", r#"rule repeated "It is drawn.": adjudicate draw when repetitions >= 3"#),
    form("hide", "a secret", r#"rule secrecy "Hands are secret.": hide stock, hand of rivals"#),
    form("then", "a choice of values", "define worth: if piece == king then 3 else 1"),
    step("if", "a choice of steps", "if captures { score += 1 } else { stop }"),
    step("else", "a choice of steps", "if captures { score += 1 } else { stop }"),
    step("while", "a loop", "while captures { move from last where captures else stop }"),
    step("repeat", "a loop", "repeat 2 { move }"),
    step("for", "a loop", "for square in own pawn { remove square }"),
    step("may", "a step that the player may leave out", "may move double"),
    step("deal", "a step that deals cards", "deal 6 from stock to hand"),
    step("shuffle", "a shuffle", "shuffle stock"),
    step("show", "a step that shows something", "show hand to opponent"),
    step("move", "a step that asks for a move", "move from last where captures or stop"),
    step("pass", "a pass", "move else pass"),
    step("roll", "a throw", "roll 2"),
    step("keep", "a second throw", "keep or stop"),
    step("put", "a step that adds pieces", "put 2 man on hand"),
    step("remove", "a step that removes pieces", "remove enemy on to"),
    step("goes", "a step that moves pieces", "own token goes to start"),
    step("becomes", "a step that changes pieces", "own man on far_rank becomes king"),
    step("+=", "a change", "score += 1"),
    step("-=", "a change", "score -= 1"),
    step("=", "a change", "pot = 0"),
];

/// Shows how to write what the author seems to be writing.
pub(super) fn help(site: &Site) -> String {
    let first = &site.tokens[0];
    let names_a_side = |words: &[Token]| words[0].is(":") && words[2].is_any(&["win", "lose", "wins", "loses"]);
    if let Some(words) = site.tokens.windows(3).find(|words| names_a_side(words) && words[1].kind == TokenKind::Name) {
        return format!("an ending for one side is written like this:\nwin when me == {} and …", words[1].text);
    }
    if site.is_in_block && site.found().is_some_and(|found| found.is_any(&["skip", "decline", "continue"])) {
        return "to let the player leave a step out, begin it with `may`:\nmay move double; may keep".into();
    }
    let is_step = site.is_in_block && !first.is("example");
    let marked = |word: &str| FORMS.iter().find(|form| form.is_step == is_step && form.word == word);
    let clause = &site.tokens[site.clause.start..site.tokens.len().min(site.stuck.at + 1).max(site.clause.start)];
    let form = if is_step {
        clause.iter().find_map(|token| marked(&token.text))
    } else {
        // What the body says is more telling than the kind of the declaration.
        let body = clause.iter().skip_while(|token| !token.is(":")).filter(|_| !site.is_in_block);
        let is_telling = |form: &&Form| !form.model.starts_with(form.word);
        let is_choice = site.stuck.expected.iter().any(|rule| matches!(rule, Rule::THEN | Rule::ELSE));
        let choice = marked("then").filter(|_| is_choice && clause.iter().any(|token| token.is("if")));
        let single = site.tokens.get(1).filter(|second| first.is("replace") && layout::is_declaration_word(second));
        choice
            .or_else(|| body.filter_map(|token| marked(&token.text)).find(is_telling))
            .or_else(|| marked(&single.unwrap_or(first).text))
    };
    match form {
        Some(form) => format!("{} is written like this:\n{}", form.what, form.model),
        None if is_step => "a step is such as `move`, `roll 2`, `score += 1` or `if captures { stop }`".into(),
        None => "a declaration is written `kind name \"Sentence.\": body`".into(),
    }
}
