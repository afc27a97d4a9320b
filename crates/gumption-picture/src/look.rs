//! The families of nodes, and the sign, shape and colours of each.

use anstyle::{AnsiColor, Style};
use gumption::Kind;

/// The outline of a card.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// For most nodes.
    Box,
    /// For what asks a question.
    Pill,
    /// For a decorator.
    Hexagon,
}

/// How one family of nodes is drawn.
#[derive(PartialEq)]
pub struct Look {
    /// The family.
    pub name: &'static str,
    /// Tells the families apart where there is no colour.
    pub sign: char,
    /// Its outline.
    pub shape: Shape,
    /// Dark enough to carry white text, and to be read on the tint.
    pub ink: &'static str,
    /// A pale shade of the ink.
    pub tint: &'static str,
    /// Its colour as text.
    pub terminal: Style,
}

const fn look(name: &'static str, sign: char, shape: Shape, colours: [&'static str; 2], terminal: AnsiColor) -> Look {
    Look { name, sign, shape, ink: colours[0], tint: colours[1], terminal: terminal.on_default() }
}

pub(crate) const TREE: Look =
    Look { terminal: Style::new(), ..look("tree", '■', Shape::Box, ["#1e293b", "#ffffff"], AnsiColor::White) };
const SEQUENCE: Look = look("sequence", '→', Shape::Box, ["#1d4ed8", "#dbeafe"], AnsiColor::Blue);
const CHOICE: Look = look("choice", '?', Shape::Box, ["#7e22ce", "#f3e8ff"], AnsiColor::Magenta);
const PARALLEL: Look = look("parallel", '⇉', Shape::Box, ["#be185d", "#fce7f3"], AnsiColor::Red);
const DECORATOR: Look = Look {
    terminal: Style::new(),
    ..look("decorator", '◇', Shape::Hexagon, ["#475569", "#f1f5f9"], AnsiColor::White)
};
const CONDITION: Look = look("condition", '○', Shape::Pill, ["#92400e", "#fef3c7"], AnsiColor::Yellow);
const ACTION: Look = look("action", '▸', Shape::Box, ["#166534", "#dcfce7"], AnsiColor::Green);
const INSTANT: Look = look("instant", '!', Shape::Box, ["#3f6212", "#f7fee7"], AnsiColor::BrightGreen);
const CALL: Look = look("call", '»', Shape::Box, ["#155e75", "#cffafe"], AnsiColor::Cyan);
const PLAN: Look = look("plan", '◈', Shape::Box, ["#3730a3", "#e0e7ff"], AnsiColor::BrightBlue);
const EFFECT: Look = Look { name: "effect", sign: '=', shape: Shape::Hexagon, ..INSTANT };
pub(crate) const STATE: Look = look("state", '◎', Shape::Box, ["#9a3412", "#ffedd5"], AnsiColor::BrightRed);

impl Look {
    /// The family of this kind of node.
    pub fn of(kind: Kind) -> &'static Self {
        match kind {
            Kind::Sequence | Kind::Finally => &SEQUENCE,
            Kind::Selector | Kind::If | Kind::Random | Kind::Utility | Kind::Switch | Kind::Ensure => &CHOICE,
            Kind::Parallel | Kind::Race | Kind::Pause => &PARALLEL,
            Kind::Condition | Kind::Check | Kind::On | Kind::Receive | Kind::Consider => &CONDITION,
            Kind::Action | Kind::Wait | Kind::Await | Kind::Running => &ACTION,
            Kind::Instant | Kind::Set | Kind::Send | Kind::Refresh | Kind::Success | Kind::Failure => &INSTANT,
            Kind::States | Kind::State | Kind::To => &STATE,
            Kind::Plan | Kind::Achieve => &PLAN,
            Kind::Effect => &EFFECT,
            Kind::Run => &CALL,
            _ => &DECORATOR,
        }
    }
}
