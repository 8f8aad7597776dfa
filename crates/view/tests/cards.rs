//! Cards and secrets are drawn from the rules alone, so these games are made up for the purpose.

use std::collections::BTreeSet;
use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::{Game, Position, Rng, interpreter};
use houserules_notation::read_position;
use houserules_rules::{MoveId, PlaceId, PlayerId, Rules};
use houserules_view::{Accent, Artwork, Layout, Room, Scene, Style, draw, grid_of};

/// What a terminal of 80 by 24 leaves for the table.
const SMALLEST: (usize, usize) = (57, 20);
const PHONE: f64 = 352.0;

fn read(text: &str) -> Arc<Rules> {
    Arc::new(Program::read("made-up.game", text, &NoFiles).resolve(&[]).unwrap())
}

fn tricks(players: usize, packs: usize, dealt: usize, more: &str) -> Arc<Rules> {
    read(&format!(
        r#"game "Tricks"
players {players}
cards pack as "♣ ♦ ♥ ♠": {packs} [clubs, diamonds, hearts, spades] by [2..10, jack, queen, king, ace]
pile stock: pack
pile hand per player
pile played per player
pile won per player
counter trump: spades
rule secrecy: hide stock, hand of rivals, won of players
rule dealing: before game {{ shuffle stock; deal {dealt} from stock to hand of players }}
move play: hand goes to played
rule trick: after turn if count(played of players) == count(players) {{ played of players goes to won }}
rule done: draw when no hand of players
{more}"#
    ))
}

fn built_in(id: &str, settings: &[(&str, &str)]) -> Arc<Rules> {
    let settings: Vec<_> = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Arc::new(Program::built_in(id).unwrap().resolve(&settings).unwrap())
}

fn card_games() -> Vec<Arc<Rules>> {
    let board = "board: grid 8 by 8\npiece man\nmove drop: put man on empty";
    vec![
        tricks(4, 1, 13, ""),
        tricks(3, 2, 30, ""),
        tricks(6, 2, 17, ""),
        tricks(2, 1, 7, board),
        built_in("durak", &[("players", "6")]),
        built_in("crazy-eights", &[]),
        built_in("dominoes", &[("players", "4")]),
        built_in("kuhn-poker", &[]),
    ]
}

/// What the first player sees along a random game.
fn views(rules: &Arc<Rules>) -> Vec<Position> {
    let (mut game, mut rng, mut views) = (interpreter(rules.clone()), Rng::new(1), Vec::new());
    while let Some(action) = game.random_action(&mut rng).filter(|_| views.len() < 150) {
        game.apply(action);
        if !game.in_opening() {
            views.push(game.view(PlayerId(0)));
        }
    }
    views.into_iter().rev().step_by(7).collect()
}

fn own_hand(rules: &Rules, view: &Position) -> BTreeSet<PlaceId> {
    let hand = rules.cards.piles.iter().position(|pile| pile.name == "hand").unwrap();
    view.piles[hand].iter().flatten().map(|&card| rules.cards.first_copy(card)).collect()
}

fn loaded(rules: &Arc<Rules>, position: &str) -> Box<dyn Game> {
    let mut game = interpreter(rules.clone());
    game.load(&read_position(rules, position).unwrap()).unwrap();
    game
}

fn seen(rules: &Arc<Rules>, position: &str) -> String {
    draw(rules, &loaded(rules, position).view(PlayerId(0)), Style::default())
}

#[test]
fn a_whole_hand_fits_the_smallest_terminal_and_each_card_can_be_clicked() {
    for rules in card_games() {
        let layout = Layout::of(&rules);
        for (view, (unicode, colour)) in
            views(&rules).iter().zip([(true, true), (false, false), (true, false)].iter().cycle())
        {
            let scene = Scene::new(&rules, &layout, view, Style { unicode: *unicode, colour: *colour });
            let picture = scene.board(Room::Within(SMALLEST.0, SMALLEST.1));
            let text: String = picture.lines.iter().map(|line| line.to_text(false) + "\n").collect();
            assert!(picture.width() <= SMALLEST.0 && picture.lines.len() <= SMALLEST.1, "{text}");
            assert!(*unicode || text.is_ascii(), "{text}");
            let clicked = |(_, at): &(PlaceId, houserules_view::Patch)| picture.card_at(at.x, at.y + at.height - 1);
            assert!(
                picture
                    .cards()
                    .iter()
                    .filter_map(clicked)
                    .collect::<BTreeSet<_>>()
                    .is_superset(&own_hand(&rules, view))
            );
        }
    }
}

