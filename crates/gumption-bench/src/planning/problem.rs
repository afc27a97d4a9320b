//! The two planning problems, as data from which each engine builds its own form.

use self::{
    Change::{Add, Set},
    Held::{Count, Flag},
    Need::{AtLeast, AtMost, Is, IsNot},
    Task::{Select, Sequence},
};

pub(crate) type Key = &'static str;

#[derive(Clone, Copy)]
pub(crate) enum Held {
    Flag(bool),
    Count(i32),
}

#[derive(Clone, Copy)]
pub(crate) enum Need {
    Is(Key, Held),
    IsNot(Key, Held),
    AtLeast(Key, i32),
    AtMost(Key, i32),
}

#[derive(Clone, Copy)]
pub(crate) enum Change {
    Set(Key, Held),
    Add(Key, i32),
}

pub(crate) struct Action {
    pub name: &'static str,
    pub needs: Vec<Need>,
    pub changes: Vec<Change>,
}

pub(crate) enum Task {
    Do(Action),
    Sequence(Vec<Task>),
    Select(Vec<Task>),
}

pub(crate) struct Goal {
    pub need: Need,
    /// Each with its cost.
    pub actions: Vec<(Action, u32)>,
}

fn action(name: &'static str, needs: &[Need], changes: &[Change]) -> Action {
    Action { name, needs: needs.into(), changes: changes.into() }
}

/// A woodcutter's days, of ten steps each.
///
/// Most methods walk somewhere before they find that they lack something, and must then be taken back. None needs an
/// earlier, finished choice to be made again, since bevy_bae cannot do that.
pub(crate) fn hierarchy(steps: u32) -> Task {
    Sequence((0..steps / 10).map(|_| day()).collect())
}

fn day() -> Task {
    let step = |name, needs: &[Need], changes: &[Change]| Task::Do(action(name, needs, changes));
    let walk = |name| step(name, &[], &[Add("energy", -1)]);
    let breakfast = Select(vec![
        Sequence(vec![
            step("light_fire", &[AtLeast("wood", 1)], &[Add("wood", -1)]),
            step("fry_fish", &[AtLeast("fish", 1)], &[Add("fish", -1), Add("energy", 4)]),
        ]),
        Sequence(vec![walk("walk_to_inn"), step("dine", &[AtLeast("gold", 6)], &[Add("gold", -3), Add("energy", 5)])]),
        Sequence(vec![walk("walk_to_hedge"), step("eat_berries", &[], &[Add("energy", 2)])]),
    ]);
    let tool = Select(vec![
        Sequence(vec![step("fetch_axe", &[AtLeast("axe", 1)], &[]), step("sharpen", &[], &[Add("energy", -1)])]),
        Sequence(vec![
            walk("walk_to_smith"),
            step("buy_axe", &[AtLeast("gold", 8)], &[Add("gold", -8), Set("axe", Count(4))]),
        ]),
        Sequence(vec![walk("walk_to_quarry"), step("knap_axe", &[], &[Set("axe", Count(1))])]),
    ]);
    let oak = [Add("energy", -5), Add("axe", -2), Add("wood", 6)];
    let fell = Select(vec![
        step("fell_oak", &[AtLeast("energy", 7), AtLeast("axe", 2)], &oak),
        step("fell_birch", &[AtLeast("energy", 3)], &[Add("energy", -3), Add("axe", -1), Add("wood", 3)]),
    ]);
    let work = Select(vec![
        Sequence(vec![walk("walk_to_forest"), fell, step("haul", &[AtLeast("energy", 2)], &[Add("energy", -2)])]),
        Sequence(vec![
            step("fetch_net", &[Is("has_net", Flag(true))], &[]),
            walk("walk_to_lake"),
            step("cast_net", &[], &[Add("fish", 3), Set("has_net", Flag(false))]),
        ]),
        Sequence(vec![step("dig_worms", &[], &[]), walk("walk_to_river"), step("angle", &[], &[Add("fish", 1)])]),
    ]);
    let sell = Select(vec![
        step("sell_wood", &[AtLeast("wood", 4)], &[Add("wood", -4), Add("gold", 7)]),
        step("sell_fish", &[AtLeast("fish", 3)], &[Add("fish", -2), Add("gold", 4)]),
    ]);
    let evening = Select(vec![
        Sequence(vec![walk("walk_to_market"), sell]),
        Sequence(vec![walk("walk_home"), step("mend_net", &[], &[Set("has_net", Flag(true))])]),
    ]);
    let night = Select(vec![
        step("sleep_at_inn", &[AtLeast("gold", 12)], &[Add("gold", -4), Set("energy", Count(12))]),
        step("sleep_by_fire", &[AtLeast("wood", 2)], &[Add("wood", -1), Set("energy", Count(9))]),
        step("sleep_rough", &[], &[Set("energy", Count(6))]),
    ]);
    Sequence(vec![breakfast, tool, work, evening, night])
}

