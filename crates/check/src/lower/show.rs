//! What `show` adds to the drawing of the board.

use std::collections::HashSet;

use houserules_rules::{Cell, Code, Drawing, Figure, Holding, PlaceId, Places, PlayerId, Set, Span, limits};
use houserules_syntax::ast::{Expr, ExprKind, ItemKind};
use houserules_syntax::fold_name;

use super::scope::{Moment, Scope};
use super::value::{Class, Value};
use super::{Checked, Lowering, Reported};
use crate::book::Target;
use crate::fold;
use crate::wording::did_you_mean;

impl Lowering<'_> {
    pub(super) fn drawings(&mut self) {
        self.each(ItemKind::Show, |this, index, declared| {
            let shown = declared.value().ok_or(Reported)?;
            this.tables(shown.span)?;
            match &shown.kind {
                ExprKind::List(rows) if rows.iter().any(|row| matches!(row.kind, ExprKind::Text(_))) => {
                    this.layout(rows, shown.span)
                }
                ExprKind::Name(name) if name.text == "players" && this.rules.board.holding == Holding::Shared => {
                    this.grid_for_each(shown.span)
                }
                _ => {
                    let (figure, symbol) = (this.figure(shown)?, declared.written.map(|written| written.text.clone()));
                    this.rules.board.drawings.push(Drawing { entry: this.entries[index], symbol, figure });
                    Ok(())
                }
            }
        });
    }

    fn figure(&mut self, shown: &Expr) -> Checked<Figure> {
        let (mut zone, mut links, mut seen) = (Places::NONE, Vec::new(), HashSet::new());
        let mut slots = Vec::new();
        for player in self.players() {
            let scope = Scope::new(player, Moment::Start);
            let value = self.value(shown, scope)?;
            if let Value::Places(Set::Mark(slot)) = value
                && slots.len() == player.index()
            {
                slots.push(slot);
                continue;
            }
            if !value.is_fixed() || !slots.is_empty() {
                return self.not_fixed(shown.span, "what is drawn on the board");
            }
            if value.class() != Class::Way {
                let places = fold::fixed(&self.as_places(value, shown.span, scope)?);
                zone = zone | places.map_or_else(|| self.not_fixed(shown.span, "what is drawn on the board"), Ok)?;
                continue;
            }
            for (way, _) in self.as_ways(value, shown.span, scope)? {
                let steps = way.links(&self.rules.board);
                self.spend(steps.len())?;
                links.extend(steps.into_iter().filter(|&link| seen.insert(link)));
            }
        }
        if !slots.is_empty() {
            return Ok(Figure::Marked(slots));
        }
        Ok(if links.is_empty() { Figure::Zone(zone) } else { Figure::Links(links) })
    }

    /// The grid once for each player's pieces, side by side.
    fn grid_for_each(&mut self, span: Span) -> Checked {
        let help = "draw any other board with a layout, where `p1.base` is one player's share of a place";
        let (files, ranks) = self.grid(span, "only a grid is drawn once for each player", help)?;
        self.at_most((files + 1) * self.rules.players.len(), limits::LAYOUT, "columns in this layout", span)?;
        let board = &self.rules.board;
        let cell = |player: PlayerId, place| {
            let (file, rank) = board.coordinates(place)?;
            Some(Cell {
                column: player.index() * (files + 1) + file,
                row: ranks - 1 - rank,
                place,
                share: Some(player),
            })
        };
        let cells =
            self.players().flat_map(|player| board.on_board.iter().filter_map(move |place| cell(player, place)));
        self.rules.board.layout = cells.collect();
        Ok(())
    }

    /// A later layout takes the place of an earlier one.
    fn layout(&mut self, rows: &[Expr], span: Span) -> Checked {
        self.at_most(rows.len(), limits::LAYOUT, "rows in this layout", span)?;
        let mut cells: Vec<Cell> = Vec::new();
        let mut seen = HashSet::new();
        for (row, written) in rows.iter().enumerate() {
            let ExprKind::Text(text) = &written.kind else {
                return self.refuse(
                    Code::WrongType,
                    written.span,
                    "each row of a layout is a text",
                    "not in quotes",
                    "write it like `\"1 2 3\"`",
                );
            };
            self.at_most(text.split_whitespace().count(), limits::LAYOUT, "columns in this layout", written.span)?;
            for (column, word) in text.split_whitespace().enumerate().filter(|(_, word)| *word != ".") {
                let Some((place, share)) = self.cell(word, written.span)? else { continue };
                if !seen.insert((place, share)) {
                    let message = format!("this layout has `{word}` twice");
                    return self.refuse(
                        Code::Duplicate,
                        written.span,
                        &message,
                        "again in this row",
                        "draw each place once",
                    );
                }
                cells.push(Cell { column, row, place, share });
            }
        }
        let drawn: Places = cells.iter().map(|cell| cell.place).collect();
        if let Some(missing) = (self.rules.board.on_board - drawn).first() {
            let message = format!("this layout leaves out the place `{}`", self.rules.board.name(missing));
            return self.refuse(
                Code::Missing,
                span,
                &message,
                "its pieces could not be seen",
                "give every place of the board a position",
            );
        }
        self.rules.board.layout = cells;
        Ok(())
    }

    /// `None` for the share of a player who is not in this game.
    fn cell(&mut self, word: &str, span: Span) -> Checked<Option<(PlaceId, Option<PlayerId>)>> {
        let (owner, name) = word.split_once('.').map_or((None, word), |(owner, name)| (Some(fold_name(owner)), name));
        let (name, board) = (fold_name(name), &self.rules.board);
        let share = match owner.map(|owner| (self.book.find(&owner, span.file, false), owner)) {
            Some((Some(Target::Player(seat)), _)) if seat >= self.rules.players.len() => return Ok(None),
            Some((Some(Target::Player(seat)), _)) => Some(PlayerId::new(seat)),
            Some((_, owner)) => {
                let help = did_you_mean(&owner, self.rules.players.iter().map(|player| player.name.as_str()));
                let help = help.unwrap_or_else(|| "a share is written like `white.hand` or `p1.base`".into());
                return self.refuse(
                    Code::UnknownName,
                    span,
                    &format!("there is no player `{owner}`"),
                    "in this row",
                    &help,
                );
            }
            None => None,
        };
        match board.find(&name) {
            Some(place) => Ok(Some((place, share))),
            None if !self.book.is_sound() => Err(Reported),
            None => {
                let help = did_you_mean(&name, board.areas.iter().map(|area| board.name(area)));
                let help = help.unwrap_or_else(|| "a row lists places and areas, with `.` for a gap".into());
                self.refuse(Code::OffBoard, span, &format!("this board has no place `{name}`"), "in this row", &help)
            }
        }
    }
}
