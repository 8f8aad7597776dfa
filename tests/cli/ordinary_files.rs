//! Any file that an ordinary editor saves works, and no file does harm.

use crate::sandbox::Sandbox;

const GAME: &str = "\
game \"Уголок\" extends russian-draughts
piece Волк as \"W\"
replace men \"Мало шашек.\": white волк on c3, black man on h8
move бег \"Волк бежит.\":
  волк goes diagonal over empty to empty except a1
";
const MOVES: [&str; 9] = ["a5", "b2", "b4", "d2", "d4", "e1", "e5", "f6", "g7"];

fn assert_plays(sandbox: &Sandbox, name: &str, what: &str) {
    let listed = sandbox.run(&["moves", name, "--json"]).json();
    let moves =
        listed["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap().rsplit('-').next().unwrap());
    assert_eq!(moves.collect::<Vec<_>>(), MOVES, "{what}");
    assert!(sandbox.run(&["rules", name]).ok().contains("Волк бежит."), "{what}");
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_usual_way_to_save_a_file_gives_the_same_game() {
    let windows = GAME.replace('\n', "\r\n");
    let from_word = GAME.replace(" \"", " «").replace('"', "»").replace('-', "–").replace(" on ", "\u{a0}On\u{a0}");
    let files: [(&str, Vec<u8>); 10] = [
        ("plain", GAME.into()),
        ("Notepad's UTF-8", format!("\u{feff}{}", windows.trim_end()).into()),
        ("CR", GAME.replace('\n', "\r").into()),
        ("UTF-16", utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes)),
        ("UTF-16, big-endian", utf16(&format!("\u{feff}{GAME}"), u16::to_be_bytes)),
        ("UTF-16 with no mark", utf16(GAME, u16::to_le_bytes)),
        ("Windows-1251", encoding_rs::WINDOWS_1251.encode(&windows.replace("c3", "с3")).0.into()),
        ("a word processor's signs", from_word.clone().into()),
        ("those in Windows-1251", encoding_rs::WINDOWS_1251.encode(&from_word).0.into()),
        ("capitals and tabs", GAME.to_uppercase().replace("ВОЛК БЕЖИТ", "Волк бежит").replace("  ", "\t").into()),
    ];
    let sandbox = Sandbox::new();
    for (what, bytes) in files {
        assert_plays(sandbox.write("a.game", bytes), "a.game", what);
    }
}

#[test]
fn a_file_is_found_whatever_its_name_and_ending() {
    let sandbox = Sandbox::new();
    sandbox.write("мои игры/My Game.game.txt", GAME);
    sandbox.write("мои игры/sub/child.GAME", "game \"Child\" extends \"..\\my game\"");
    for name in ["мои игры/My Game.game.txt", "мои игры/My Game.game", "мои игры/my game", "мои игры/sub/child.game"]
    {
        assert_plays(&sandbox, name, name);
    }
}

#[test]
fn a_document_is_named_as_such() {
    let sandbox = Sandbox::new();
    for (start, kind) in [("{\\rtf1\\ansi game", "rich text"), ("PK\x03\x04", "word processor")] {
        let error = sandbox.write("a.game", start).run(&["check", "a.game"]).fails(1);
        assert!(error.contains(kind) && error.contains("plain text"), "{error}");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    for control in ["\x1b[2J", "\x07", "\u{9b}2J", "\u{202e}", "\0", "\x08"] {
        let texts = [
            format!("game \"A{control}\" extends pig"),
            format!("game \"A\" extends \"b{control}\""),
            format!("game \"A\" extends pig\narea b{control}c"),
            format!("game \"A\" extends pig # {control}"),
            format!("game \"A\" extends pig\nremove nothing # {control}"),
        ];
        for text in texts {
            sandbox.write("a.game", &text);
            let commands: [&[&str]; 4] =
                [&["check", "--json", "a.game"], &["moves", "a.game"], &["rules", "a.game", "--source"], &["fmt", "-"]];
            for command in commands {
                let run = sandbox.run_with_input(command, &text);
                let sign = control.chars().next().unwrap();
                assert!(
                    run.status <= 1 && !run.stdout.contains(sign) && !run.stderr.contains(sign),
                    "{text:?}: {run:?}"
                );
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn only_regular_game_files_are_read_and_no_other_is_quoted() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    sandbox.write("diary.txt", "my private words").write("diary", "my private words").write("folder.game/x", "");
    symlink("diary.txt", sandbox.path("link.game")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(sandbox.path("pipe.game")).status().unwrap().success());
    let absolute = format!("{:?}", sandbox.path("diary.txt"));
    let cases = [
        ("\"diary.txt\"", "not a rule file"),
        (&absolute, "not a rule file"),
        ("diary", "there is no game `diary`"),
        ("link", "is a link"),
        ("folder", "is a folder"),
        ("pipe", "not a regular file"),
    ];
    for (parent, cause) in cases {
        let error = sandbox.write("a.game", format!("game \"A\" extends {parent}")).run(&["check", "a.game"]).fails(1);
        assert!(error.contains(cause) && !error.contains("private"), "{error}");
    }
    for command in ["check", "fmt"] {
        assert!(!sandbox.run(&[command, "."]).fails(1).contains("private"));
    }
}
