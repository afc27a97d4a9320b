//! What a node of a random tree can be.

use gumption::utility::Curve;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Memory,
    Reactive,
    Late,
}

/// A key that a node can read. All but `D` hold 0, 1 or 2, or 3 as a target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Key {
    /// Global, and the game writes it too.
    K,
    /// The parameter of the node's tree.
    P,
    /// A key of that tree's own.
    Own,
    /// A global duration, which the game writes and clears.
    D,
}

/// A count, or a time in milliseconds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    Fixed(u64),
    /// As a time, a key that holds a number is multiplied by [`TIME_UNIT`].
    Key(Key),
}

pub(crate) const TIME_UNIT: u64 = 50;

/// What a `run` gives for the parameter `p`.
#[derive(Clone, Copy)]
pub(crate) enum Argument {
    /// Nothing, so it is [`DEFAULT_ARGUMENT`].
    Default,
    Fixed(i64),
    Reference(Key),
    /// The value that follows this key's.
    Computed(Key),
}

pub(crate) const DEFAULT_ARGUMENT: i64 = 2;

/// Where a called tree gets the key `_own` from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Own {
    /// It declares it.
    #[default]
    Declared,
    /// The same, under `compat.autoremap`, which gives it the caller's `e`.
    NotRemapped,
    /// The caller's, by `compat.remap_all`.
    Remapped,
    /// By `compat.ports`: a key with this first value, or else the caller's.
    Port(Option<i64>),
}

/// What imported trees add to a node. Each kind reads those that are for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Compat {
    /// Of an `if` with two children, or of a `limit`.
    pub skips: bool,
    pub repeats_result: bool,
    pub keeps_place: bool,
    pub failures: Option<usize>,
    pub waits_for_all: bool,
    pub counts_skipped: bool,
    pub hurries: bool,
    pub yields: bool,
    pub is_eager: bool,
    /// Whether a `finally` cleans up after a failure, a success and an abort. With none of them, it always does.
    pub hooks: [bool; 3],
    /// Its amount is written as `compat.ms` or `compat.max_loop`.
    pub has_bare_number: bool,
    pub is_loose: bool,
    pub own: Own,
}

/// Further settings. Each kind reads those that are for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub resumes: bool,
    /// Makes a range of a fixed time.
    pub spread: u64,
    pub avoids: u64,
    /// Makes a utility's pick weighted.
    pub within: Option<f64>,
    /// An option's own.
    pub hold: Option<u64>,
    /// A cooldown's, as an index into [`COOLDOWN_NAMES`].
    pub name: Option<usize>,
    /// The task draws from the agent's stream.
    pub draws: bool,
}

