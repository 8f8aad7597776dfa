use houserules_bots::{Damage, Lessons, Pace, Training, Untrainable, train};

use crate::start;

/// With so many tenths of a second's work.
fn trained(game: &str, tenths: u64, is_parallel: bool) -> Result<Training, Untrainable> {
    let gone = |work| work as f64 / 1e8 / tenths as f64;
    train(start(game, &[]).as_ref(), &Pace { gone: &gone, is_parallel, is_afresh: false, seed: 1 })
}

#[test]
fn a_seed_and_an_amount_of_work_repeat_a_training_with_any_number_of_threads() {
    let [alone, together] = [false, true].map(|is_parallel| trained("pig", 2, is_parallel).unwrap());
    assert!(alone.games > 10 && alone.lessons.to_string().contains("\nrows "));
    assert_eq!((alone.lessons, alone.trial), (together.lessons, together.trial));
}

#[test]
fn weights_that_learn_nothing_new_are_not_kept() {
    // Every game is a draw, whatever is played.
    let training =
        trained("game \"Idle\" extends connect-four\nreplace four: win when longest(own, every_way) >= 8", 6, false)
            .unwrap();
    assert!(training.trial.rounds > 0 && !training.trial.is_won() && training.trial.score() == 0.5);
}

#[test]
fn a_variant_starts_from_its_parent_unless_it_gives_up_the_aim() {
    let origin = |game: &str| {
        let source = trained(game, 1, false).unwrap().origin;
        source.map(|index| start(game, &[]).rules().sources[index].name.clone())
    };
    assert_eq!(origin("king-of-the-hill").as_deref(), Some("chess/chess.game"));
    assert_eq!(
        origin("game \"Losing four\" extends connect-four\nreplace four: lose when longest(own, every_way) >= 4"),
        None
    );
}

#[test]
fn a_house_rule_that_changes_a_piece_changes_its_worth() {
    let worth = |game: &str, piece: &str| {
        trained(game, 4, false).unwrap().worths.iter().find(|worth| worth.name == piece).unwrap().leads[1]
    };
    let lame = "game \"Lame rooks\" extends chess\nreplace rook_slide: rook goes orthogonal to open";
    assert!(3 * worth(lame, "rook") < 2 * worth("chess", "rook"));
}

#[test]
fn games_with_nothing_to_learn_are_refused() {
    assert_eq!(trained("goose", 1, false).err(), Some(Untrainable::NoChoices));
    assert_eq!(trained("sniper", 5, false).err(), Some(Untrainable::Secrets));
}

#[test]
fn a_game_of_cards_that_lie_face_up_is_played_through() {
    let training = trained("game \"Open poker\" extends kuhn-poker\nremove secrecy", 1, false).unwrap();
    assert!(training.games > 10, "{}", training.games);
}

#[test]
fn the_built_in_weights_read_back_and_suit_their_games() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/weights")).unwrap();
    let mut bytes = 0;
    for path in folder.map(|file| file.unwrap().path()) {
        let (id, text) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let lessons = Lessons::read(&text).unwrap();
        assert!(lessons.suit(start(id, &[]).rules()), "{id}");
        assert_eq!(lessons.to_string(), text.replace("\r\n", "\n"), "{id}");
        bytes += text.len();
    }
    // They are part of the page that a browser loads.
    assert!((1..300_000).contains(&bytes), "{bytes} bytes");
}

#[test]
fn a_network_still_serves_without_a_counter_that_only_the_opening_uses() {
    for (game, text) in [
        ("backgammon", include_str!("../../weights/backgammon.weights")),
        ("pig", include_str!("../../weights/pig.weights")),
    ] {
        assert!(text.contains("table counter.first_die"));
        assert!(Lessons::read(text).unwrap().suit(start(game, &[("roll_off", "no")]).rules()), "{game}");
    }
    let pig = Lessons::read(include_str!("../../weights/pig.weights")).unwrap();
    assert!(!pig.suit(start("pig", &[("target", "100")]).rules()));
}

#[test]
fn damage_is_told_apart() {
    let text = trained("pig", 1, false).unwrap().lessons.to_string();
    assert!(Lessons::read(&text.replace('\n', "\r\n")).is_ok());
    let cases = [
        (String::new(), Damage::Foreign),
        (text.replacen("weights 1", "weights 7", 1), Damage::Format(7)),
        (text[..text.len() / 2].to_owned(), Damage::Short),
        (text.replacen("\naims ", "\naims x", 1), Damage::Line(3)),
        (text.replacen("\naims ", "\ntable t 0 *99999999999\naims ", 1), Damage::Line(3)),
        (text.replacen("\naims ", "\naims 1", 1), Damage::Changed),
    ];
    for (damaged, damage) in cases {
        assert_eq!(Lessons::read(&damaged), Err(damage));
    }
}
