//! Diagrams of a board, its pieces and their moves.

use houserules_engine::{Move, Position};
use houserules_rules::{PlaceId, PlayerId, Rules};

use super::situations::Situation;
use crate::art::colours::{ALARM, GO};
use crate::art::svg::{Point, Rect, arrow, circle, document, edged, escape, placed, stroke, toward};
use crate::art::{CELL, Painter};
use crate::layout::Look;
use crate::{Accent, Layout, Scene, Style, grid_of};

/// From the units of a picture to pixels.
const SCALE: f64 = 0.44;

pub(super) struct Diagrams<'a> {
    rules: &'a Rules,
    layout: Layout,
}

impl<'a> Diagrams<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, layout: Layout::of(rules) }
    }

    /// The empty board, which every diagram of the page refers to.
    pub fn shared_parts(&self) -> String {
        let position = Position::empty(self.rules);
        let scene = Scene::new(self.rules, &self.layout, &position, Style::RICH);
        let board = Painter::new(&scene).ground();
        format!(
            "<svg class=\"shared\" width=\"0\" height=\"0\" aria-hidden=\"true\"><defs><g id=\"empty-board\">{board}</g></defs></svg>\n"
        )
    }

    pub fn draw(&self, situation: &Situation, description: &str) -> String {
        let mut scene = Scene::new(self.rules, &self.layout, &situation.position, Style::RICH);
        scene.dice.clone_from(&situation.dice);
        if !self.rules.cards.is_empty() {
            let cards = situation.moves.iter().filter_map(Move::to).filter(|&to| self.rules.board.cards.contains(to));
            (scene.accents, scene.viewer) = (cards.map(|card| (card, Accent::Target)).collect(), scene.decider);
        }
        scene.grid = situation.moves.first().map(|made| grid_of(self.rules, scene.decider, made.rule));
        scene.grid.take_if(|_| self.layout.grids.is_empty());
        let owner = scene.grid.unwrap_or(scene.decider);
        let painter = Painter::new(&scene);
        let (artwork, ends) = (painter.artwork(), Ends { painter: &painter, situation, owner, look: self.layout.look });
        let mut parts = format!("<use href=\"#empty-board\"/>{}{}", ends.arrows(), artwork.contents());
        parts.extend(situation.moves.iter().map(|made| ends.mark(made)));
        let mut frame = artwork.frame;
        for (index, die) in artwork.dice.iter().enumerate() {
            let at = (artwork.frame.x + CELL * (index as f64 + 0.5), artwork.frame.bottom() + CELL * 0.6);
            parts += &placed(at, 0.9, die);
            frame = frame.joined(Rect::round(at, CELL, CELL));
        }
        let (width, height) = (frame.width * SCALE, frame.height * SCALE);
        let attributes =
            format!(r#"role="img" aria-label="{}" width="{width:.0}" height="{height:.0}""#, escape(description));
        document(frame, &attributes, &parts)
    }

    /// Whether diagrams side by side would be too small to read.
    pub fn is_wide(&self) -> bool {
        self.layout.columns > 12
    }
}

/// Where the moves of a situation begin and end.
struct Ends<'a> {
    painter: &'a Painter<'a>,
    situation: &'a Situation,
    /// Of the share of a place that is meant.
    owner: PlayerId,
    look: Look,
}

impl Ends<'_> {
    fn end(&self, place: PlaceId, arrives: bool) -> Option<Point> {
        self.painter.end(place, self.owner, arrives)
    }

    /// They lie under the pieces, and stop short of one at their end, so that no symbol is crossed out.
    fn arrows(&self) -> String {
        let Situation { moves, escorts, position, .. } = self.situation;
        let ends = |from, to| self.end(from, false).zip(self.end(to, true));
        let straight = |made: &Move| {
            let is_held = self.look != Look::Piles && position.top(made.to()?).is_some();
            let ((from, to), gap) = (ends(made.from, made.to)?, CELL * if is_held { 0.5 } else { 0.2 });
            Some(arrow(toward(from, to, CELL * 0.27), toward(to, from, gap), 0.0, colour_of(made)))
        };
        // It bows upward, to keep clear of a straight arrow along the same line.
        let bent = |(from, to): (Point, Point)| arrow(from, to, (1.4 * CELL).copysign(to.0 - from.0), GO);
        // Dots alone show where a piece with many moves can go.
        let arrows = moves.iter().filter(|_| moves.len() <= 4).filter_map(straight);
        arrows.chain(escorts.iter().filter_map(|&(from, to)| ends(from, to)).map(bent)).collect()
    }

    /// A ring round what a move captures, and a dot where it ends.
    fn mark(&self, made: &Move) -> String {
        let Some(to) = self.end(made.to, true) else { return String::new() };
        let taken = self.end(made.victim, false).map(|victim| circle(victim, CELL * 0.45, &stroke(ALARM, 9.0)));
        let paint = format!(r#"class="end" {}"#, edged(colour_of(made), "#fff", 3.0));
        let dot = (made.to != made.victim).then(|| circle(to, CELL * 0.16, &paint));
        [taken, dot].into_iter().flatten().collect()
    }
}

fn colour_of(made: &Move) -> &'static str {
    if made.victim().is_some() { ALARM } else { GO }
}
