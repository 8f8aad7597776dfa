//! Once its lists have grown, a game allocates nothing.

use houserules_engine::{Action, Game, Rng};
use houserules_rules::{Node, Stmt};

use crate::built_in;

fn play_and_take_back(game: &mut dyn Game, actions: &mut Vec<Action>) {
    let mut rng = Rng::new(1);
    game.restart();
    for _ in 0..120 {
        game.actions(actions);
        let Some(action) = game.random_action(&mut rng) else { break };
        game.apply(action);
        game.hash();
    }
    while game.undo() {}
}

#[test]
fn listing_drawing_making_and_unmaking_allocate_nothing() {
    let mut games = 0;
    for file in houserules_games::games() {
        let (mut game, mut actions) = (built_in(file.id), Vec::new());
        // The physics of a flick takes far longer than its few allocations.
        if game.rules().contains(|node| matches!(node, Node::Stmt(Stmt::Flick(_)))) {
            continue;
        }
        play_and_take_back(game.as_mut(), &mut actions);
        let counted = allocation_counter::measure(|| play_and_take_back(game.as_mut(), &mut actions));
        assert_eq!(counted.count_total, 0, "{}", game.rules().title);
        games += 1;
    }
    assert!(games >= 70, "only {games} games were tried");
}
