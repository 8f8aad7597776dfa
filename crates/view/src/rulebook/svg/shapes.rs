//! The elements that diagrams are made of.

use super::{CELL, LIGHT};
use crate::rulebook::html::escape;

pub(super) type Point = (f64, f64);

pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn circle((x, y): Point, radius: f64, paint: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {paint}/>"#)
}

pub(super) fn text((x, y): Point, size: f64, fill: &str, words: &str) -> String {
    if words.is_empty() {
        return String::new();
    }
    format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{fill}">{}</text>"#, escape(words))
}

/// Text with a rim, which keeps it clear of any line that passes under it.
pub(super) fn label(at: Point, size: f64, fill: &str, words: &str) -> String {
    let rim = format!(r#"<text stroke="{LIGHT}" stroke-width="2.5" stroke-linejoin="round" paint-order="stroke" "#);
    text(at, size, fill, words).replacen("<text ", &rim, 1)
}

pub(super) fn line((x1, y1): Point, (x2, y2): Point, colour: &str, width: f64) -> String {
    format!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}" stroke-width="{width}"/>"#)
}

/// The point so far along the way from one to another.
pub(super) fn toward(from: Point, to: Point, distance: f64) -> Point {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let share = distance / across.hypot(down).max(1.0);
    (from.0 + across * share, from.1 + down * share)
}

/// It stops short of its end by the gap.
pub(super) fn arrow(from: Point, to: Point, gap: f64, colour: &str) -> String {
    let ((x1, y1), (x2, y2)) = (toward(from, to, CELL * 0.27), toward(to, from, gap));
    headed(&format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}"), colour)
}

/// It bows upward, to keep clear of a straight arrow along the same line.
pub(super) fn bent_arrow(from: Point, to: Point, colour: &str) -> String {
    let bend = (from.0.midpoint(to.0), from.1.midpoint(to.1) - CELL * 1.2);
    let ((x1, y1), (x2, y2)) = (from, toward(to, bend, CELL * 0.2));
    headed(&format!("M{x1:.1} {y1:.1}Q{:.1} {:.1} {x2:.1} {y2:.1}", bend.0, bend.1), colour)
}

fn headed(path: &str, colour: &str) -> String {
    format!(
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="3" marker-end="url(#to-{})"/>"#,
        &colour[1..]
    )
}
