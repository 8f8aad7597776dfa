//! What the `show` declarations put on a board: zones, lines and links.

use houserules_rules::{Drawing, Figure, PlaceId, Places};

use super::colours::{self, GOLD, INK, WATER};
use super::svg::{
    Point, Rect, around, arrow, bearing, circle, distance, edged, fill, fitted, path, placed, polygon, rect, segment,
    stroke, tint, toward,
};
use super::{CELL, Painter};
use crate::layout::Look;
use crate::symbols;

pub fn flag() -> String {
    path("M-18 34v-66", &stroke(INK, 6.0)) + &path("M-18-32h46l-12 16 12 16h-46z", &edged(colours::ALARM, INK, 3.0))
}

/// The sign of a zone, round the origin. Two that are common are drawn as shapes.
pub fn sign(drawing: &Drawing, colour: &str) -> String {
    let star = |at: i32| around((0.0, 0.0), f64::from(36 * at - 90), if at % 2 == 0 { 30.0 } else { 13.0 });
    match symbols::of_drawing(drawing, true).as_deref() {
        Some("*") => path(&polygon((0..10).map(star)), &fill(colour)),
        Some("+") => path("M-16 0h32M0-16v32", &stroke(colour, 7.0)),
        symbol => fitted((0.0, 0.0), 56.0, 70.0, colour, symbol.unwrap_or_default()),
    }
}

impl Painter<'_> {
    pub(super) fn shows(&self) -> String {
        let (mut zones, mut lines, mut links) = (String::new(), String::new(), String::new());
        for (index, drawing) in self.rules.board.drawings.iter().enumerate() {
            let colour = colours::of_drawing(index);
            match &drawing.figure {
                Figure::Zone(places) => {
                    zones += &self.rim(drawing, *places, colour).unwrap_or_else(|| self.zone(drawing, *places, colour));
                }
                Figure::Marked(_) => {}
                Figure::Links(steps) => {
                    let ends = steps.iter().filter_map(|&(from, to)| self.middle_of(from).zip(self.middle_of(to)));
                    let is_stroked = self.layout.strokes.iter().any(|stroke| stroke.drawing == index);
                    match symbols::of_drawing(drawing, false) {
                        // A route that runs both ways gives each line twice.
                        None if is_stroked || self.layout.look != Look::Track => {
                            let once = |&(from, to): &(PlaceId, PlaceId)| from < to || !steps.contains(&(to, from));
                            let ends = steps.iter().filter(|step| once(step));
                            let ends = ends.filter_map(|&(from, to)| self.middle_of(from).zip(self.middle_of(to)));
                            lines.extend(ends.map(|(from, to)| segment(from, to)));
                        }
                        Some(_) if is_stroked => links.extend(ends.map(|(from, to)| band(from, to))),
                        symbol => {
                            let starts = steps.iter().map(|step| step.0).collect();
                            zones += &self.tinted(starts, colour, 0.22);
                            links.extend(ends.map(|(from, to)| link(from, to, symbol.as_deref(), colour)));
                        }
                    }
                }
            }
        }
        let finish = self.cells().filter(|(cell, _)| self.scene.finish.contains(cell.place) && cell.share.is_none());
        for (cell, area) in finish.filter(|_| self.layout.look != Look::Piles) {
            let (x, y) = area.middle();
            zones += &(path(&self.outline(cell, area), &tint(GOLD, 0.8)) + &placed((x, y + 12.0), 0.75, &flag()));
        }
        let dots = if self.layout.look == Look::Points { self.dots() } else { String::new() };
        [zones, path(&lines, &stroke(INK, 4.0)), links, dots].concat()
    }

    fn tinted(&self, places: Places, colour: &str, opacity: f64) -> String {
        let cells = self.cells().filter(|(cell, _)| places.contains(cell.place));
        path(&cells.map(|(cell, area)| self.outline(cell, area)).collect::<String>(), &tint(colour, opacity))
    }

    fn zone(&self, drawing: &Drawing, places: Places, colour: &str) -> String {
        let drop = if self.layout.look == Look::Track { 12.0 } else { 0.0 };
        let signs = places.iter().filter_map(|place| self.middle_of(place));
        let signs: String = signs.map(|(x, y)| placed((x, y + drop), 0.8, &sign(drawing, colour))).collect();
        format!(r#"{}<g opacity=".75">{signs}</g>"#, self.tinted(places, colour, 0.28))
    }

    /// A zone of hexagons that all lie at the edge is a border, in the colour of any player that it is named after.
    pub(super) fn rim_colour(&self, drawing: &Drawing, places: Places) -> Option<Option<&'static str>> {
        let is_outer = |at: Point| SIDES.iter().any(|&side| !self.has_cell(around(at, side, CELL)));
        let mut zone = places.iter().filter_map(|place| self.middle_of(place));
        (self.layout.look == Look::Hexagons && zone.all(is_outer)).then_some(())?;
        let name = &self.rules.entry(drawing.entry).name;
        let mut players = self.rules.player_ids();
        let owner = players.find(|player| name.split('_').any(|word| word == self.rules.players[player.index()].name));
        Some(owner.map(|owner| colours::of_player(self.rules, owner).body))
    }

    fn has_cell(&self, at: Point) -> bool {
        self.plan.cells.iter().any(|area| distance(area.middle(), at) < 2.0)
    }

    fn rim(&self, drawing: &Drawing, places: Places, colour: &str) -> Option<String> {
        let colour = self.rim_colour(drawing, places)?.unwrap_or(colour);
        let zone: Vec<Point> = places.iter().filter_map(|place| self.middle_of(place)).collect();
        let is_open = |at, side| !self.has_cell(around(at, side, CELL));
        let mut border = String::new();
        for (at, side) in zone.iter().flat_map(|&at| SIDES.map(|side| (at, side))) {
            // A corner belongs to two edges, and each gets the sides that it has further along too.
            let neighbours = SIDES.iter().map(|&way| around(at, way, CELL));
            let mut neighbours = neighbours.filter(|&next| zone.iter().any(|&other| distance(other, next) < 2.0));
            if is_open(at, side) && neighbours.any(|next| is_open(next, side)) {
                let [from, to] = [side - 30.0, side + 30.0].map(|corner| around(at, corner, CELL * 0.577));
                border += &segment(from, to);
            }
        }
        (!border.is_empty())
            .then(|| path(&border, &stroke(colours::WOOD, 24.0)) + &path(&border, &stroke(colour, 18.0)))
    }
}

