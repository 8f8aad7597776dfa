use houserules_check::Program;
use houserules_rules::{EntryKind, Rules};

use crate::oversized::Folder;
use crate::summary;

/// The first file is the game.
fn program(files: &[(&str, &str)]) -> Program {
    Program::read(
        files[0].0,
        files[0].1,
        &Folder(files.iter().map(|&(name, text)| (name.into(), text.into())).collect()),
    )
}

fn mistakes(files: &[(&str, &str)]) -> String {
    let program = program(files);
    summary(&program, &program.check())
}

#[track_caller]
fn rules(files: &[(&str, &str)]) -> Rules {
    assert_eq!(mistakes(files), "");
    program(files).resolve(&[]).unwrap()
}

fn sentence(rules: &Rules, name: &str) -> Option<String> {
    rules.entries.iter().find(|entry| entry.name == name).map(|entry| entry.sentence.clone())
}

const THREE: (&str, &str) = ("three", "game \"A\" extends chess\nreplace castling_steps \"Three.\": 3");
const ONE: (&str, &str) = ("one", "game \"B\" extends chess\nreplace castling_steps \"One.\": 1");
const NO_FIFTY: (&str, &str) = ("endless", "game \"C\" extends chess\nremove fifty_moves");

#[test]
fn a_shared_parent_counts_once_and_both_children_apply() {
    let rules = rules(&[("both", "game \"Both\" extends three, endless"), THREE, NO_FIFTY]);
    assert_eq!(rules.kinds.len(), 6);
    assert!(sentence(&rules, "castle_short").unwrap().contains("3 squares"));
    assert_eq!((sentence(&rules, "fifty_moves"), rules.removed[0].name.as_str()), (None, "fifty_moves"));
}

#[test]
fn two_changes_to_one_thing_conflict_until_the_child_chooses() {
    let both = "game \"Both\" extends three, one";
    assert_eq!(
        mistakes(&[("both", both), THREE, ONE]),
        "both:1:13: E012 `three` and `one` disagree about `castling_steps`\n"
    );
    let chosen = format!("{both}\nreplace castling_steps \"Two.\": 2");
    assert_eq!(sentence(&rules(&[("both", &chosen), THREE, ONE]), "castling_steps").unwrap(), "Two.");
}

#[test]
fn a_removal_conflicts_with_a_replacement_in_either_order() {
    let longer = ("longer", "game \"D\" extends chess\nreplace fifty_moves: adjudicate draw when quiet >= 200");
    for parents in ["endless, longer", "longer, endless"] {
        let both = format!("game \"Both\" extends {parents}");
        assert!(mistakes(&[("both", &both), NO_FIFTY, longer]).contains("E012"));
        let removed = rules(&[("both", &format!("{both}\nremove fifty_moves")), NO_FIFTY, longer]);
        let kept = rules(&[("both", &format!("{both}\nreplace fifty_moves \"Kept.\"")), NO_FIFTY, longer]);
        assert_eq!((sentence(&removed, "fifty_moves"), sentence(&kept, "fifty_moves")), (None, Some("Kept.".into())));
    }
}

#[test]
fn changes_that_agree_do_not_conflict() {
    rules(&[
        ("both", "game \"Both\" extends three, twin, endless, same"),
        THREE,
        ("twin", THREE.1),
        NO_FIFTY,
        ("same", NO_FIFTY.1),
    ]);
}

#[test]
fn a_part_changes_whatever_game_it_follows() {
    let short = ("short", "replace king_step \"Short.\": king goes diagonal to empty");
    assert_eq!(mistakes(&[short]), "");
    let rules = rules(&[("mine", "game \"Mine\" extends turkish-draughts, short"), short]);
    assert_eq!(sentence(&rules, "king_step").unwrap(), "Short.");
    let other = ("other", "replace king_step: king goes forward_diagonal to empty");
    assert!(
        mistakes(&[("mine", "game \"Mine\" extends russian-draughts, short, other"), short, other]).contains("E012")
    );
    assert!(
        mistakes(&[("mine", "game \"Mine\" extends short, russian-draughts"), short])
            .contains("no `king_step` to replace")
    );
}

#[test]
fn a_circle_of_files_is_reported_once() {
    let found = mistakes(&[("a", "game \"A\" extends b"), ("b", "extends c\nremove unknown"), ("c", "extends a")]);
    assert_eq!(found, "c:1:9: E011 `a` extends itself\n");
}

#[test]
fn endings_of_a_house_rule_come_first_and_a_replacement_keeps_its_place() {
    let mine = "game \"Mine\" extends chess\nreplace stalemate: lose when stuck\n\
        rule late: adjudicate draw when quiet > 9\nrule bare: lose when count(own) == 1";
    let rules = rules(&[("mine", mine)]);
    let order: Vec<&str> =
        rules.sides[1].endings.iter().map(|ending| rules.entry(ending.entry).name.as_str()).collect();
    assert_eq!(order, ["bare", "checkmate", "stalemate", "late", "repetition", "fifty_moves", "dead_material"]);
}

#[test]
fn a_replacement_keeps_the_condition_and_an_option_its_range() {
    let program = program(&[(
        "mine",
        "game \"Mine\" extends thousand\nreplace target: 500\nreplace dump: after turn { score = 0 }",
    )]);
    let rules = program.resolve(&[("dump_truck".into(), "no".into())]).unwrap();
    assert_eq!(sentence(&rules, "dump"), None);
    let target = rules.options.iter().find(|option| option.name == "target").unwrap();
    assert_eq!((target.default.to_string(), target.range.to_string()), ("500".into(), "500 or 1000 or 1500".into()));
    assert_eq!(rules.entry(target.entry).kind, EntryKind::Option);
}

#[test]
fn a_new_name_hides_one_of_standard_from_games_and_a_replacement_changes_it_everywhere() {
    let ways = |line: &str| {
        let rules = rules(&[("mine", &format!("game \"Mine\" extends chess\n{line}"))]);
        let legs = |index: usize| match &rules.sides[0].moves[index].form {
            houserules_rules::Form::Go { legs, .. } => legs[0].ways.len(),
            _ => 0,
        };
        // The king goes `every_way`, which `standard` makes of `diagonal`; the bishop goes `diagonal`.
        (legs(0), legs(3))
    };
    assert_eq!(ways("define diagonal: forward_diagonal"), (8, 2));
    assert_eq!(ways("replace diagonal: forward_diagonal"), (6, 2));
}

#[test]
fn definitions_that_served_only_what_is_removed_go_with_it() {
    let rules =
        rules(&[("mine", "game \"Mine\" extends chess\nremove castling, castling_lost, castle_short, castle_long")]);
    assert_eq!((sentence(&rules, "castling_rook"), sentence(&rules, "may_castle")), (None, None));
    let found = program(&[("mine", "game \"Mine\" extends chess\nremove castling")]).check();
    let help = "keep `castling`, or else remove or replace `castle_short` and `castle_long` as well";
    assert_eq!(found.iter().map(|mistake| mistake.help.as_str()).collect::<Vec<_>>(), [help]);
}

#[test]
fn a_sentence_may_name_what_depends_on_its_own_declaration() {
    let mine = "extends tic-tac-toe\noption size \"{size} each way, {squares} in all.\": 4 in 3..5\n\
        define squares: size * size\nreplace board: grid size by size";
    assert_eq!(sentence(&rules(&[("mine", mine)]), "size").unwrap(), "4 each way, 16 in all.");
}

#[test]
fn a_file_that_extends_a_game_needs_no_title() {
    assert_eq!(rules(&[("folder/gentle.game", "extends russian-draughts\nremove take_most")]).title, "gentle");
}
