//! One person against random play in each built-in game, by pointing at what the view offers and at nothing else.
//! `ONLY_GAME=id` plays one game.

use houserules_engine::Rng;
use houserules_table::{Event, Notice, Request, Seat, Step, Terms, View, Wait};

use crate::{Sitting, is_refused, rules, text};

/// So often the person changes the game.
const INPUTS: usize = 5;
/// Pointing at random comes to a move well within so many clicks.
const MOST_CLICKS: usize = 200;

/// A client needs nothing but what survives being sent.
fn sent<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(data: T) -> T {
    let received = serde_json::from_str(&serde_json::to_string(&data).unwrap()).unwrap();
    assert_eq!(data, received);
    received
}

fn offered(view: &View) -> Vec<Request> {
    let spots = view.prompt.iter().flat_map(|prompt| &prompt.live).map(|&spot| Request::Point(spot));
    let goes_on = |label: &&String| !["cancel", "take back"].contains(&label.as_str());
    spots.chain(view.buttons.iter().map(|button| &button.label).filter(goes_on).cloned().map(Request::Press)).collect()
}

fn point_until_something_happens(sitting: &mut Sitting, rng: &mut Rng) -> Vec<Notice> {
    let revision = sitting.table.revision();
    for _ in 0..MOST_CLICKS {
        let view = sitting.view();
        let offered = offered(&view);
        assert!(!offered.is_empty(), "nothing to point at: {}", view.status);
        let notices = sitting.ask(sent(offered[rng.below(offered.len())].clone()));
        assert!(!is_refused(&notices), "{}", text(&notices));
        if sitting.table.revision() != revision {
            return sent(notices);
        }
    }
    panic!("pointing leads to no move");
}

fn sit_at(id: &str) {
    let seats = (0..rules(id).players.len()).map(|index| if index == 0 { Seat::Human } else { Seat::Random }).collect();
    let mut sitting = Sitting::new(id, "", Terms { seats, seed: 7, clock: "5+3".parse().ok(), ..Terms::default() });
    let (mut rng, is_open) = (Rng::new(7), !sitting.table.rules().has_secrets());
    let mut before = sitting.position();
    for _ in 0..INPUTS {
        if sitting.view().wait != Wait::Nobody {
            before = sitting.position();
            for notice in point_until_something_happens(&mut sitting, &mut rng) {
                assert!(
                    !matches!(notice.event, Event::Played(_))
                        || notice.text.lines().next().unwrap().ends_with(['.', '"'])
                );
            }
        }
    }
    let (position, view) = (sitting.position(), sent(sitting.view()));
    assert!(sitting.table.fault().is_none() && !view.turns.is_empty());
    let reopened = sitting.reopened();
    assert_eq!((reopened.position(), reopened.view().sitters), (position.clone(), view.sitters));

    if is_open {
        sitting.say("undo");
        assert_eq!(sitting.position(), before);
        sitting.say("redo");
        sitting.ask(Request::Browse(Step::First));
        assert_eq!(sitting.view().browsing.map(|browsing| browsing.at), Some(0));
        sitting.ask(Request::Browse(Step::Last));
        assert_eq!((sitting.position(), sitting.view().board), (position, view.board));
    }

    // The clocks stand still in the opening.
    while sitting.table.is_in_opening() {
        point_until_something_happens(&mut sitting, &mut rng);
    }
    sitting.wait(3600);
    let view = sitting.view();
    assert!(view.ending.is_some() && view.tally.is_some_and(|tally| tally.games == 1));
    sitting.press("rematch");
    assert_eq!(sitting.table.terms().seats[1 % view.sitters.len()], Seat::Human);
    assert_eq!(sitting.view().ending, None);
}

#[test]
fn every_game_is_pointed_at_saved_undone_lost_on_time_and_played_again() {
    let only = std::env::var("ONLY_GAME").ok();
    let games = houserules_games::games().filter(|file| only.as_ref().is_none_or(|id| id == file.id));
    let failed: Vec<&str> =
        games.map(|file| file.id).filter(|id| std::panic::catch_unwind(|| sit_at(id)).is_err()).collect();
    assert_eq!(failed, [""; 0]);
}
