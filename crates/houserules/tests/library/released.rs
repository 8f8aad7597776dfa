//! A program written against the first release. It names every type, field and signature, and must never be changed.

use std::fmt::{Debug, Display};

use houserules::{Error, Game, Mistake, Outcome, Rules};

fn shared<T: Clone + Debug + Send + Sync + 'static>() {}
fn sent<T: Clone + Debug + Send + 'static>() {}
fn compared<T: Eq>() {}
fn shown<T: Display>() {}

#[test]
fn a_program_of_the_first_release_still_works() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let _ = (shared::<Rules>, shared::<Error>, shared::<Mistake>, shared::<Outcome>, sent::<Game>);
    let _ = (compared::<Error>, compared::<Mistake>, compared::<Outcome>, shown::<Mistake>);
    let ids: Vec<&'static str> = Rules::built_in_ids().collect();
    assert!(ids.contains(&"pig"));

    let rules: Rules =
        Rules::built_in("pig")?.with_options([("players", "3"), ("roll_off", "no"), ("target", "10")])?;
    let (title, players): (&str, Vec<&str>) = (rules.title(), rules.players().collect());
    assert_eq!((title, players), ("Pig", vec!["p1", "p2", "p3"]));

    let mut game: Game = rules.start();
    let () = game.seed(7_u64);
    let () = game.play("roll 6; roll 5")?;
    let moves: Vec<String> = game.moves()?;
    assert_eq!(moves, ["roll", "stop"]);
    game.play("stop")?;
    let (to_move, score, position): (Option<&str>, Option<i32>, String) =
        (game.to_move(), game.score("p1"), game.position());
    assert_eq!((to_move, score, position.as_str()), (Some("p2"), Some(11), "turn=p2; p1 score=11"));
    assert_eq!(rules.start_from(&position)?.position(), position);
    game.play("roll 1; roll 1")?;
    let Some(Outcome { winners, rule, .. }) = game.outcome() else { panic!("the round is played out") };
    let _: String = rule;
    assert_eq!(winners, vec![String::from("p1")]);
    let undone: bool = game.undo();
    assert!(undone && game.outcome().is_none());

    assert!(matches!(Rules::built_in("no such game"), Err(Error::UnknownGame(name)) if name == "no such game"));
    assert!(matches!(rules.start_from("nonsense"), Err(Error::Position(_))));
    assert!(matches!(game.play("roll 9"), Err(Error::Move(_))));
    let mut stuck = Rules::from_text("game \"Stuck\" extends tic-tac-toe\nremove full")?.start();
    assert!(matches!(stuck.play("a1; b2; c3; a2; c2; c1; a3; b3; b1").and(stuck.moves()), Err(Error::Broken(_))));
    let Err(Error::Rules(mistakes)) = Rules::from_text("game \"Slip\" extends pig\nremove bst") else { panic!() };
    let Mistake { code, file, line, column, message, help, .. } = mistakes[0].clone();
    let _: (&'static str, String, String) = (code, message, help);
    assert_eq!((code, file, line, column), ("E014", String::from("rules"), 2_usize, 8_usize));
    Ok(())
}
