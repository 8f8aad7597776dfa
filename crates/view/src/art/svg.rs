//! The elements that pictures are made of. They carry no `style` and no `id`, so a page under a strict content security
//! policy can hold any number of them.

use serde::Serialize;

use crate::printable;

pub(crate) type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub(crate) fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn round((x, y): Point, width: f64, height: f64) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub(crate) fn middle(self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub(crate) fn right(self) -> f64 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self::round(self.middle(), self.width + 2.0 * by, self.height + 2.0 * by)
    }

    pub(crate) fn joined(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// As path data, with corners of this radius.
    pub(crate) fn outline(self, radius: f64) -> String {
        let Self { x, y, width, height } = self;
        let r = radius.min(width / 2.0).min(height / 2.0).floor();
        let (across, down) = (width - 2.0 * r, height - 2.0 * r);
        if r <= 0.0 {
            return format!("M{x:.0} {y:.0}h{across:.0}v{down:.0}h-{across:.0}z");
        }
        let arc = format!("a{r} {r} 0 0 1");
        format!(
            "M{:.0} {y:.0}h{across:.0}{arc} {r} {r}v{down:.0}{arc}-{r} {r}h-{across:.0}{arc}-{r}-{r}v-{down:.0}{arc} {r}-{r}z",
            x + r
        )
    }
}

/// For the inside of an element or of a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(crate) fn fill(colour: &str) -> String {
    format!(r#"fill="{colour}""#)
}

pub(crate) fn tint(colour: &str, opacity: f64) -> String {
    format!(r#"fill="{colour}" fill-opacity="{opacity}""#)
}

pub(crate) fn edged(colour: &str, edge: &str, width: f64) -> String {
    format!(r#"fill="{colour}" stroke="{edge}" stroke-width="{width}" stroke-linejoin="round" stroke-linecap="round""#)
}

pub(crate) fn stroke(colour: &str, width: f64) -> String {
    edged("none", colour, width)
}

pub(crate) fn path(data: &str, paint: &str) -> String {
    if data.is_empty() { String::new() } else { format!(r#"<path d="{data}" {paint}/>"#) }
}

pub(crate) fn rect(area: Rect, radius: f64, paint: &str) -> String {
    path(&area.outline(radius), paint)
}

pub(crate) fn circle((x, y): Point, radius: f64, paint: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {paint}/>"#)
}

/// As path data.
pub(crate) fn segment((x1, y1): Point, (x2, y2): Point) -> String {
    format!("M{x1:.0} {y1:.0}L{x2:.0} {y2:.0}")
}

/// As path data.
pub(crate) fn polygon(corners: impl IntoIterator<Item = Point>) -> String {
    let corners: Vec<String> = corners.into_iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
    format!("M{}z", corners.join("L"))
}

/// Centred on a point.
pub(crate) fn text((x, y): Point, size: f64, colour: &str, words: &str) -> String {
    if words.is_empty() {
        return String::new();
    }
    format!(
        r#"<text x="{x:.0}" y="{:.0}" font-size="{size:.0}" font-weight="600" text-anchor="middle" fill="{colour}">{}</text>"#,
        y + size * 0.35,
        escape(words)
    )
}

/// About how wide some words are, in units of their size.
pub(crate) fn breadth(words: &str) -> f64 {
    0.64 * unicode_width::UnicodeWidthStr::width(words) as f64
}

/// Made smaller, if it would be wider than the room.
pub(crate) fn fitted(at: Point, size: f64, room: f64, colour: &str, words: &str) -> String {
    text(at, size.min(room / breadth(words).max(0.1)), colour, words)
}

pub(crate) fn placed((x, y): Point, scale: f64, parts: &str) -> String {
    format!(r#"<g transform="translate({x:.1} {y:.1}) scale({scale:.2})">{parts}</g>"#)
}

/// The point so far along the way from one to another.
pub(crate) fn toward(from: Point, to: Point, distance: f64) -> Point {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let share = distance / across.hypot(down).max(1.0);
    (from.0 + across * share, from.1 + down * share)
}

/// The point at a distance in a direction, clockwise from the right.
pub(crate) fn around((x, y): Point, degrees: f64, distance: f64) -> Point {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    (x + distance * cosine, y + distance * sine)
}

pub(crate) fn bearing(from: Point, to: Point) -> f64 {
    (to.1 - from.1).atan2(to.0 - from.0).to_degrees()
}

pub(crate) fn distance(from: Point, to: Point) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

/// It bows to the left of its way by so much.
pub(crate) fn arrow(from: Point, to: Point, bow: f64, colour: &str) -> String {
    let bend = around((from.0.midpoint(to.0), from.1.midpoint(to.1)), bearing(from, to) - 90.0, bow);
    let (neck, back) = (toward(to, bend, 20.0), bearing(to, bend));
    let shaft = format!("M{:.0} {:.0}Q{:.0} {:.0} {:.0} {:.0}", from.0, from.1, bend.0, bend.1, neck.0, neck.1);
    let head = polygon([to, around(to, back - 28.0, 32.0), around(to, back + 28.0, 32.0)]);
    format!(r#"<g class="arrow">{}{}</g>"#, path(&shaft, &stroke(colour, 9.0)), path(&head, &fill(colour)))
}

/// A number on a dark pill.
pub(crate) fn badge(at: Point, words: &str) -> String {
    let pill = Rect::round(at, (30.0 * breadth(words) + 14.0).max(40.0), 40.0);
    rect(pill, 20.0, &edged("#26211c", "#fff", 2.5)) + &text(at, 30.0, "#fff", words)
}

/// A whole picture, which shows this part of the plane.
pub(crate) fn document(frame: Rect, attributes: &str, parts: &str) -> String {
    let Rect { x, y, width, height } = frame;
    format!(
        r#"<svg {attributes} viewBox="{x:.0} {y:.0} {width:.0} {height:.0}" font-family="system-ui, sans-serif">{parts}</svg>"#
    )
}
