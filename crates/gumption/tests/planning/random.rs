//! Random problems over three small numbers.

pub(crate) type Keys = [i64; 3];

pub(crate) const DECLARATIONS: &str =
    "  key $k0 int initial=0 global\n  key $k1 int initial=0 global\n  key $k2 int initial=0 global\n";

pub(crate) struct Dice(pub u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (mixed ^ mixed >> 29) % bound
    }
}

pub(crate) enum Node {
    /// A key, a bound, and whether the key must be below it.
    Check(usize, i64, bool),
    /// Adds to a key, modulo 4.
    Effect(usize, i64, Box<Node>),
    Step(u64),
    Sequence(Vec<Node>),
    Selector(Vec<Node>),
    If(Box<[Node; 3]>),
    Invert(Box<Node>),
    ForceSuccess(Box<Node>),
    /// A line that only the engine knows, with its children.
    Other(String, Vec<Node>),
}

impl Node {
    /// `other` may put a node of its own in place of any.
    pub(crate) fn random(dice: &mut Dice, depth: u32, other: fn(&mut Dice, u32) -> Option<Node>) -> Self {
        if let Some(node) = other(dice, depth) {
            return node;
        }
        let child = |dice: &mut Dice| Self::random(dice, depth.saturating_sub(1), other);
        let children = |dice: &mut Dice| (0..2 + dice.below(2)).map(|_| child(dice)).collect();
        match if depth == 0 { dice.below(5) } else { 2 + dice.below(14) } {
            0..=1 => Self::Check(dice.below(3) as usize, 1 + dice.below(3) as i64, dice.below(2) == 0),
            2..=3 => {
                Self::Effect(dice.below(3) as usize, 1 + dice.below(3) as i64, Self::Step(dice.below(1000)).into())
            }
            4 => Self::Step(dice.below(1000)),
            5 => Self::Effect(dice.below(3) as usize, 1, child(dice).into()),
            6..=9 => Self::Sequence(children(dice)),
            10..=12 => Self::Selector(children(dice)),
            13 => Self::If([(); 3].map(|()| child(dice)).into()),
            14 => Self::Invert(child(dice).into()),
            _ => Self::ForceSuccess(child(dice).into()),
        }
    }

    /// `more` goes at the end of its line.
    pub(crate) fn text(&self, depth: usize, more: &str) -> String {
        let (line, children): (String, &[Node]) = match self {
            Self::Check(key, bound, is_below) => {
                (format!("check $k{key} {} {bound}", if *is_below { "<" } else { ">=" }), &[])
            }
            Self::Effect(key, add, child) => {
                (format!("effect $k{key} = ($k{key} + {add}) % 4"), std::slice::from_ref(child))
            }
            Self::Step(number) => (format!("go {number}"), &[]),
            Self::Sequence(children) => ("sequence".into(), children),
            Self::Selector(children) => ("selector".into(), children),
            Self::If(children) => ("if".into(), &**children),
            Self::Invert(child) => ("invert".into(), std::slice::from_ref(child)),
            Self::ForceSuccess(child) => ("force_success".into(), std::slice::from_ref(child)),
            Self::Other(line, children) => (line.clone(), children),
        };
        let children: String = children.iter().map(|child| child.text(depth + 1, "")).collect();
        format!("{}{line}{more}\n{children}", "  ".repeat(depth))
    }
}

pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GUMPTION_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}
