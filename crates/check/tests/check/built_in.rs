use houserules_check::{Program, built_in_names};

use crate::summary;

#[test]
fn every_built_in_file_passes_without_a_warning() {
    let found = |file: &houserules_games::File| {
        let program = Program::built_in(file.id).unwrap();
        assert_eq!(program.is_part(), file.folder == "library", "{}", file.id);
        summary(&program, &program.check())
    };
    let found: String = houserules_games::files().iter().map(found).collect();
    assert!(found.is_empty(), "{found}");
}

#[test]
fn every_name_leads_to_its_own_game() {
    for (name, id) in built_in_names() {
        let program = Program::built_in(&name.to_uppercase()).unwrap();
        assert!(program.sources()[0].name.ends_with(&format!("/{id}.game")), "{name}");
    }
}

#[test]
fn kept_sources_give_the_same_rules() {
    for id in ["italian-draughts", "gulbar", "track"] {
        let rules = Program::built_in(id).unwrap().resolve(&[]).unwrap();
        let again = Program::from_sources(rules.sources.clone()).resolve(&[]).unwrap();
        assert_eq!((again.sources, again.sides, again.entries), (rules.sources, rules.sides, rules.entries));
    }
}
