//! A game's picture in a list of games.

use std::sync::Arc;

use houserules_engine::{Position, Rng, interpreter};
use houserules_rules::Rules;

use super::svg::{Rect, document, fill, rect, text};
use super::{Artwork, colours, glyphs};

/// A whole SVG file: a position early in a random game, or else the dice that were thrown in one.
pub fn thumbnail(rules: &Arc<Rules>) -> String {
    const FILE: &str = r#"xmlns="http://www.w3.org/2000/svg""#;
    let (position, dice) = early_on(rules);
    let artwork = Artwork::of(rules, &position, &[]);
    if artwork.frame.width > 0.0 {
        return document(artwork.frame.grown(4.0), FILE, &(artwork.ground.clone() + &artwork.contents()));
    }
    let frame = Rect::round((0.0, 0.0), 400.0, 400.0);
    let mut parts = rect(frame, 28.0, &fill(colours::FELT));
    let columns = dice.len().saturating_sub(1).isqrt() + 1;
    let pitch = (330.0 / columns as f64).min(170.0);
    for (row, faces) in dice.chunks(columns).enumerate() {
        for (column, &face) in faces.iter().enumerate() {
            let offset = |at: usize, of: usize| pitch * (at as f64 - (of - 1) as f64 / 2.0);
            let (x, y) = (offset(column, faces.len()), offset(row, dice.len().div_ceil(columns)));
            let (tilt, scale) = ((usize::from(face) * 7 + column * 11 + row * 5) as f64 % 30.0 - 15.0, pitch / 112.0);
            let die = glyphs::die(Some(face));
            parts += &format!(r#"<g transform="translate({x:.0} {y:.0}) rotate({tilt}) scale({scale:.2})">{die}</g>"#);
        }
    }
    if dice.is_empty() {
        parts += &text((0.0, 0.0), 200.0, colours::LIGHT, &rules.title.chars().take(1).collect::<String>());
    }
    document(frame, FILE, &parts)
}

/// A board that starts full shows its setup. One that starts nearly empty has had some moves.
fn early_on(rules: &Arc<Rules>) -> (Position, Vec<u8>) {
    let seed = rules.title.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let (mut game, mut rng, mut dice) = (interpreter(rules.clone()), Rng::new(seed), Vec::new());
    let set_out = rules.setup.iter().filter(|piece| rules.board.on_board.contains(piece.0)).count();
    let turns = match rules.board.on_board.len() {
        0 => 2,
        _ if set_out > 4 => 0,
        places => (places / 2).min(24),
    };
    for _ in 0..400 {
        if !game.in_opening() && game.turns() as usize >= turns {
            break;
        }
        let Some(action) = game.random_action(&mut rng) else { break };
        game.apply(action);
        if game.dice().len() > dice.len() {
            dice = game.dice();
        }
    }
    dice.truncate(9);
    if dice.is_empty() && rules.has_chance_in_play() {
        dice.extend(rules.faces.get(seed as usize % rules.faces.len().max(1)));
    }
    let mover = game.mover();
    (if rules.board.on_board.is_empty() { game.view(mover) } else { game.position() }, dice)
}
