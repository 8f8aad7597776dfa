use std::fs;

use crate::sandbox::Sandbox;

const MESSY: &str = "# Бабушкины\nGAME “Шашки”  extends russian-draughts\n   remove take_most ,jump_once # why";
const TIDY: &str = "# Бабушкины\ngame \"Шашки\" extends russian-draughts\nremove take_most, jump_once # why\n";

#[test]
fn check_names_the_file_and_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("my games/a.game", MESSY).write("my games/b.game", TIDY);
    let run = sandbox.run(&["fmt", "--check", "my games"]);
    assert_eq!((run.status, run.stdout.replace('\\', "/").as_str()), (1, "my games/a.game:2: not formatted\n"));
    assert_eq!(sandbox.read("my games/a.game"), MESSY);
    sandbox.run(&["fmt", "my games"]).ok();
    assert_eq!(sandbox.read("my games/a.game"), TIDY);
    assert_eq!(sandbox.run(&["fmt", "--check", "my games"]).ok(), "");
    assert_eq!(fs::read_dir(sandbox.path("my games")).unwrap().count(), 2);
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::WINDOWS_1251.encode(text).0.into(),
    ];
    let sandbox = Sandbox::new();
    for encode in encodings {
        sandbox.write("a.game", encode(MESSY)).run(&["fmt", "a.game"]).ok();
        assert_eq!(fs::read(sandbox.path("a.game")).unwrap(), encode(TIDY));
    }
}

#[test]
fn what_cannot_be_kept_whole_is_left_alone_and_the_others_are_formatted() {
    let mixed = [MESSY.as_bytes(), b"\n# \xf8\xe0\xf8\xea\xe8\n"].concat();
    let sandbox = Sandbox::new();
    sandbox.write("mistake.game", "rule  goal: win when").write("mixed.game", &mixed).write("z.game", MESSY);
    let errors = sandbox.run(&["fmt", ".", "missing.game"]).fails(1);
    for cause in ["mistake.game:1:17", "its encoding is mixed", "there is no such file"] {
        assert!(errors.contains(cause), "{errors}");
    }
    assert_eq!(sandbox.read("mistake.game"), "rule  goal: win when");
    assert_eq!(fs::read(sandbox.path("mixed.game")).unwrap(), mixed);
    assert_eq!(sandbox.read("z.game"), TIDY);
}

#[test]
fn a_dash_means_standard_input() {
    assert_eq!(Sandbox::new().run_with_input(&["fmt", "-"], MESSY).ok(), TIDY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    sandbox.write("real.game", MESSY).write("locked.game", MESSY);
    fs::set_permissions(sandbox.path("real.game"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(sandbox.path("locked.game"), fs::Permissions::from_mode(0o444)).unwrap();
    symlink("real.game", sandbox.path("link.game")).unwrap();
    assert!(sandbox.run(&["fmt", "link.game", "locked.game"]).fails(1).contains("read-only"));
    assert!(sandbox.path("link.game").is_symlink());
    assert_eq!((sandbox.read("real.game"), sandbox.read("locked.game")), (TIDY.into(), MESSY.into()));
    assert_eq!(fs::metadata(sandbox.path("real.game")).unwrap().permissions().mode() & 0o777, 0o640);
}
