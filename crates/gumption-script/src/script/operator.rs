//! The operators and functions, and how they are spelt.

use super::operator::Operator::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Not,
    Negate,
    Complement,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Join,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Abs,
    Floor,
    Round,
    Sqrt,
    Min,
    Max,
    Clamp,
    Vec,
    Entity,
    X,
    Y,
    Z,
    Length,
    Distance,
    ToBool,
    ToNumber,
    ToText,
    First,
    Rest,
    Matches,
    MatchesAsText,
    Like,
}

/// Each with its spelling, and how tightly it binds.
#[rustfmt::skip]
pub(super) const INFIX: [(Operator, &str, u8); 15] = [
    (Equal, "==", 4), (Unequal, "!=", 4), (Less, "<", 4), (AtMost, "<=", 4), (Greater, ">", 4), (AtLeast, ">=", 4),
    (BitOr, "|", 5), (BitXor, "^", 5), (BitAnd, "&", 6),
    (Add, "+", 7), (Subtract, "-", 7), (Join, "..", 7),
    (Multiply, "*", 8), (Divide, "/", 8), (Remainder, "%", 8),
];

pub(super) const PREFIX: [(Operator, &str); 4] = [(Not, "not"), (Not, "!"), (Negate, "-"), (Complement, "~")];

#[rustfmt::skip]
pub(super) const FUNCTIONS: [(Operator, &str); 22] = [
    (Abs, "abs"), (Floor, "floor"), (Round, "round"), (Sqrt, "sqrt"), (Min, "min"), (Max, "max"), (Clamp, "clamp"),
    (Vec, "vec"), (Entity, "entity"), (X, "x"), (Y, "y"), (Z, "z"), (Length, "length"), (Distance, "distance"),
    (ToBool, "bool"), (ToNumber, "number"), (ToText, "text"),
    (First, "compat_first"), (Rest, "compat_rest"),
    (Matches, "compat_match"), (MatchesAsText, "compat_match_text"), (Like, "compat_like"),
];

impl Operator {
    /// The functions that people write. The `compat_` ones are for importers.
    pub fn functions() -> impl Iterator<Item = Self> {
        FUNCTIONS.into_iter().filter(|(_, name)| !name.starts_with("compat_")).map(|(function, _)| function)
    }

    pub fn spelling(self) -> &'static str {
        let mut all =
            INFIX.into_iter().map(|(operator, spelling, _)| (operator, spelling)).chain(PREFIX).chain(FUNCTIONS);
        all.find(|&(operator, _)| operator == self).map_or("", |(_, spelling)| spelling)
    }

    pub(super) fn is_ordering(self) -> bool {
        matches!(self, Less | AtMost | Greater | AtLeast)
    }

    pub(super) fn is_comparison(self) -> bool {
        self.is_ordering() || matches!(self, Equal | Unequal)
    }

    #[inline]
    pub fn arity(self) -> usize {
        match self {
            Not | Negate | Complement | Abs | Floor | Round | Sqrt | Entity | X | Y | Z | Length | ToBool
            | ToNumber | ToText | First | Rest => 1,
            Clamp | Vec => 3,
            _ => 2,
        }
    }
}
