//! Legends, and the symbols that tell curves apart without their colours.

use std::f64::consts::TAU;

use plotters::style::text_anchor::{HPos, VPos};
use yew::prelude::*;

use super::{
    pen::{Ink, Pen, Point},
    series::{Mark, Series},
};

/// A regular polygon, with the character that stands for it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Glyph {
    character: &'static str,
    corners: u8,
    /// Where its first corner is, in turns clockwise from the right.
    turn: f64,
}

const GLYPHS: [Glyph; 6] = [
    Glyph { character: "▲", corners: 3, turn: 0.75 },
    Glyph { character: "■", corners: 4, turn: 0.125 },
    Glyph { character: "◆", corners: 4, turn: 0.0 },
    Glyph { character: "▼", corners: 3, turn: 0.25 },
    Glyph { character: "►", corners: 3, turn: 0.0 },
    Glyph { character: "◄", corners: 3, turn: 0.5 },
];

impl Glyph {
    /// A series has one if only its colour would tell it from an earlier one of the legend.
    pub fn of(all: &[Series], index: usize) -> Option<Self> {
        let is_alike = |other: &&Series| !other.label.is_empty() && other.mark == all[index].mark;
        let earlier = all[..index].iter().filter(is_alike).count();
        (earlier > 0 && !all[index].label.is_empty()).then(|| GLYPHS[(earlier - 1) % GLYPHS.len()])
    }

    pub fn draw(self, pen: &mut Pen, (x, y): Point, radius: f64, ink: Ink) {
        let angles = (0..self.corners).map(|corner| TAU * (self.turn + f64::from(corner) / f64::from(self.corners)));
        let corners: Vec<Point> = angles.map(|angle| (x + radius * angle.cos(), y + radius * angle.sin())).collect();
        let colour = pen.colour(ink);
        pen.sheet.polygon(&corners, colour);
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub label: AttrValue,
    pub ink: Ink,
    /// None for a patch of colour.
    pub mark: Option<Mark>,
    pub glyph: Option<Glyph>,
}

pub(super) fn keys(all: &[Series]) -> Vec<Key> {
    let labelled = all.iter().enumerate().filter(|(_, series)| !series.label.is_empty());
    let keys = labelled.map(|(index, Series { label, ink, mark, .. })| Key {
        label: label.clone(),
        ink: *ink,
        mark: Some(*mark),
        glyph: Glyph::of(all, index),
    });
    keys.collect()
}

pub(super) fn html(key: &Key) -> Html {
    let shape = match key.mark {
        None => "patch",
        Some(Mark::Line) => "line",
        Some(Mark::Dashed) => "dashed",
        Some(Mark::Ghost) => "ghost",
        Some(_) if key.glyph.is_some() => "glyph",
        Some(Mark::Dots | Mark::Marker) => "dot",
        Some(Mark::Rings) => "ring",
    };
    let (colour, glyph) = (format!("color: var({})", key.ink.variable()), key.glyph.map(|glyph| glyph.character));
    html! { <span class="key"><i class={shape} style={colour} data-glyph={glyph} aria-hidden="true" />{&key.label}</span> }
}

/// Draws the keys in rows from `top`, and says where they end.
pub(super) fn draw(pen: &mut Pen, keys: &[Key], top: f64) -> f64 {
    let (em, mut left, mut bottom) = (pen.em, f64::INFINITY, top);
    for key in keys {
        let width = 3.0 * em + pen.text_width(&key.label);
        if left + width > pen.width {
            (left, bottom) = (0.0, bottom + 1.5 * em);
        }
        let (colour, y) = (pen.colour(key.ink), bottom - 0.75 * em);
        let (ends, middle) = ([(left, y), (left + 1.7 * em, y)], (left + 0.85 * em, y));
        match key.mark {
            None => pen.sheet.line(&ends, colour, 0.8 * em, false),
            Some(Mark::Ghost) => pen.hairline(&ends, key.ink, 0.4),
            Some(mark @ (Mark::Line | Mark::Dashed)) => pen.sheet.line(&ends, colour, 2.0, mark == Mark::Dashed),
            Some(_) if key.glyph.is_some() => {}
            Some(mark) => pen.dot(middle, 0.25 * em, key.ink, mark != Mark::Rings),
        }
        key.glyph.iter().for_each(|glyph| glyph.draw(pen, middle, 0.4 * em, key.ink));
        pen.text(&key.label, (left + 2.1 * em, y), (HPos::Left, VPos::Center), Ink::Muted);
        left += width;
    }
    bottom
}
