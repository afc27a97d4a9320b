//! The agents, leaves and trees that every engine runs.

use std::{fmt::Write, time::Duration};

pub(crate) const AGENTS: u32 = 10_000;
pub(crate) const FRAMES: u32 = 200;
pub(crate) const NEEDS: u32 = 4;
pub(crate) const DT: Duration = Duration::from_nanos(16_666_667);

/// The game's side of one agent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Body {
    id: u32,
    alarm: u32,
    job: u32,
    left: u32,
    sum: u32,
}

impl Body {
    pub(crate) fn new(id: u32) -> Self {
        Self { id, ..Self::default() }
    }

    /// Called before each tick.
    #[inline(always)]
    pub(crate) fn sense(&mut self, frame: u32) {
        self.alarm =
            self.id.wrapping_add((frame.wrapping_add(self.id) >> 5).wrapping_mul(7919)).wrapping_mul(2_654_435_761)
                >> 26;
    }

    #[inline(always)]
    pub(crate) fn is(&self, k: u32) -> bool {
        self.alarm == k
    }

    pub(crate) fn alarm(&self) -> u32 {
        self.alarm
    }

    /// How urgent job `k` of [`NEEDS`] is, above 0 and up to 1. No two are equal.
    #[inline(always)]
    #[allow(dead_code, reason = "only the workloads in Bevy have needs")]
    pub(crate) fn need(&self, k: u32) -> f32 {
        ((self.alarm * (2 * k + 1) + 17 * k) % 64 * NEEDS + k) as f32 / (64 * NEEDS) as f32
    }

    /// The damage of the hit that a trooper is signalled before this frame, if any.
    #[inline(always)]
    pub(crate) fn hit(&self, frame: u32) -> Option<i32> {
        frame.wrapping_add(self.id.wrapping_mul(7)).is_multiple_of(64).then(|| self.damage())
    }

    #[inline(always)]
    pub(crate) fn damage(&self) -> i32 {
        20 + (self.id % 48) as i32
    }

    pub(crate) fn is_dozy(&self) -> bool {
        !self.id.is_multiple_of(100)
    }

    /// Does one tick of job `k`, and says whether it is done.
    #[inline(always)]
    pub(crate) fn work(&mut self, k: u32) -> bool {
        if self.job != k || self.left == 0 {
            (self.job, self.left) = (k, 8 + self.id.wrapping_add(k) % 8);
        }
        self.left -= 1;
        self.sum = self.sum.wrapping_mul(31).wrapping_add(k);
        self.left == 0
    }
}

pub(crate) fn checksum<'a>(bodies: impl Iterator<Item = &'a Body>) -> u32 {
    bodies.fold(0, |total, body| total.wrapping_add(body.sum))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Workload {
    Errand,
    Soldier,
    Sentry,
    Deep,
    Villager,
    Trooper,
}

/// A tree that each engine translates into its own.
pub(crate) enum Shape {
    Sequence { reactive: bool, children: Vec<Shape> },
    Selector { reactive: bool, children: Vec<Shape> },
    Is(u32),
    Work(u32),
}

impl Workload {
    pub(crate) const ALL: [Self; 6] =
        [Self::Villager, Self::Trooper, Self::Errand, Self::Soldier, Self::Sentry, Self::Deep];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Errand => "errand",
            Self::Soldier => "soldier",
            Self::Sentry => "sentry",
            Self::Deep => "deep",
            Self::Villager => "villager",
            Self::Trooper => "trooper",
        }
    }

    /// What [`AGENTS`] agents must reach after [`FRAMES`] frames.
    pub(crate) fn checksum(self) -> u32 {
        match self {
            Self::Errand => 2_053_590_296,
            Self::Soldier => 1_254_049_687,
            Self::Sentry => 3_309_390_096,
            Self::Deep => 1_333_158_200,
            Self::Villager => 4_066_950_819,
            Self::Trooper => 208_554,
        }
    }

    /// The tree as `.bt` text.
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Errand => include_str!("errand.bt"),
            Self::Soldier => include_str!("soldier.bt"),
            Self::Sentry => include_str!("sentry.bt"),
            Self::Deep => include_str!("deep.bt"),
            Self::Villager => include_str!("villager.bt"),
            Self::Trooper => include_str!("trooper.bt"),
        }
    }

    /// The same tree for the other engines. `None` if it has nodes that they lack.
    pub(crate) fn shape(self) -> Option<Shape> {
        use Shape::{Is, Work};
        Some(match self {
            Self::Errand => errands(8, false),
            Self::Soldier => errands(8, true),
            Self::Sentry => {
                let watches =
                    (0..8).map(|k| Shape::Sequence { reactive: true, children: vec![Is(k), Work(10 * k + 11)] });
                Shape::Selector { reactive: true, children: watches.chain([Work(1)]).collect() }
            }
            Self::Deep => (0..16).fold(Work(1), |inner, k| sequence(vec![inner, Work(k + 2)])),
            Self::Villager | Self::Trooper => return None,
        })
    }
}

fn sequence(children: Vec<Shape>) -> Shape {
    Shape::Sequence { reactive: false, children }
}

/// A selector of guarded errands of five nodes each, and a rest.
pub(crate) fn errands(count: u32, reactive: bool) -> Shape {
    use Shape::{Is, Work};
    let branches = (0..count).map(|k| sequence(vec![Is(k), Work(10 * k + 11), Work(10 * k + 12), Work(10 * k + 13)]));
    Shape::Selector { reactive, children: branches.chain([sequence(vec![Work(1), Work(2)])]).collect() }
}

impl Shape {
    /// The tree as `.bt` text.
    pub(crate) fn text(&self) -> String {
        let mut text = String::from("tree main\n");
        self.write(&mut text, 1);
        text
    }

    fn write(&self, text: &mut String, depth: usize) {
        let style = |reactive| if reactive { "reactive" } else { "memory" };
        let (line, children) = match *self {
            Self::Sequence { reactive, ref children } => (format!("sequence {}", style(reactive)), &children[..]),
            Self::Selector { reactive, ref children } => (format!("selector {}", style(reactive)), &children[..]),
            Self::Is(k) => (format!("is? {k}"), &[][..]),
            Self::Work(k) => (format!("work {k}"), &[][..]),
        };
        _ = writeln!(text, "{}{line}", "  ".repeat(depth));
        children.iter().for_each(|child| child.write(text, depth + 1));
    }
}
