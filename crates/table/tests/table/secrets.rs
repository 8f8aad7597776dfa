//! What a seat is told in a game with secrets, and how people share a screen, a pack and a table.

use houserules_rules::PlayerId;
use houserules_table::{Event, Party, Request, Spot, Terms, Wait};

use crate::{ASKING, Sitting, asking_with_copies, assert_holds, at_a_real_table, terms, text};

fn seat(index: u8) -> Party {
    Party::of([PlayerId(index)])
}

/// What each of two seats and an onlooker hear of a line that one seat types.
fn heard(sitting: &mut Sitting, by: u8, line: &str) -> [String; 3] {
    let notices = sitting.ask_as(seat(by), Request::Typed(line.into()));
    [seat(0), seat(1), Party::default()].map(|party| {
        let theirs: Vec<_> = notices.iter().filter(|notice| sitting.table.is_for(party, notice)).cloned().collect();
        text(&theirs).lines().next().unwrap_or_default().to_owned()
    })
}

#[test]
fn a_card_that_is_drawn_or_shown_is_named_only_to_its_player() {
    let position = "turn=p1; p1 hand: 1H 2H; p2 hand: 3S; p3 hand: 4S; stock: 5H 5S";
    let mut sitting = Sitting::new(ASKING, position, terms("human,human,human"));
    let others = "p1 plays 4H (ask): \"Go fish!\"; now has 3 cards.";
    assert_eq!(heard(&mut sitting, 0, "4h"), ["p1 plays 4H (ask): \"Go fish!\"; gets 5H.", others, others]);
    assert_eq!(heard(&mut sitting, 1, "peek"), ["p2 plays peek.", "p2 plays peek: stock shows 5S.", "p2 plays peek."]);
    assert_eq!(heard(&mut sitting, 2, "give 4S")[0], "p3 moves in secret: gift now has 1 card.");
    let [held_by_another, in_the_stock] = ["3S", "5S"].map(|card| heard(&mut sitting, 0, &format!("give {card}")));
    assert_eq!(held_by_another[0].replace("3S", "5S"), in_the_stock[0]);
    assert_holds(&in_the_stock[0], "is not a legal move");
}

#[test]
fn a_move_is_told_as_far_as_it_is_seen() {
    let position = "turn=white; white king: a1; white rook: h1 d1; black king: a8; black pawn: h5";
    let mut sitting = Sitting::new("fog-chess", position, terms("human,human"));
    assert_eq!(heard(&mut sitting, 0, "d1-d2")[..2], ["white plays d1-d2.", "white moves in secret."]);
    heard(&mut sitting, 1, "a8-b8");
    let told = heard(&mut sitting, 0, "h1-h5");
    assert_eq!(told[..2], ["white plays h1-h5: takes pawn on h5.", "white moves to h5: takes pawn on h5."]);
    let history = text(&sitting.ask_as(seat(1), Request::Typed("history".into())));
    assert!(history.contains("white: ?-h5") && !history.contains("d2"), "{history}");
}

#[test]
fn the_rule_that_refuses_a_card_is_quoted() {
    let position = "turn=p1; p1 hand: AH 8C; p2 hand: 8H 9C; p3 hand: 9H 10C";
    let mut sitting = Sitting::new(include_str!("games/tricks.game"), position, terms("human,human,human"));
    heard(&mut sitting, 0, "ace of hearts");
    let refusal = text(&sitting.ask_as(seat(1), Request::Typed("9♣".into())));
    assert_holds(&refusal, "you can play `8H`\n  \"Follow suit if you can.\"");

    let mut sitting = Sitting::new("dominoes", "turn=p1; p1 hand: 6-6 0-0; p2 hand: 6-4 2-1", terms("human,human"));
    heard(&mut sitting, 0, "6-6");
    assert_holds(&text(&sitting.ask_as(seat(1), Request::Typed("1|2".into()))), "does not fit\n  \"Lay a tile against");
}

#[test]
fn a_shared_screen_is_covered_between_players() {
    let position = "turn=p1; p1 hand: 9D KC; p2 hand: 2H 3C; discard: 5H; stock: 5S 6S 7S";
    let mut sitting = Sitting::new("crazy-eights draws=1", position, terms("human,human"));
    assert_eq!((sitting.view().cover.as_deref(), sitting.view().prompt), (Some("p1"), None));
    assert_holds(&sitting.position(), "p1 hand: ?*2; p2 hand: ?*2");
    assert_holds(&sitting.say("9D"), "Wait: p1 is next");
    sitting.press("I am p1");
    sitting.say("draw; 5S");
    assert_eq!(sitting.view().cover.as_deref(), Some("p2"));
    assert_holds(&sitting.press("I am p2"), "p1 plays draw: now has 3 cards.\np1 plays 5S");
    assert_holds(&sitting.position(), "p1 hand: ?*2; p2 hand: 2H 3C");
}