pub(crate) const COOLDOWN_NAMES: [&str; 3] = ["name=bark", "name=dodge", "name=grenade shared"];
pub(crate) const SHARED_COOLDOWN: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum After {
    Time(u64),
    Result(bool),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hook {
    Enter,
    Exit,
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Signal {
    /// It carries 0 to 3, and `on` listens for it.
    Hit,
    /// It may carry nothing, so its value goes into `e`.
    Call,
}

/// What can be claimed.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Post,
    Attack,
    /// One for each value of the key.
    Cover(Key),
}

impl Place {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Post => "post",
            Self::Attack => "attack",
            Self::Cover(_) => "cover",
        }
    }

    pub(crate) fn slots(self) -> usize {
        if matches!(self, Self::Attack) { 2 } else { 1 }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Input {
    Scorer,
    Key(Key),
    Half(Key),
    IsOne(Key),
    /// The target that is being scored, from 1 to 3.
    Target,
}

#[derive(Clone)]
pub(crate) struct Consideration {
    pub input: Input,
    pub range: Option<[f64; 2]>,
    /// As it is written, and as it is meant.
    pub curve: (&'static str, Curve),
}

pub(crate) fn curves() -> [(&'static str, Curve); 14] {
    [
        ("curve=linear", Curve::Linear),
        ("curve=polynomial", Curve::Polynomial { exponent: 2.0 }),
        ("curve=polynomial exponent=0.5", Curve::Polynomial { exponent: 0.5 }),
        ("curve=logistic", Curve::Logistic { steepness: 10.0, midpoint: 0.5 }),
        ("curve=logistic steepness=4 midpoint=0.75", Curve::Logistic { steepness: 4.0, midpoint: 0.75 }),
        ("curve=logit", Curve::Logit { steepness: 10.0, midpoint: 0.5 }),
        ("curve=logit steepness=4 midpoint=0.25", Curve::Logit { steepness: 4.0, midpoint: 0.25 }),
        ("curve=bell", Curve::Bell { midpoint: 0.5, width: 0.15 }),
        ("curve=bell midpoint=0.25 width=0.5", Curve::Bell { midpoint: 0.25, width: 0.5 }),
        ("curve=sine", Curve::Sine),
        ("curve=step", Curve::Step { midpoint: 0.5 }),
        ("curve=step midpoint=0.2", Curve::Step { midpoint: 0.2 }),
        ("curve=points points=\"0:1 1:0\"", Curve::Points([[0.0, 1.0], [1.0, 0.0]].into())),
        ("points=\"0.25:0.1 0.5:1 0.9:0\"", Curve::Points([[0.25, 0.1], [0.5, 1.0], [0.9, 0.0]].into())),
    ]
}

/// Times are in milliseconds.
#[derive(Clone)]
pub(crate) enum Spec {
    Chain {
        sequence: bool,
        style: Style,
        shuffle: bool,
    },
    If(Style),
    Parallel {
        style: Style,
        success: Option<usize>,
    },
    Race(Style),
    Random {
        style: Style,
        weights: Vec<u64>,
    },
    Utility {
        style: Style,
        margin: f64,
        hold: u64,
    },
    Option {
        weight: f64,
        commit: bool,
        keep: bool,
        compensate: bool,
        considerations: Vec<Consideration>,
        has_targets: bool,
    },
    Invert,
    Force(bool),
    Run(Argument),
    Repeat {
        count: Option<Amount>,
        until: Option<bool>,
        last_result: bool,
    },
    Timeout {
        limit: Amount,
        tick_end: bool,
    },
    Cooldown {
        length: Amount,
        after_any: bool,
    },
    Limit(Amount),
    Service(Amount),
    Wait {
        shortest: Amount,
        spread: u64,
        tick_end: bool,
    },
    Fixed(bool),
    Running,
    Condition,
    Instant {
        is_sure: bool,
    },
    Action {
        sleeps: bool,
    },
    /// Whether the key has this value.
    Check(Key, i64),
    /// Moves the key on, from 2 back to 0.
    Step(Key),
    /// Tells the world what `p` and `_own` hold.
    Report,
    /// Sets the key `e`, or clears it.
    Provide(bool),
    On,
    /// Its children are for 0, 1 and the default.
    Switch(Key, Style),
    /// Of `e`.
    Ensure,
    Every(Amount),
    /// If it `reports`, an instant before its body and one before its clean-up tell the world.
    Finally {
        reports: bool,
    },
    Custom(Style),
    /// A `run` of a tree that can call itself, under a `limit` so that no call is its last act.
    Recursive(Argument),
    /// A call of the `Recursive` node with this index.
    Call(usize, Argument),
    /// A `run` of a tree that runs its child and `then` itself.
    Again {
        first: Argument,
        then: Argument,
    },
    States,
    /// If it `reports`, its `enter` and its `exit` begin by telling the world.
    State {
        is_sealed: bool,
        reports: bool,
    },
    Line {
        target: usize,
        after: Option<After>,
        is_urgent: bool,
    },
    Hook {
        hook: Hook,
        state: usize,
    },
    Uninterrupted,
    Pause,
    For {
        key: Key,
        until_success: bool,
    },
    /// In a tree with nothing to refresh, it is a sure instant.
    Refresh,
    /// If it `waits`, it is an `await`.
    Receive {
        signal: Signal,
        into: Option<Key>,
        within: Option<u64>,
        waits: bool,
    },
    /// Until the key has this value.
    Await(Key, i64),
    Send {
        signal: Signal,
        value: Option<Key>,
    },
    Claim(Place),
}

impl Spec {
    /// If its child is written as a tree of its own, what that tree is given.
    pub(crate) fn argument(&self) -> Option<Argument> {
        match *self {
            Self::Run(argument) | Self::Recursive(argument) | Self::Again { first: argument, .. } => Some(argument),
            _ => None,
        }
    }
}
