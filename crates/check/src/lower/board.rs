//! The places of a game, and how each player sees them.

use std::sync::Arc;

use houserules_rules::{Code, Holding, Place, PlaceId, Places, Player, Shape, Span, limits};
use houserules_syntax::ast::{self, BodyKind, ItemKind, Name};

use super::scope::Scope;
use super::seats::file_and_rank;
use super::value::Value;
use super::{Checked, Lowering, Meaning, Reported};
use crate::fold;

/// Numbers by place; 0 for a place that has none.
pub struct Tables {
    pub numbers: Arc<[i32]>,
    /// From 1.
    pub indices: Arc<[i32]>,
    pub views: Vec<View>,
    /// Whether a number stands for its place.
    pub has_numbers: bool,
    /// The board's `where` has been applied.
    is_final: bool,
}

/// A grid as one player sees it.
pub struct View {
    pub files: Arc<[i32]>,
    pub ranks: Arc<[i32]>,
}

impl Lowering<'_> {
    pub(super) fn board(&mut self) {
        let declared = self.book.single(ItemKind::Board);
        let body = declared.and_then(|index| self.book.declared[index].body).map(|body| &body.kind);
        let written = if let Some(BodyKind::Board(board)) = body { Some(board) } else { None };
        let mut shaped = Ok(());
        if let Some(index) = declared {
            self.begin(index);
            shaped = self.is_on(index).and_then(|_| self.shape(written.ok_or(Reported)?));
        }
        shaped = shaped.and_then(|()| self.turn_seats());
        self.each(ItemKind::Area, |this, index, area| {
            let place = PlaceId::new(this.rules.board.places.len());
            if place.index() >= limits::PLACES {
                return this.past_limit("places", limits::PLACES);
            }
            this.rules.board.places.push(Place { name: area.name.text.clone(), square: None, number: None });
            this.rules.board.areas.insert(place);
            this.meanings[index] = Meaning::Value(Value::place(place));
            this.refuse_square_name(area.name)
        });
        self.each(ItemKind::Cards, Self::pack);
        if let Some(index) = declared {
            self.begin(index);
        }
        let is_numbered = written.is_some_and(|board| board.numbered.is_some());
        let named = written.and_then(|board| board.first_corner.as_ref());
        let corner = shaped.and_then(|()| named.map_or(Ok((false, true)), |name| self.corner(name)));
        self.tables = Some(corner.map(|corner| self.survey(is_numbered, corner, false)));
        let cut =
            shaped.and_then(|()| written.and_then(|board| board.only.as_ref()).map_or(Ok(()), |only| self.cut(only)));
        self.tables = Some(cut.and(corner).map(|corner| self.survey(is_numbered, corner, true)));
    }

    /// Whether the corner of this name is on the right, and whether it is at the top.
    fn corner(&mut self, name: &Name) -> Checked<(bool, bool)> {
        let board = &self.rules.board;
        let place = board.places.iter().position(|place| place.square.as_ref() == Some(&name.text));
        if let Shape::Grid { files, ranks, .. } = board.shape
            && let Some((file, rank)) = place.and_then(|index| board.coordinates(PlaceId::new(index)))
            && [0, files - 1].contains(&file)
            && [0, ranks - 1].contains(&rank)
        {
            return Ok((file > 0, rank > 0));
        }
        let help = "name a corner of the grid, as in `numbered from a1`";
        self.refuse(Code::OffBoard, name.span, "the numbers of a grid start in a corner", "not a corner", help)
    }

    fn refuse_square_name(&mut self, name: &Name) -> Checked {
        if !self.rules.board.places.iter().any(|place| place.square.as_ref() == Some(&name.text)) {
            return Ok(());
        }
        let message = format!("`{}` is a square of the board already", name.text);
        self.refuse(Code::Duplicate, name.span, &message, "taken", "choose another name for the area")
    }

    fn shape(&mut self, written: &ast::Board) -> Checked {
        let (shape, places): (Shape, Vec<Place>) = match &written.shape {
            ast::Shape::Grid { files, ranks, hex } => {
                let span = files.span.to(ranks.span);
                let (files, ranks) = (self.side_length(files), self.side_length(ranks));
                let (files, ranks) = (files?, ranks?);
                self.at_most(files, limits::FILES_ON_GRID, "files on this grid", span)?;
                self.at_most(files.saturating_mul(ranks), limits::PLACES, "places", span)?;
                let square =
                    |index: usize| format!("{}{}", char::from(b'a' + (index % files) as u8), index / files + 1);
                let place = |index| Place { name: square(index), square: Some(square(index)), number: None };
                (Shape::Grid { files, ranks, hex: *hex }, (0..files * ranks).map(place).collect())
            }
            ast::Shape::Track(written) => {
                let mut numbers = self.fixed_numbers(written, "the places of a track")?;
                numbers.sort_unstable();
                numbers.dedup();
                self.at_most(numbers.len(), limits::PLACES, "places", written.span)?;
                if numbers.len() < 2 || numbers[0] < 0 {
                    let message = "a track needs two or more places, numbered from 0 up";
                    return self.refuse(
                        Code::WrongType,
                        written.span,
                        message,
                        "these cannot be its places",
                        "write it like `track 1..40`",
                    );
                }
                let place = |number: i32| Place { name: number.to_string(), square: None, number: Some(number) };
                (Shape::Track, numbers.into_iter().map(place).collect())
            }
        };
        let board = &mut self.rules.board;
        (board.shape, board.on_board) = (shape, (0..places.len()).map(PlaceId::new).collect());
        board.places = places;
        board.holding = match (written.shared, written.stacked) {
            (None, None) => Holding::Single,
            (Some(_), None) => Holding::Shared,
            (None, Some(_)) => Holding::Stacked,
            (Some(_), Some(span)) => {
                return self.refuse(
                    Code::Misplaced,
                    span,
                    "a board cannot be both `shared` and `stacked`",
                    "the second",
                    "keep one of the two",
                );
            }
        };
        Ok(())
    }

    fn side_length(&mut self, length: &ast::Expr) -> Checked<usize> {
        if matches!(length.kind, ast::ExprKind::Binary(ast::Operator::Except, ..)) {
            let help = "`where` leaves squares out, as in `grid 8 by 3 where not [e1, f1]`";
            return self.refuse(Code::WrongType, length.span, "a size cannot leave places out", "not a number", help);
        }
        match self.fixed_number(length, Scope::start(), "the size of the board")? {
            ..=0 => self.refuse(
                Code::OffBoard,
                length.span,
                "this board has no places",
                "less than 1",
                "write a size like `8 by 8`",
            ),
            length => Ok(length as usize),
        }
    }

    /// Keeps only the places after `where`.
    fn cut(&mut self, only: &ast::Expr) -> Checked {
        let Some(kept) = fold::fixed(&self.places(only, Scope::start())?) else {
            return self.not_fixed(only.span, "which places the board has");
        };
        self.rules.board.on_board = self.rules.board.on_board & kept;
        if self.rules.board.on_board.is_empty() {
            return self.refuse(
                Code::OffBoard,
                only.span,
                "this board has no places",
                "this keeps none",
                "name the places to keep",
            );
        }
        Ok(())
    }

    /// Numbers the squares of a grid from a corner along the ranks, and makes the tables.
    fn survey(&mut self, is_numbered: bool, (from_right, from_top): (bool, bool), is_final: bool) -> Tables {
        let board = &mut self.rules.board;
        let (files, ranks) = if let Shape::Grid { files, ranks, .. } = board.shape { (files, ranks) } else { (0, 0) };
        let mut count = 0;
        let along = |length: usize, back: bool| (0..length).map(move |at| if back { length - 1 - at } else { at });
        for index in along(ranks, from_top).flat_map(|rank| along(files, from_right).map(move |at| rank * files + at)) {
            let is_there = board.on_board.contains(PlaceId::new(index));
            count += i32::from(is_there);
            board.places[index].number = is_there.then_some(count);
            if is_there && is_numbered && is_final {
                board.places[index].name = count.to_string();
            }
        }
        for (index, place) in board.places.iter_mut().enumerate() {
            place.number = place.number.filter(|_| board.on_board.contains(PlaceId::new(index)));
        }
        let view = |player: &Player| {
            let seen = |index: usize| {
                let at = board.coordinates(PlaceId::new(index));
                at.map_or((0, 0), |at| file_and_rank(player, at, (files, ranks)))
            };
            let (files, ranks): (Vec<i32>, Vec<i32>) = (0..board.places.len()).map(seen).unzip();
            View { files: files.into(), ranks: ranks.into() }
        };
        Tables {
            numbers: board.places.iter().map(|place| place.number.unwrap_or(0)).collect(),
            indices: (1..=board.places.len() as i32).collect(),
            views: self.rules.players.iter().map(view).collect(),
            has_numbers: is_numbered || board.shape == Shape::Track,
            is_final,
        }
    }

    /// For anything that needs a board.
    pub(super) fn tables(&mut self, span: Span) -> Checked<&Tables> {
        if self.tables.is_none() {
            let help = "options, players, dice and the size of the board cannot depend on places or pieces";
            return self.refuse(
                Code::NotFixed,
                span,
                "the board is not known yet at this point",
                "this needs the board",
                help,
            );
        }
        if self.rules.board.places.is_empty() && matches!(self.tables, Some(Ok(_))) {
            self.tables = Some(Err(Reported));
            return self
                .lacks("this game has places or pieces, but no board", "add a line like `board \"…\": grid 8 by 8`");
        }
        self.tables.as_ref().and_then(|tables| tables.as_ref().ok()).ok_or(Reported)
    }

    pub(super) fn is_board_final(&self) -> bool {
        !matches!(&self.tables, Some(Ok(tables)) if !tables.is_final)
    }

    /// The files and ranks, for anything that needs a grid.
    pub(super) fn grid(&mut self, span: Span, message: &str, help: &str) -> Checked<(usize, usize)> {
        self.tables(span)?;
        match self.rules.board.shape {
            Shape::Grid { files, ranks, .. } => Ok((files, ranks)),
            _ => self.refuse(Code::OffBoard, span, message, "the board is no grid", help),
        }
    }

    pub(super) fn square(&mut self, file: usize, rank: usize, name: &Name) -> Checked<PlaceId> {
        let message = format!("this board has no square `{}`", name.text);
        let (files, ranks) = self.grid(name.span, &message, "the places of a track are numbers")?;
        let board = &self.rules.board;
        if file >= files || !(1..=ranks).contains(&rank) {
            let help = format!(
                "its squares run from `a1` to `{}`",
                board.places[files * ranks - 1].square.as_deref().unwrap_or_default()
            );
            return self.refuse(Code::OffBoard, name.span, &message, "not on the board", &help);
        }
        let place = PlaceId::new((rank - 1) * files + file);
        if board.on_board.contains(place) {
            return Ok(place);
        }
        let is_near = |other: &PlaceId| {
            board.coordinates(*other).is_some_and(|(x, y)| x.abs_diff(file) + y.abs_diff(rank - 1) == 1)
        };
        let near: Places = board.on_board.iter().filter(is_near).collect();
        let names =
            crate::wording::listed(near.iter().filter_map(|place| board.places[place.index()].square.as_ref()), "or");
        let help =
            if near.is_empty() { "the board's `where` leaves it out".into() } else { format!("did you mean {names}?") };
        self.refuse(Code::OffBoard, name.span, &message, "left out by the board's `where`", &help)
    }
}
