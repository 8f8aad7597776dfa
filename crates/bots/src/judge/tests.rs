use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::{Game, Rng, interpreter};
use houserules_rules::PlayerId;

use super::{Judge, Learned, Model, OPENING, shares};
use crate::study::Study;

/// What the features come to when they are listed and added up one by one.
fn added_up(judge: &mut Judge, learned: &Learned, game: &dyn Game) -> Vec<f64> {
    let (mut terms, mut sums) = (Vec::new(), vec![0.0; judge.model.players]);
    let early = f64::from(judge.list(game, &mut terms)) / f64::from(OPENING);
    let spans: Vec<i32> = judge.model.tables.spans().collect();
    for term in terms {
        let feature = term.feature as usize;
        let weight =
            |stage: usize| f64::from(judge.model.tables.derived[feature][stage] + learned.changes[feature][stage]);
        let share = f64::from(term.value) / f64::from(spans[feature]);
        sums[usize::from(term.owner)] += share * (early * weight(0) + (1.0 - early) * weight(1));
    }
    sums
}

#[test]
fn in_every_game_the_sums_that_are_kept_up_are_those_of_a_fresh_look() {
    for file in houserules_games::games() {
        let rules = Arc::new(Program::built_in(file.id).unwrap().resolve(&[]).unwrap());
        let (model, mut game, mut rng) = (Model::new(&rules), interpreter(rules), Rng::new(3));
        let changes = model.tables.derived.iter().map(|_| [0; 2].map(|_| 4 * (rng.below(41) as i32 - 20))).collect();
        let learned = Learned { changes, network: None };
        let mut following = Judge::with(&model, Some(&learned));
        for step in 0..160 {
            match game.random_action(&mut rng) {
                Some(action) if step % 5 != 4 => game.apply(action),
                _ => _ = game.undo(),
            }
            let standings = following.standings(game.as_ref());
            if step % 16 == 15 {
                assert_eq!(standings, following.clone().standings(game.as_ref()), "{}, step {step}", file.id);
                let sums = added_up(&mut following.clone(), &learned, game.as_ref());
                let [kept, listed] = [f64::from(standings[0] - standings[1]), sums[0] - sums.get(1).unwrap_or(&0.0)];
                let is_huge = listed.abs() > 5000.0;
                assert!(
                    is_huge || (kept - listed).abs() < 3.0 + listed.abs() / 100.0,
                    "{}: {kept} and {listed}",
                    file.id
                );
            }
        }
    }
}

#[test]
fn in_every_game_the_judge_overlooks_no_check() {
    let mut ruled_out = 0;
    for file in houserules_games::games() {
        let rules = Arc::new(Program::built_in(file.id).unwrap().resolve(&[]).unwrap());
        if rules.check_rules(PlayerId(0)).is_empty() {
            continue;
        }
        let (mut judge, mut game, mut rng) = (Judge::new(&rules), interpreter(rules), Rng::new(5));
        for _ in 0..1500 {
            match game.random_action(&mut rng) {
                Some(action) => game.apply(action),
                None => game.restart(),
            }
            judge.standings(game.as_ref());
            if !judge.may_be_in_check(game.mover()) {
                assert!(game.check(game.mover()).is_none(), "{}: {:?}", file.id, game.position());
                ruled_out += 1;
            }
        }
    }
    assert!(ruled_out > 10_000, "{ruled_out}");
}

#[test]
fn checks_are_known_to_count_whichever_way_the_rules_count_them() {
    let left = |rules: &str| {
        let program = Program::read("test.game", &format!("game \"Test\" extends chess\n{rules}"), &NoFiles);
        let rules = Arc::new(program.resolve(&[]).unwrap());
        Study::of(&rules).check_counts[1].map(|count| count.left(interpreter(rules.clone()).as_ref()))
    };
    let up = "counter given per player\nrule counting: after turn if in_check of opponent { given += 1 }\nrule winning: win when given >= 4";
    let down = "counter owed per player: 5\nrule counting: after move if in_check of opponent { owed -= 1 }\nrule winning: win when owed == 0";
    let taken = "counter taken per player\nrule counting: after move if captures { taken += 1 }\nrule winning: win when taken >= 4";
    assert_eq!([up, down, taken].map(left), [Some(4), Some(5), None]);
}

#[test]
fn the_endings_of_every_open_duel_with_moving_pieces_give_the_judge_something_to_go_by() {
    let is_unguided = |id: &&str| {
        let rules = Program::built_in(id).unwrap().resolve(&[]).unwrap();
        let model = Model::new(&rules);
        !rules.has_secrets() && model.traits.is_duel && !model.traits.has_puts && !model.is_guided
    };
    assert_eq!(houserules_games::games().map(|file| file.id).filter(is_unguided).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn chances_follow_the_logistic_curve() {
    for log_odds in [-6.0, -1.0, 0.0, 0.25, 3.0] {
        let exact = 1.0 / (1.0 + f64::exp(-log_odds));
        assert!((shares(&[log_odds, 0.0])[0] - exact).abs() < 1e-4, "{log_odds}");
    }
    assert!(shares(&[90.0, 0.0])[0] > shares(&[80.0, 0.0])[0]);
}