#[test]
fn a_player_reads_their_own_news_before_the_cover_comes_down() {
    let position = "turn=p1; p1 hand: 1H; p2 hand: 3S; p3 hand: 4S; stock: 5H 5S";
    let mut sitting = Sitting::new(ASKING, position, terms("human,human,human"));
    sitting.say("");
    sitting.say("peek");
    assert_eq!((sitting.view().cover, sitting.buttons()), (None, vec!["hand over to p2".to_owned()]));
    assert_holds(&sitting.view().latest.unwrap().0.sentence(), "5H");
    sitting.say("");
    assert_eq!(sitting.view().latest.unwrap().0.sentence(), "p1 plays peek.");
}

#[test]
fn a_real_pack_is_typed_from_the_top_and_its_deal_is_saved() {
    let mut sitting = at_a_real_table("kuhn-poker");
    assert_eq!(sitting.view().prompt.unwrap().wants_cards, 3);
    sitting.say("J; undo; K");
    assert_holds(&sitting.say("K"), "not a legal move");
    assert_eq!(sitting.reopened().view().prompt.unwrap().wants_cards, 2);
    sitting.say("j q");
    assert_eq!(sitting.table.to_saved().moves, ["shuffle K J Q"]);
    assert_holds(&sitting.say("undo"), "Nothing can be taken back");
    assert_holds(&sitting.reopened().table.state(seat(1)).position, "p1 hand: ?; p2 hand: J");

    let mut sitting = Sitting::new("durak", "", Terms { real_dice: true, ..terms("human,random") });
    sitting.say("6s Q♠ 10h; shuffle");
    assert!(sitting.table.to_saved().moves[0].starts_with("shuffle 6S QS 10H "));
}

#[test]
fn a_shuffle_is_one_event() {
    let mut table = houserules_table::Table::new(
        houserules_analysis::new_game(&crate::rules("crazy-eights")),
        None,
        &[],
        terms("human,human"),
    );
    let finding = table.errand().unwrap().run(&Default::default);
    let mut notices = table.deliver(finding, Default::default());
    notices.retain(|notice| table.is_for(seat(0), notice));
    assert!(matches!(&notices[..], [only] if matches!(only.event, Event::Played(_))));
    assert_eq!((table.wait(), table.to_saved().moves.len()), (Wait::Person(PlayerId(0)), 1));
}

#[test]
fn cards_piles_suits_and_bids_are_pointed_at() {
    let position = "turn=p1; p1 hand: 8C KD; p2 hand: 2C 2D; discard: 5H; stock: 3S 4S";
    let mut sitting = Sitting::new("crazy-eights", position, terms("human,random"));
    assert_holds(&sitting.click("KD"), "`KD` is not a legal move");
    assert_holds(&text(&sitting.ask(Request::Point(Spot::Pile(0)))), "gets 3S");
    assert!(sitting.view().controls.contains(&"offer draw".into()) && sitting.buttons() == ["draw"]);
    sitting.click("8C");
    assert_holds(&sitting.press("8C hearts"), "p1 plays 8C hearts");

    let mut sitting = Sitting::new("liars-dice", "turn=p1; p1 cup=6 5 4 3 2; p2 cup=2 2 2 2 2", terms("human,random"));
    sitting.press("bid 3..");
    assert_holds(&sitting.press("3x4"), "p1 plays 3x4.");
}

#[test]
fn copies_of_a_card_are_one_choice() {
    let position = "turn=p1; p1 hand: 1H 1H; p2 hand: 3S; p3 hand: 4S";
    let mut sitting = Sitting::new(&asking_with_copies(), position, terms("human,random,random"));
    let moves = sitting.table.state(seat(0)).moves;
    assert_eq!(moves.iter().filter(|text| text.starts_with("give")).collect::<Vec<_>>(), ["give 1H"]);
    sitting.click("1H");
    assert_holds(&sitting.press("give 1H"), "p1 plays 1H (give)");
}

#[test]
fn what_is_shown_before_the_first_move_is_told_or_looked_at() {
    let game =
        |shown: &str| format!("game \"A\" extends chess\nrule fog: hide enemy\nrule look: before game {{ {shown} }}");
    let mut sitting = Sitting::new(&game("show king"), "", terms("human,random"));
    assert!(sitting.view().wait == Wait::Look && sitting.position().contains("black king: e8"));
    sitting.press("hide the pieces");
    sitting.say("e2-e4");
    assert!(!sitting.position().contains("black king"));
    assert_eq!(sitting.reopened().table.to_saved().moves.len(), 2);

    let sitting = Sitting::new(&game("show queen to white"), "", terms("human,human"));
    let told = |index| sitting.table.view(seat(index)).latest.map(|(told, _)| told.sentence());
    assert_holds(&told(0).unwrap(), "queen of black is shown on d8");
    assert_eq!(told(1), None);
}