const SIDES: [f64; 6] = [0.0, 60.0, 120.0, 180.0, 240.0, 300.0];

/// Between points, a link with a symbol is as broad as a cell, so that those side by side join into a band.
fn band(from: Point, to: Point) -> String {
    let (middle, length) = ((from.0.midpoint(to.0), from.1.midpoint(to.1)), distance(from, to) - 4.0);
    let water = rect(Rect::round((0.0, 0.0), length, CELL + 1.0), 0.0, &fill(WATER));
    let (x, y, degrees) = (middle.0, middle.1, bearing(from, to));
    format!(r#"<g class="band" transform="translate({x:.0} {y:.0}) rotate({degrees:.0})">{water}</g>"#)
        + &placed(middle, 1.0, &path("M-24 0q12-12 24 0t24 0", &stroke("#5b93b3", 4.0)))
}

/// The letters `H` and `S` look like a ladder and a snake, and are drawn so. Any other link is an arrow.
fn link(from: Point, to: Point, symbol: Option<&str>, colour: &str) -> String {
    let (from, to) = ((from.0, from.1 + 10.0), (to.0, to.1 + 10.0));
    let (length, degrees) = (distance(from, to), bearing(from, to));
    let along = match symbol {
        Some("H") => {
            let rungs = (0..(length / 34.0) as u32).map(|rung| format!("M{} -15v30", 16 + 34 * rung));
            let data = format!("M0-15h{length:.0}M0 15h{length:.0}{}", rungs.collect::<String>());
            path(&data, &stroke(INK, 10.0)) + &path(&data, &stroke("#d9a154", 5.0))
        }
        Some("S") => {
            let bends = (length / 90.0).ceil().max(2.0);
            let step = length / bends;
            let body =
                format!("M0 0q{:.0}-42 {step:.0} 0{}", step / 2.0, format!("t{step:.0} 0").repeat(bends as usize - 1));
            let spots = format!(r#"{} stroke-dasharray="1 22""#, stroke(GOLD, 6.0));
            let eyes = [(-8.0, -5.0), (2.0, 8.0)].map(|at| circle(at, 3.5, &fill("#fff"))).concat();
            [path(&body, &stroke(INK, 19.0)), path(&body, &stroke(colour, 14.0)), path(&body, &spots)].concat()
                + &circle((0.0, 0.0), 17.0, &edged(colour, INK, 3.0))
                + &eyes
        }
        _ => {
            let arrow = arrow(toward(from, to, 14.0), toward(to, from, 14.0), (length * 0.18).min(70.0), colour);
            return format!(r#"<g opacity=".8">{arrow}</g>"#);
        }
    };
    format!(r#"<g opacity=".88" transform="translate({:.0} {:.0}) rotate({degrees:.1})">{along}</g>"#, from.0, from.1)
}
