//! The expected values are the closed forms of even slowing and of a hit between equal masses, in floating point.

use super::vector::UNIT;
use super::*;

const SIDE: usize = 22;

fn grid(side: usize) -> Board {
    let on_board = (0..side * side).map(PlaceId::new).collect();
    Board { shape: Shape::Grid { files: side, ranks: side, hex: false }, on_board, ..Board::default() }
}

fn disc(file: usize, rank: usize, shift: (i32, i32)) -> Disc {
    Disc { place: PlaceId::new(rank * SIDE + file), shift }
}

fn shot(disc: Disc, angle: i32, distance: i32) -> Shot {
    Shot { disc: disc.place, angle, distance, radius: 40, bounce: 90 }
}

#[track_caller]
fn assert_lies_at(disc: Option<Disc>, (x, y): (f64, f64)) {
    let Disc { place, shift } = disc.expect("the disc is on the board");
    let found_x = (place.index() % SIDE) as f64 + f64::from(shift.0) / 1000.0;
    let found_y = (place.index() / SIDE) as f64 + f64::from(shift.1) / 1000.0;
    assert!((found_x - x).hypot(found_y - y) < 0.001, "at {found_x}, {found_y} and not {x}, {y}");
}

/// Two full ranks of an eight by eight board, and flicks that follow one another until few discs are left.
fn each_flick_of_some_games(bounce: i32, mut visit: impl FnMut(&Board, &[Disc], Shot)) {
    let board = grid(8);
    let mut discs = Vec::new();
    for turn in 0..1500_usize {
        if discs.len() < 6 {
            discs = (0..8).chain(24..40).map(|place| Disc { place: PlaceId::new(place), shift: (0, 0) }).collect();
        }
        let (angle, distance) = ((turn * 137 % 360) as i32, 120 * (1 + turn * 7 % 10) as i32);
        let shot = Shot { bounce, ..shot(discs[turn * 5 % discs.len()], angle, distance) };
        visit(&board, &discs, shot);
        discs = flick(&board, &discs, shot).into_iter().flatten().collect();
    }
}

#[test]
fn headings_are_sines_and_cosines() {
    for degrees in -720..720 {
        let (heading, (sine, cosine)) = (Vector::heading(degrees), f64::from(degrees).to_radians().sin_cos());
        let error = (heading.x as f64 / UNIT as f64 - cosine).hypot(heading.y as f64 / UNIT as f64 - sine);
        assert!(error < 1e-8, "{degrees}");
    }
}

#[test]
fn a_lone_disc_slides_its_distance_in_any_direction() {
    let lone = disc(11, 11, (0, 0));
    for angle in 0..360 {
        for distance in [0, 1, 120, 960] {
            let (length, (sine, cosine)) = (f64::from(distance) / 100.0, f64::from(angle).to_radians().sin_cos());
            let rest = flick(&grid(SIDE), &[lone], shot(lone, angle, distance));
            assert_lies_at(rest[0], (11.0 + length * cosine, 11.0 + length * sine));
        }
    }
}

#[test]
fn a_disc_is_out_once_its_centre_leaves_the_board() {
    let corner = disc(0, 0, (0, 0));
    for angle in [180, 270] {
        assert!(flick(&grid(SIDE), &[corner], shot(corner, angle, 49))[0].is_some());
        assert_eq!(flick(&grid(SIDE), &[corner], shot(corner, angle, 51)), [None]);
    }
}

#[test]
fn a_head_on_hit_shares_the_speed_by_the_restitution() {
    let discs = [disc(3, 0, (0, 0)), disc(3, 7, (0, 0))];
    for bounce in [0, 50, 90, 100] {
        let rest = flick(&grid(SIDE), &discs, Shot { bounce, ..shot(discs[0], 90, 1200) });
        let (left, restitution) = (12.0 - 6.2, f64::from(bounce) / 100.0);
        assert_lies_at(rest[0], (3.0, 6.2 + left * ((1.0 - restitution) / 2.0).powi(2)));
        assert_lies_at(rest[1], (3.0, 7.0 + left * ((1.0 + restitution) / 2.0).powi(2)));
    }
}

