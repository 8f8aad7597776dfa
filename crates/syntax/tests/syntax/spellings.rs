//! A file reads the same whichever editor, keyboard or mail program it has been through.

use houserules_syntax::fold_name;

use crate::shape;

/// Changes what is outside quotes and comments.
fn in_code(text: &str, change: impl Fn(&str) -> String) -> String {
    let uncommented: String = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#')).collect();
    let parts =
        uncommented.split('"').enumerate().map(|(at, part)| if at % 2 == 0 { change(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("\"")
}

fn with_quotes(text: &str, open: char, close: char) -> String {
    let mut quotes = [open, close].into_iter().cycle();
    in_code(text, str::to_owned).chars().map(|sign| if sign == '"' { quotes.next().unwrap() } else { sign }).collect()
}

/// The same file in many spellings, each with its name.
pub fn spellings(text: &str) -> Vec<(&'static str, String)> {
    vec![
        ("CRLF", text.replace('\n', "\r\n")),
        ("CR", text.replace('\n', "\r")),
        ("a byte-order mark", format!("\u{feff}{text}")),
        ("no final newline", text.trim_end().into()),
        ("Ctrl-Z at the end", format!("{text}\u{1a}")),
        ("tabs", in_code(text, |code| code.replace("  ", "\t").replace(' ', "\t")).replace("\n    ", "\n\t\t\t")),
        ("no-break spaces", text.replace(' ', "\u{a0}")),
        ("blanks at line ends", text.replace('\n', " \t\n")),
        ("double spacing", in_code(text, |code| code.replace('\n', "\n\n"))),
        ("all lines indented", format!("    {}", text.replace('\n', "\n    "))),
        (
            "no line indented",
            in_code(text, |code| (0..8).fold(code.into(), |code: String, _| code.replace("\n ", "\n"))),
        ),
        ("English quotes", with_quotes(text, '“', '”')),
        ("German quotes", with_quotes(text, '„', '“')),
        ("Russian quotes", with_quotes(text, '«', '»')),
        ("half-curled quotes", with_quotes(text, '“', '"')),
        ("long dashes", in_code(text, |code| code.replace("->", "→").replace(" - ", " — ").replace('-', "–"))),
        ("a Cyrillic с in a square", in_code(text, |code| code.replace("c3", "с3").replace("a1", "А1"))),
    ]
}

#[test]
fn every_built_in_file_reads_the_same_in_every_spelling() {
    for file in houserules_games::files() {
        let plain = shape(file.text);
        for (name, text) in spellings(file.text) {
            assert!(shape(&text) == plain, "{} with {name}", file.id);
        }
        let shouted = shape(&in_code(file.text, str::to_uppercase));
        assert!(shouted.to_lowercase() == plain.to_lowercase(), "{} in capitals", file.id);
    }
}

#[test]
fn cyrillic_names_stay_cyrillic_unless_a_letter_has_strayed() {
    let cases = [
        ("Дамка", "дамка"),
        ("ход", "ход"),
        ("оса", "оса"),
        ("С3", "c3"),
        ("Н8", "h8"),
        ("rооk", "rook"),
        ("д4", "д4"),
    ];
    for (typed, folded) in cases {
        assert_eq!(fold_name(typed), folded);
    }
    assert_eq!(shape("piece Дамка\nsetup все: ДАМКА on с3"), shape("piece дамка\nsetup все: дамка on c3"));
}

#[test]
fn quotes_inside_a_text_belong_to_it() {
    for (quoted, content) in [
        ("\"the “king” falls\"", "the “king” falls"),
        ("“the “king” falls”", "the “king” falls"),
        ("«игра «Мельница» стара»", "игра «Мельница» стара"),
        ("\"a 5” disc\"", "a 5” disc"),
        ("\"half curled”", "half curled"),
        ("\"two\n    lines\"", "two lines"),
    ] {
        assert!(shape(&format!("about {quoted}")).contains(&format!("text: {content:?}")), "{quoted}");
    }
}
