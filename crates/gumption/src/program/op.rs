//! The instructions of a program.

use super::Pc;
use crate::check::{Amount, End, Quorum, Spent};

pub(crate) struct Op {
    pub code: Code,
    /// Where control goes when the op's node fails, and when it succeeds.
    pub exits: [Pc; 2],
    /// Where it goes when the node has more to do; for an op that can skip its node, when it does.
    pub next: Pc,
    pub site: u32,
    pub lane: u32,
    /// The innermost timeout around the op.
    pub timeout: u32,
}

/// `slot` is the first of the node's words in an agent's row, and `key` a slot of its blackboard.
/// Other numbers index the program's tables. Times are nanoseconds.
///
/// Saves hold the names of these variants, and each node's words: to change either takes a migration.
#[derive(Clone, Copy, Debug)]
// A tag of its own, which the machine need not decode before it jumps.
#[repr(u8)]
pub(crate) enum Code {
    /// A condition or an instant.
    Test {
        call: u32,
        is_instant: bool,
    },
    /// If it can sleep, `nap` is two words: when it wakes plus one, or zero; and when it was last ticked.
    Action {
        call: u32,
        cell: u32,
        nap: u32,
    },
    /// The root, or a routine, has finished.
    Finish(bool),
    Wait {
        shortest: Amount,
        spread: u64,
        tick_end: bool,
    },
    /// `running`
    Idle,
    Fixed(bool),

    Put {
        slot: u32,
        value: u32,
    },
    /// Counts a skipped child.
    Bump {
        slot: u32,
    },
    /// Ends a sequence or selector that has run out of children. It is skipped if they all were.
    RunOut {
        skipped: u32,
        children: u32,
        result: bool,
    },
    /// Goes to the child whose index is in `slot`.
    Resume {
        slot: u32,
        menu: u32,
    },

    Check {
        script: u32,
    },
    Set {
        script: u32,
        is_instant: bool,
    },
    /// Computes one argument of a `run`.
    Pass {
        script: u32,
        key: u32,
    },
    Switch {
        script: u32,
        menu: u32,
    },
    /// Goes to `next` if the key has no value, and else on to the following op.
    IfHas {
        key: u32,
    },
    Clear {
        key: u32,
    },
    /// Succeeds if the key has a value.
    Has {
        key: u32,
    },

    /// Starts a counted loop, which has `result` if its count is zero.
    StartCount {
        slot: u32,
        passes: Amount,
        result: bool,
    },
    /// Ends a pass of a counted loop, which has `result` if it was the last.
    Count {
        slot: u32,
        passes: Amount,
        result: bool,
    },
    /// Ends a pass of an eager loop.
    Jump,
    /// Starts a yielding loop. Its words: passes in this tick, and the tick and time at which this pass began.
    StartLoop {
        slot: u32,
    },
    /// Ends a pass of a yielding loop. Its [`Yield`](Self::Yield) is its node's last op.
    Loop {
        slot: u32,
        hurries: bool,
    },
    Yield,

    StartTimeout {
        timeout: u32,
    },
    /// Fails a success that came too late, under `compat.tick_end`.
    InTime {
        timeout: u32,
    },
    Expire,

    /// Its word is the time of the last stamp plus one.
    Cooldown {
        slot: u32,
        length: Amount,
        after_any: bool,
    },
    Stamp {
        slot: u32,
        result: bool,
    },
    /// Its word is twice the number of results, plus the last one. It goes on to the following op.
    Limit {
        slot: u32,
        count: Amount,
        spent: Spent,
    },
    Tally {
        slot: u32,
        result: bool,
    },
    /// Its words: when it may ask again, plus one, or zero if it never has; and the last answer.
    Every {
        slot: u32,
    },
    Answer {
        slot: u32,
        length: Amount,
        result: bool,
    },

    /// Starts a `finally`, whose clean-up is at `next`. Its word is a [`Stage`].
    Open {
        slot: u32,
    },
    /// The body has finished.
    Clean {
        slot: u32,
        end: End,
    },
    Cleaned {
        slot: u32,
    },

    /// A parallel, which is a leaf of its own lane. Its words: failures, successes, the time at which
    /// each child starts, and the latest time that one reached.
    Fork {
        slot: u32,
        first_lane: u32,
        reactive: bool,
    },
    /// Ticks one child of a parallel.
    Branch {
        slot: u32,
        lane: u32,
        reactive: bool,
    },
    /// A child has finished. With `needed` such results the parallel is decided, and `next` closes it.
    Join {
        slot: u32,
        result: bool,
        needed: u32,
    },
    /// A child has been skipped. The parallel has a fifth word, which counts those.
    PassOver {
        slot: u32,
    },
    /// Follows each child's turn where a [`Join`](Self::Join) cannot decide alone. `next` is the first `Close`.
    Judge {
        slot: u32,
        quorum: Quorum,
    },
    /// Every child has had its turn. The [`Close`](Self::Close) ops follow.
    Gather {
        slot: u32,
        needed: [u32; 2],
    },
    Close {
        slot: u32,
        end: End,
    },

    /// A late node's other child is running, so the parked leaf is aborted.
    Replace,
    /// A late `if` has picked its other branch, so the parked leaf is aborted.
    Displace,

    Pick {
        menu: u32,
    },
    /// Its words: the position, then the order.
    Shuffle {
        slot: u32,
        menu: u32,
    },
    FirstShuffled {
        slot: u32,
        menu: u32,
    },
    NextShuffled {
        slot: u32,
        menu: u32,
        result: bool,
    },

    /// Asks a custom node what comes next. Its word is the child that it named last.
    Ask {
        call: u32,
        cell: u32,
        slot: u32,
        menu: u32,
        occasion: Occasion,
    },

    /// Enters a utility node: afresh, or `again` while one of its options runs.
    Weigh {
        utility: u32,
        again: bool,
    },
    /// Multiplies the score in `slot` by a consideration, with `boost` as the compensation's strength.
    Consider {
        consideration: u32,
        slot: u32,
        boost: f64,
    },
    StartTargets {
        utility: u32,
        option: u32,
    },
    /// Takes the next target. If there is none, it goes to `next`.
    Offer {
        utility: u32,
        option: u32,
    },
    KeepBest {
        utility: u32,
        option: u32,
    },
    Choose {
        utility: u32,
    },
    EndOption {
        utility: u32,
        result: bool,
    },

    /// A recursive call, which is a leaf of its lane once its frame has one.
    Call {
        call: u32,
    },
    /// Where a frame is sent to deliver its aborts.
    Abandon,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Occasion {
    Start,
    Again,
    Finished(bool),
}

/// Where a `finally` stands. Zero is outside it.
pub(crate) struct Stage;

impl Stage {
    pub(crate) const BODY: u64 = 1;
    /// Cleaning up after the body has finished, plus its [`End`].
    pub(crate) const FINISHED: u64 = 2;
    pub(crate) const ABORTED: u64 = 5;
}
