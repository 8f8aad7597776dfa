//! Boards are drawn from the rules alone, so these hold for every game.

use std::collections::HashSet;
use std::sync::Arc;

use houserules_check::{NoFiles, Program};
use houserules_engine::{Position, Rng, interpreter};
use houserules_rules::Rules;
use houserules_view::{Layout, Room, Scene, Style, draw};

/// What a terminal of 80 by 24 leaves for the board.
const SMALLEST: (usize, usize) = (57, 20);

fn styles() -> [Style; 4] {
    [(false, false), (false, true), (true, false), (true, true)].map(|(unicode, colour)| Style { unicode, colour })
}

fn built_in(id: &str, players: &str) -> Arc<Rules> {
    let program = Program::built_in(id).unwrap();
    Arc::new(program.resolve(&[("players".into(), players.into())]).or_else(|_| program.resolve(&[])).unwrap())
}

fn after(rules: &Arc<Rules>, actions: usize) -> Position {
    let (mut game, mut rng) = (interpreter(rules.clone()), Rng::new(1));
    for _ in 0..actions {
        game.random_action(&mut rng).into_iter().for_each(|action| game.apply(action));
    }
    game.position()
}

#[test]
fn every_board_fits_the_smallest_screen_and_each_cell_can_be_pointed_at() {
    for file in houserules_games::games() {
        let rules = built_in(file.id, "4");
        let position = after(&rules, 40);
        let text = draw(&rules, &position, Style::default());
        assert!(text.is_ascii() && text.lines().all(|line| line.len() <= 80), "{text}");
        for (style, layout) in
            styles().into_iter().flat_map(|style| [(style, Layout::of(&rules)), (style, Layout::of(&rules).turned())])
        {
            let picture = Scene::new(&rules, &layout, &position, style).board(Room::Within(SMALLEST.0, SMALLEST.1));
            assert!(picture.width() <= SMALLEST.0 && picture.lines.len() <= SMALLEST.1, "{} in {style:?}", file.id);
            assert!(style.unicode || picture.lines.iter().all(|line| line.to_text(false).is_ascii()), "{}", file.id);
            assert_eq!(picture.patches.len(), layout.cells().len());
            for (index, patch) in picture.patches.iter().enumerate().filter(|_| rules.board.disc_shift.is_none()) {
                assert_eq!(
                    picture.cell_at(patch.x + patch.width / 2, patch.y + patch.height / 2),
                    Some(index),
                    "{}",
                    file.id
                );
            }
        }
    }
}

#[test]
fn a_track_of_any_length_gives_each_place_a_cell_of_its_own() {
    for (first, last, closed) in (1..=130).flat_map(|last| [(0, last, ""), (1, last + 1, ""), (1, last + 1, " -> 1")]) {
        let text = format!(
            "game \"Run\"\nplayers 2\nboard: track {first}..{last} shared\npiece token\nsetup tokens: token on 1\n\
             move run: token goes ({first}..{last}{closed}) to board\nrule done: lose when stuck\n"
        );
        let rules = Program::read("run.game", &text, &NoFiles).resolve(&[]).unwrap();
        let spots: HashSet<_> = Layout::of(&rules).cells().iter().map(|cell| (cell.column, cell.row)).collect();
        assert_eq!(spots.len(), last - first + 1, "{text}");
    }
}

#[test]
fn each_kind_of_board_has_its_features() {
    let features = [
        ("mill", "7   +-----------+-----------+\n    |           |           |\n6   |   +-------+-------+   |"),
        ("mill", "hand: W*9"),
        ("xiangqi", "\\ | /"),
        ("xiangqi", "~~~~~~~~~"),
        ("hex", "  2  , . . . . . . . . . ,\n 1  , : : :"),
        ("kalah", "|  4  |  4  |  4  |  4  |  4  |  4  |"),
        ("backgammon", "13  14  15  16  17  18  bar 19  20  21  22  23  24  off"),
        ("ladders", "ladder: 4>14 9>31"),
        ("chapaev", "(W) (W) (W)"),
    ];
    for (id, feature) in features {
        let rules = built_in(id, "2");
        let text = draw(&rules, &after(&rules, 0), Style::default());
        assert!(text.contains(feature), "no `{feature}` in:\n{text}");
    }
}

#[test]
fn a_shown_mark_is_drawn_where_it_is_now() {
    let rules = built_in("flea", "2");
    let mut position = after(&rules, 0);
    assert!(!draw(&rules, &position, Style::default()).contains("pawns at home"));
    let [waiting, home] = ["waiting", "home"].map(|area| rules.board.find(area).unwrap().index());
    let first = position.pieces[waiting].iter().position(|piece| piece.owner.index() == 0).unwrap();
    let pawn = position.pieces[waiting].remove(first);
    position.pieces[home].push(pawn);
    let text = draw(&rules, &position, Style::default());
    assert!(text.contains("1   a---") && text.contains("a pawns at home"), "{text}");
}

#[test]
fn a_man_on_a_board_of_lines_is_drawn_whole() {
    let rules = built_in("cross", "2");
    let (layout, position) = (Layout::of(&rules), after(&rules, 0));
    let scene = Scene::new(&rules, &layout, &position, Style { unicode: true, colour: true });
    let count = |room, part: &str| -> usize {
        scene.board(room).lines.iter().map(|line| line.to_text(false).matches(part).count()).sum()
    };
    let roomy = Room::Within(SMALLEST.0, 22);
    assert_eq!([count(roomy, "  ●"), count(roomy, "▀▀▀")], [12, 24], "a middle, a top and a foot for each");
    let smallest = Room::Within(SMALLEST.0, SMALLEST.1);
    assert_eq!([count(smallest, "●"), count(smallest, "▀")], [12, 0], "there is no room for the outer discs");
}
