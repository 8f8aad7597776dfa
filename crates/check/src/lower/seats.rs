//! Where the players sit round the board, and how that turns their directions, ranks and files.

use houserules_rules::{Code, Player, PlayerId, Shape};
use houserules_syntax::ast::{BodyKind, Expr, ItemKind};

use super::scope::Scope;
use super::{Checked, Lowering};

/// An offset turned clockwise. The ranks of a board of hexagons lean to the right, so `(1, -1)` is one step too.
fn turned(offset: (i32, i32), degrees: u16) -> (i32, i32) {
    if degrees.is_multiple_of(90) {
        (0..degrees / 90).fold(offset, |(right, up), _| (up, -right))
    } else {
        (0..degrees / 60).fold(offset, |(right, up), _| (right.saturating_add(up), -right))
    }
}

/// The file and the rank, from 1, of a square as a player sees it; 0 where turning takes it off the grid.
pub fn file_and_rank(player: &Player, (x, y): (usize, usize), (files, ranks): (usize, usize)) -> (i32, i32) {
    let [x, y, files, ranks] = [x, y, files, ranks].map(|number| number as i32);
    if player.mirrored {
        return (x + 1, ranks - y);
    }
    // Doubled, so that the middle of any grid is a whole number.
    let (right, up) = turned((2 * x + 1 - files, 2 * y + 1 - ranks), (360 - player.degrees) % 360);
    let (files, ranks) = if player.degrees % 180 == 90 { (ranks, files) } else { (files, ranks) };
    let (file, rank) = ((right + files + 1) / 2, (up + ranks + 1) / 2);
    if (1..=files).contains(&file) && (1..=ranks).contains(&rank) { (file, rank) } else { (0, 0) }
}

impl Lowering<'_> {
    /// Needs the shape of the board.
    pub(super) fn turn_seats(&mut self) -> Checked {
        let Some(index) = self.book.single(ItemKind::Players) else { return Ok(()) };
        self.begin(index);
        let side = if matches!(self.rules.board.shape, Shape::Grid { hex: true, .. }) { 60 } else { 90 };
        match self.book.declared[index].body.map(|body| &body.kind) {
            Some(BodyKind::Seats(seats)) => {
                for (seat, turned) in
                    seats.iter().enumerate().filter_map(|(at, seat)| Some((at, seat.turned.as_ref()?)))
                {
                    let degrees = self.degrees(turned)?;
                    self.seat_at(seat, degrees, side, turned)?;
                }
            }
            Some(BodyKind::Spread { turned, .. }) => {
                let apart = self.degrees(turned)?;
                for seat in 0..self.rules.players.len() {
                    self.rules.players[seat].mirrored = false;
                    self.seat_at(seat, apart * seat as u16 % 360 / side * side, side, turned)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn degrees(&mut self, turned: &Expr) -> Checked<u16> {
        Ok(self.fixed_number(turned, Scope::start(), "where a player sits")?.rem_euclid(360) as u16)
    }

    fn seat_at(&mut self, seat: usize, degrees: u16, side: u16, turned: &Expr) -> Checked {
        let has_middle =
            matches!(self.rules.board.shape, Shape::Grid { files, ranks, .. } if files == ranks && files % 2 == 1);
        let help = match degrees {
            _ if degrees.is_multiple_of(90) || degrees.is_multiple_of(side) && has_middle => {
                self.rules.players[seat].degrees = degrees;
                return Ok(());
            }
            _ if degrees.is_multiple_of(side) => {
                "give the board a cell in its middle to turn round, as `hex 9 by 9` has"
            }
            _ if side == 60 => "write 0, 60, 120, 180, 240 or 300",
            _ => "write 0, 90, 180 or 270; a `hex` board has a side every 60 degrees",
        };
        let message = format!("a player cannot sit {degrees} degrees round the board");
        self.refuse(Code::WrongType, turned.span, &message, "not a side of the board", help)
    }

    /// A player's own offset as the first seat sees it.
    pub(super) fn on_the_board(&self, (right, forward): (i32, i32), player: PlayerId) -> (i32, i32) {
        let player = &self.rules.players[player.index()];
        if player.mirrored { (right, -forward) } else { turned((right, forward), player.degrees) }
    }

    /// The reverse of [`Self::on_the_board`].
    pub(super) fn as_seen(&self, (right, up): (i32, i32), player: PlayerId) -> (i32, i32) {
        let player = &self.rules.players[player.index()];
        if player.mirrored { (right, -up) } else { turned((right, up), (360 - player.degrees) % 360) }
    }
}