#[test]
fn a_glancing_hit_passes_on_only_the_speed_along_the_line_of_centres() {
    for aside in [-700, -400, 100, 400, 790] {
        let discs = [disc(2, 11, (0, 0)), disc(6, 11, (0, aside))];
        let rest = flick(&grid(SIDE), &discs, shot(discs[0], 0, 1200));
        let sine = f64::from(aside) / 800.0;
        let cosine = (1.0 - sine * sine).sqrt();
        let contact = 6.0 - 0.8 * cosine;
        let (left, passed) = (12.0 - (contact - 2.0), 0.95 * cosine);
        let kept = (1.0 - passed * cosine, -passed * sine);
        let (slide, pushed) = (left * kept.0.hypot(kept.1), left * passed * passed);
        assert_lies_at(rest[0], (contact + slide * kept.0, 11.0 + slide * kept.1));
        assert_lies_at(rest[1], (6.0 + pushed * cosine, 11.0 + 0.8 * sine + pushed * sine));
    }
}

#[test]
fn energy_never_grows_and_discs_never_overlap() {
    for bounce in [0, 90, 100] {
        each_flick_of_some_games(bounce, |board, discs, shot| {
            let mut table = lay_out(board, discs, shot).unwrap();
            let mut energy = i64::from(shot.distance) * HUNDREDTH;
            while table.step().is_some() {
                let now = table.bodies.iter().map(|body| body.reach).sum();
                assert!(now <= energy, "{shot:?}");
                energy = now;
                let centres: Vec<_> = table.bodies.iter().filter(|body| !body.out).map(|body| body.at).collect();
                for (index, &at) in centres.iter().enumerate() {
                    assert!(centres[..index].iter().all(|&other| (at - other).square() > (79 * HUNDREDTH).pow(2)));
                }
            }
            assert!(!table.gave_up(), "{shot:?}");
        });
    }
}

#[test]
fn no_speed_carries_a_disc_through_another() {
    let discs = [disc(0, 5, (0, 0)), disc(9, 5, (0, 0))];
    for (distance, radius) in [(1200, 40), (1200, 1), (i32::MAX, 40), (i32::MAX, 1)] {
        let rest = flick(&grid(SIDE), &discs, Shot { radius, bounce: 100, ..shot(discs[0], 0, distance) });
        assert_lies_at(rest[0], (9.0 - f64::from(radius) / 50.0, 5.0));
    }
}

#[test]
fn discs_over_one_square_stand_on_different_squares() {
    let discs = [disc(4, 4, (-300, -300)), disc(5, 4, (0, 400))];
    let rest = flick(&grid(SIDE), &discs, shot(discs[1], 180, 60));
    assert_eq!(rest[0], Some(discs[0]));
    assert_lies_at(rest[1], (4.4, 4.4));
    assert_ne!(rest[1].unwrap().place, discs[0].place);
}

#[test]
fn the_last_frame_is_the_outcome() {
    each_flick_of_some_games(90, |board, discs, shot| {
        assert_eq!(frames(board, discs, shot).last(), Some(&flick(board, discs, shot)));
    });
}

#[test]
fn absurd_figures_come_to_an_end() {
    let board = grid(5);
    let extremes = [i32::MIN, 0, 70, i32::MAX];
    for shift in extremes {
        let discs: Vec<_> = (0..25).map(|place| Disc { place: PlaceId(place), shift: (0, 0) }).collect();
        let discs = [&[Disc { shift: (shift, shift), ..discs[0] }], &discs[1..]].concat();
        for (distance, radius) in extremes.into_iter().flat_map(|distance| extremes.map(|radius| (distance, radius))) {
            let shot = Shot { disc: PlaceId(12), angle: shift, distance, radius, bounce: shift };
            let seats: Vec<_> = flick(&board, &discs, shot).into_iter().flatten().map(|disc| disc.place).collect();
            assert_eq!(seats.iter().copied().collect::<Places>().len(), seats.len());
        }
    }
}
