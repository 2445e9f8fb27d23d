//! The text packets of the slides.

use std::ops::RangeInclusive;

use crate::game::{Body, Scene, Shirt, Side};
use crate::wire::Action;

const DIRECTIONS: RangeInclusive<f64> = -180.0..=180.0;
const FORCES: RangeInclusive<f64> = -30.0..=100.0;
const MAX_MESSAGE: usize = 30;

/// From a client.
#[derive(Debug, PartialEq)]
pub enum Packet {
    /// As a player of a side, or as a viewer.
    Connect(Option<Side>),
    Act(Action),
    /// Ours: the slides have no way to leave.
    Bye,
}

/// There is none if it is malformed, or beyond a limit.
pub fn parse(bytes: &[u8]) -> Option<Packet> {
    let text =
        std::str::from_utf8(bytes).ok()?.trim_matches(|it: char| it.is_whitespace() || it == '\0');
    let inner = text.strip_prefix('(')?.strip_suffix(')')?.trim();
    let within =
        |word: &str, range: RangeInclusive<f64>| word.parse().ok().filter(|it| range.contains(it));
    Some(match Vec::from_iter(inner.split_whitespace())[..] {
        ["c", "p", "l"] => Packet::Connect(Some(Side::Left)),
        ["c", "p", "r"] => Packet::Connect(Some(Side::Right)),
        ["c", "v"] | ["c", "v", _] => Packet::Connect(None),
        ["d", direction, force] => Packet::Act(Action::Drive {
            direction: within(direction, DIRECTIONS)?,
            force: within(force, FORCES)?,
        }),
        ["k", direction, force] => Packet::Act(Action::Kick {
            direction: within(direction, DIRECTIONS)?,
            force: within(force, FORCES)?,
        }),
        ["t", _, ..] => {
            let message = inner[1..].trim_start();
            let is_fit = message.chars().count() <= MAX_MESSAGE
                && !message.contains(|it: char| it.is_control() || "()".contains(it));
            Packet::Act(Action::Talk(is_fit.then_some(message)?.into()))
        }
        ["b"] => Packet::Bye,
        _ => return None,
    })
}

fn who(shirt: Shirt) -> String {
    format!("{} {}", &shirt.side.name()[..1], shirt.number)
}

fn pose(shirt: Shirt, Body { at, direction, .. }: &Body) -> String {
    format!("{} {:.2} {:.2} {direction:.0}", who(shirt), at.x, at.y)
}

/// For a player, or a viewer.
pub fn init(shirt: Option<Shirt>) -> String {
    format!("(i {})", shirt.map_or("v 0".into(), who))
}

pub const FULL: &str = "(i f 0)";

/// A see packet for a player, who must be on the field by now, or else a view packet.
pub fn sight(scene: &Scene, own: Option<Shirt>) -> Option<String> {
    let Scene { step, ball, players, .. } = scene;
    let head = match own {
        None => format!("v {step}"),
        Some(shirt) => {
            let body = players.get(&shirt)?;
            let is_offside = body.at.x * shirt.side.forward() > scene.offside_line(shirt.side);
            format!("s {step} {} {}", pose(shirt, body), u8::from(is_offside))
        }
    };
    let others = players
        .iter()
        .filter(|it| Some(*it.0) != own)
        .map(|(&shirt, body)| format!(" ({})", pose(shirt, body)));
    let controller = scene.controller().map_or("n 0".into(), who);
    Some(format!(
        "({head} {:.2} {:.2} {controller}{})",
        ball.at.x,
        ball.at.y,
        String::from_iter(others)
    ))
}

pub fn referee(Scene { step, period, mode, goals: [left, right], .. }: &Scene) -> String {
    format!("(r {step} {} {} Left {left} Right {right})", *period as u8, mode.number())
}

pub fn hear(step: i32, shirt: Shirt, message: &str) -> String {
    format!("(h {step} {} {message})", who(shirt))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_within_the_limits_are_read_and_no_others() {
        assert_eq!(
            parse(b" ( k -180 100 )\n"),
            Some(Packet::Act(Action::Kick { direction: -180.0, force: 100.0 }))
        );
        assert_eq!(
            parse(b"(t Attack!  Attack!)"),
            Some(Packet::Act(Action::Talk("Attack!  Attack!".into())))
        );
        let long = format!("(t {})", "x".repeat(31));
        for bad in [
            "",
            "(",
            "()",
            "d 0 1",
            "(d 181 1)",
            "(d 0 -31)",
            "(k 0 101)",
            "(k NaN 1)",
            "(d 0)",
            "(c p x)",
            "(t)",
            "(t a) (r 1)",
            &long,
        ] {
            assert_eq!(parse(bad.as_bytes()), None, "{bad}");
        }
    }
}