#[test]
fn on_a_phone_each_card_of_a_hand_shows_an_edge_that_a_finger_can_touch() {
    for rules in card_games() {
        for view in views(&rules) {
            let artwork = Scene::new(&rules, &Layout::of(&rules), &view, Style::RICH).artwork();
            let (frame, pixel) = (artwork.frame, artwork.frame.width / PHONE);
            let under = |x: f64, y: f64| {
                let spot = artwork.hotspots.iter().rfind(|it| {
                    (it.area.x..=it.area.x + it.area.width).contains(&x)
                        && (it.area.y..=it.area.y + it.area.height).contains(&y)
                });
                spot.map(|spot| spot.place)
            };
            for area in artwork.hotspots.iter().map(|spot| spot.area) {
                assert!(area.x >= frame.x && area.x + area.width <= frame.x + frame.width, "{}", rules.title);
            }
            for card in own_hand(&rules, &view) {
                let area = artwork.hotspots.iter().rfind(|spot| spot.place == card).unwrap().area;
                assert_eq!(under(area.x + 18.0 * pixel, area.y + 24.0 * pixel), Some(card), "{}", rules.title);
            }
        }
    }
}

#[test]
fn a_hand_is_sorted_and_a_hidden_pile_shows_its_size() {
    let text = seen(&built_in("durak", &[]), "turn=p1; p1 hand: AS 7C 6S; p2 hand: 9D 9H; stock: 8C 10C JC KH");
    for part in ["p2 hand: ##*2", "stock: KH ##*3", "p1 hand: 7C 6S AS", "trump hearts"] {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn tiles_in_a_line_touch_with_like_numbers() {
    let text = seen(&built_in("dominoes", &[]), "turn=p1; p1 hand: 1-0; p2 hand: 2-1; line: 6-1 4-1 4-4 4-2");
    assert!(text.contains("line: [6|1][1|4][4|4][4|2]"), "{text}");
}

#[test]
fn of_two_copies_the_one_in_hand_is_marked_as_playable() {
    let rules = tricks(2, 2, 5, "");
    let view = loaded(&rules, "turn=p1; p1 hand: QS; p2 hand: 2C; p2 played: QS").view(PlayerId(0));
    let layout = Layout::of(&rules);
    let mut scene = Scene::new(&rules, &layout, &view, Style::default());
    scene.accents = own_hand(&rules, &view).into_iter().map(|card| (card, Accent::Target)).collect();
    let text = scene.to_text();
    assert!(text.contains("p1 hand: (QS)") && text.contains("p2 played: QS"), "{text}");
}

#[test]
fn held_dice_show_to_their_owner_alone() {
    let text = seen(&built_in("liars-dice", &[]), "turn=p1; p1 cup=5 3; p2 cup=6 6");
    assert!(text.contains("cup [5] [3]") && text.contains("cup ?") && !text.contains("[6]"), "{text}");
}

#[test]
fn fog_and_pieces_that_lie_face_down_are_drawn_and_spoken() {
    let fog = built_in("fog-chess", &[]);
    let masks = read("game \"Masks\" extends english-draughts\nrule masks: hide kind of enemy");
    for (rules, drawn, spoken) in [(fog, "? ? ? ? ? ? ? ?", "e8, out of sight"), (masks, "?", "piece face down")] {
        let view = interpreter(rules.clone()).view(PlayerId(0));
        assert!(draw(&rules, &view, Style::default()).contains(drawn));
        assert!(Artwork::of(&rules, &view, &[]).hotspots.iter().any(|spot| spot.name.ends_with(spoken)));
    }
}

#[test]
fn each_player_has_a_grid_and_a_shot_is_aimed_at_the_other() {
    let rules = built_in("sea-battle", &[]);
    let text = seen(&rules, "turn=white; white ship: a10 b10; black ship: j1; black splash: c10");
    assert!(text.contains("10  S S . . . . . . . .   . . O . . . . . . ."), "{text}");
    let grid = |name: &str| {
        let rule = rules.moves.iter().position(|rule| rules.entry(rule.entry).name == name).unwrap();
        grid_of(&rules, PlayerId(0), MoveId::new(rule))
    };
    assert_eq!([grid("lay"), grid("fire")], [PlayerId(0), PlayerId(1)]);
}