/// The keys of one woodcutter.
pub(crate) fn woodcutter(agent: i32) -> Vec<(Key, Held)> {
    vec![
        ("energy", Count(4 + agent * 5 % 9)),
        ("gold", Count(agent * 7 % 16)),
        ("wood", Count(agent % 3)),
        ("fish", Count(agent / 2 % 3)),
        ("axe", Count(agent * 3 % 5)),
        ("has_net", Flag(agent % 2 == 0)),
    ]
}

const CAMP: Held = Count(0);
const FOREST: Held = Count(1);
const MARKET: Held = Count(2);

/// A palisade. The cheapest plan buys an axe, and then fetches four logs at a time, in trips of ten steps.
///
/// Each log that is set costs as much as it brings the goal nearer, so dogoap's estimate is never too high, and its
/// plans are the cheapest too.
pub(crate) fn goal(steps: u32) -> Goal {
    let go = |name, place| action(name, &[IsNot("at", place)], &[Set("at", place)]);
    let (has_room, log) = (AtMost("logs", 3), Add("logs", 1));
    let axe = [Add("gold", -5), Set("has_axe", Flag(true))];
    let actions = vec![
        (go("go_to_camp", CAMP), 2),
        (go("go_to_forest", FOREST), 2),
        (go("go_to_market", MARKET), 2),
        (action("buy_axe", &[Is("at", MARKET), Is("has_axe", Flag(false)), AtLeast("gold", 5)], &axe), 1),
        (action("chop", &[Is("at", FOREST), Is("has_axe", Flag(true)), has_room], &[log]), 1),
        (action("set_log", &[Is("at", CAMP), AtLeast("logs", 1)], &[Add("logs", -1), Add("palisade", 1)]), 1),
        // Two that are too dear, and one that is of no use.
        (action("drag_deadwood", &[Is("at", FOREST), has_room], &[log]), 4),
        (action("buy_log", &[Is("at", MARKET), AtLeast("gold", 3), has_room], &[Add("gold", -3), log]), 5),
        (action("wash", &[Is("at", CAMP), Is("is_clean", Flag(false))], &[Set("is_clean", Flag(true))]), 3),
    ];
    Goal { need: AtLeast("palisade", steps as i32 / 10 * 4 - 1), actions }
}

/// The keys of one builder of a palisade.
pub(crate) fn builder(agent: i32) -> Vec<(Key, Held)> {
    vec![
        ("at", if agent % 2 == 0 { CAMP } else { FOREST }),
        ("gold", Count(5 + agent / 2)),
        ("logs", Count(0)),
        ("palisade", Count(0)),
        ("has_axe", Flag(false)),
        ("is_clean", Flag(false)),
    ]
}

/// What stands for an action in the checksum.
pub(crate) fn number(name: &str) -> u32 {
    name.bytes().fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 1_000_003)
}
