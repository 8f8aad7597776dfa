//! Slips in the forms for cards and secrets, and the freedom of their words as names.

use houserules_check::{NoFiles, Program};

use crate::check;

const GAME: &str = "game \"Mine\"\nplayers 2\ncards pack: [hearts, spades] by [7..10, jack, queen]\npile stock: pack
pile hand per player\npile table\ncounter trump: hearts\nmove play: hand goes to table
rule out: win when no hand and stock and trump == spades\n";

/// Each with some words of its first message or help.
const STEPS: &[(&str, &str)] = &[
    ("deal 7 to hand", "must say `from` which pile"),
    ("deal 7 cards to each player", "must say `from` which pile"),
    ("deal 7 from stock", "must say `to` which pile"),
    ("deal from stock to hand", "must say how many"),
    ("deal 7 to hand of players from stock", "`from` must come before `to`"),
    ("deal 7 cards from stock to hand", "`deal 7 from stock to hand`"),
    ("deal seven from stock to hand of players", "in digits"),
    ("deal 7 from stock to players", "`hand of players`"),
    ("deal 7 from stock to each player", "`deal 7 from stock to hand of players`"),
    ("deal 7 from stock to hand", "deals to the first player alone"),
    ("dael 7 from stock to hand of players", "did you mean `deal`?"),
    ("draw 1 from stock", "`deal 1 from stock to hand`"),
    ("shuffle the stock", "leave this word out"),
    ("shuffle(stock)", "`shuffle stock`"),
    ("shuffle table into stock", "`discard goes to stock; shuffle stock`"),
    ("show hand to everybody", "`players` is everybody"),
    ("reveal top(stock)", "`show top(stock)`"),
    ("hide stock", "a rule of its own"),
    ("discard top(stock)", "`card goes to discard`"),
    ("top(stock) goes under table", "`put card under stock`"),
    ("trump = heart", "did you mean `hearts`?"),
];

const DECLARATIONS: &[(&str, &str)] = &[
    ("rule r: hide hand", "`hand of rivals`"),
    ("rule r: hide hand from opponent", "`hide hand of rivals`"),
    ("rule r: hide hand of others", "`hide hand of rivals`"),
    ("rule r: hide stock and hand of rivals", "commas"),
    ("rule r: hide pile stock", "`hide stock`"),
    ("hide stock", "must stand in a rule"),
    ("rule r: shuffle stock", "before game {"),
    ("setup s: deal 7 from stock to hand", "before game {"),
    ("setup s: 7 cards on hand", "before game {"),
    ("deck more: [clubs] by [2..6]", "begin it with `cards`"),
    ("cards more: 52", "a single card"),
    ("cards more: pairs(6)", "`pairs(0..6)`"),
    ("cards more: [clubs] by [2..ace]", "only between numbers"),
    ("cards more: [♣, ♦] by [2..6]", "goes after `as`"),
    ("pile extra face down", "until a rule hides it"),
    ("pile extra for each player", "`pile hand per player`"),
    ("move m: deal 1 from stock to hand", "{ deal 1 from stock to hand }"),
    ("move m: card goes to table", "`hand goes to table`"),
    ("move m: hand goes to table where rank == 8", "`rank(card)`"),
    ("move m: hand goes to table where card == QS", "`queen of spades`"),
    ("rule r: win when hand is empty", "`no hand`"),
];

#[test]
fn a_slip_is_told_what_to_write() {
    let steps = STEPS.iter().map(|(step, said)| (format!("rule r: before game {{ {step} }}"), said));
    for (line, said) in steps.chain(DECLARATIONS.iter().map(|(line, said)| (line.to_string(), said))) {
        let mistakes = Program::read("mine.game", &format!("{GAME}{line}\n"), &NoFiles).check();
        let told = mistakes.first().map(|first| format!("{} {}", first.message, first.help)).unwrap_or_default();
        assert!(told.contains(said), "{line}: {told}");
    }
}

#[test]
fn what_is_meant_gets_no_warning() {
    for line in [
        "rule r: hide hand of me",
        "rule r: hide stock, hand of rivals",
        "rule r: before game { deal 7 from stock to hand of me }",
        "rule r: before game { for players { deal 3 from stock to hand } }",
        "rule r: before game { deal 4 from stock to hand; deal 3 from stock to hand of opponent }",
    ] {
        assert_eq!(check(&format!("{GAME}{line}\n")), "", "{line}");
    }
}

#[test]
fn the_words_for_cards_are_free_as_names() {
    let words = "cards card pile deal shuffle show kind suit suits ranks ends pairs top bottom no_suit counter mark";
    let uses = [
        "counter @\nrule r: after move {\n  @ += 1\n  @ = @ - 1\n}\nrule s: draw when @ > 9",
        "counter @ per player\nrule r: after move {\n  @ of opponent += 1\n}\nrule s: draw when @ > 9",
        "piece @ as \"Z\"\nmove m: put @ on empty\nrule r: after move {\n  @ on a1 goes to b2\n  @ becomes @\n}\nrule s: hide @",
        "piece @ as \"Z\"\nsetup s: white @ on a1\nmove m:\n  @ goes forward to empty\nrule r: hide @ on a1",
        "mark @\nrule r: after move {\n  @ += to\n  @ goes to b2\n}\nrule s: draw when count(@) > 7",
        "area @\nrule r: after move { to goes to @ }",
        "define @: count(empty)\nrule r: draw when @ == 1",
        "define @(n): n + 1\nrule r: draw when @(count(empty)) == 2",
        "define @ { next = me }\nrule r: after move {\n  @\n  @\n}",
        "define @(n) { remove n }\nrule r: after move { @(a1) }",
        "move @: {}\nturn { move @; move where not @ }\nrule r: after move if @ { next = me }",
        "option @: no\nrule r if @: draw when own on a1",
        "rule r: after move { for @ in empty { remove @ } }",
    ];
    let base = "game \"Mine\"\nplayers white, black\nboard: grid 3 by 3\npiece man\nmove lay: put man on empty
rule full: draw when no empty\n";
    let mut faults = Vec::new();
    let cases = words.split(' ').flat_map(|word| uses.map(|lines| (word, lines)));
    // `kind(…)` has always been built in.
    for (word, lines) in cases.filter(|(word, lines)| *word != "kind" || !lines.contains("@(")) {
        let text = format!("{base}{}\n", lines.replace('@', word));
        let told = check(&text);
        faults.extend((!told.is_empty()).then(|| format!("{}\n{told}", lines.replace('@', word))));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
