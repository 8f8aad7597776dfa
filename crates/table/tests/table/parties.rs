//! Each seat at a client of its own.

use houserules_rules::{KindId, PlaceId, PlayerId};
use houserules_table::{Party, Request, Spot, Steer, Step};

use crate::{Sitting, assert_holds, at_a_real_table, is_refused, terms, text};

fn seat(index: u8) -> Party {
    Party::of([PlayerId(index)])
}

fn say(sitting: &mut Sitting, party: Party, line: &str) -> String {
    text(&sitting.ask_as(party, Request::Typed(line.into())))
}

#[test]
fn a_party_makes_only_its_own_moves_and_alone_hears_its_refusals() {
    let mut sitting = at_a_real_table("chess");
    let notices = sitting.ask_as(seat(1), Request::Typed("e4".into()));
    assert!(is_refused(&notices) && notices[0].to == Some(seat(1)));
    assert!(sitting.table.view(seat(1)).prompt.is_none() && sitting.table.view(seat(0)).prompt.is_some());
    assert_eq!(sitting.ask_as(seat(0), Request::Typed("e4".into()))[0].to, None);
    for line in ["e5", "undo", "resign", "draw", "hint"] {
        assert!(is_refused(&sitting.ask_as(Party::default(), Request::Typed(line.into()))), "{line}");
    }
}

#[test]
fn an_undo_a_draw_and_a_rematch_need_the_other_party() {
    let mut sitting = at_a_real_table("chess");
    say(&mut sitting, seat(0), "e4");
    assert_holds(&say(&mut sitting, seat(0), "undo"), "black, do you agree?");
    sitting.ask_as(seat(0), Request::Answer(true));
    assert_eq!(sitting.view().turns.len(), 1);
    assert_holds(&say(&mut sitting, seat(1), "yes"), "Taken back: e2-e4.");

    say(&mut sitting, seat(0), "draw");
    assert_holds(&say(&mut sitting, seat(1), "yes"), "a draw (agreement)");
    say(&mut sitting, seat(0), "rematch");
    say(&mut sitting, seat(1), "yes");
    assert_holds(&say(&mut sitting, seat(0), "e4"), "Wait");
    assert_holds(&say(&mut sitting, seat(1), "e4"), "white plays e2-e4");
}

#[test]
fn what_is_hidden_makes_no_difference_to_a_view() {
    let seen = |position, party| {
        let mut sitting = Sitting::new("sniper", position, terms("human,human"));
        let told = ["why a1", "position", "back", "review", "moves", "h1"].map(|line| say(&mut sitting, party, line));
        (sitting.table.view(party), sitting.table.state(party), told)
    };
    for party in [seat(0), seat(1), Party::default()] {
        let one = seen("turn=white; white pawn: c3; black pawn: a1 b2", party);
        assert_eq!(one, seen("turn=white; white pawn: a1; black pawn: g7 h8", party));
    }
}

#[test]
fn requests_that_no_view_offered_change_nothing() {
    for name in ["chess", "yacht roll_off=no", "chapaev"] {
        let mut sitting = Sitting::new(name, "", terms("human,human"));
        let before = sitting.view();
        for request in [
            Request::Point(Spot::Place(PlaceId(u16::MAX))),
            Request::Point(Spot::Held(PlaceId(0), KindId(200))),
            Request::Press("rematch".into()),
            Request::Press("quit".into()),
            Request::Steer(Steer::By(i16::MIN)),
            Request::Answer(true),
            Request::Retract,
            Request::Browse(Step::Forward),
            Request::Proceed,
        ] {
            sitting.ask(request);
        }
        assert_eq!(sitting.view(), before, "{name}");
    }
}
