//! Writes the planning problems as trees. Each action is `work` with its number.

use super::problem::{Action, Change, Goal, Held, Key, Need, Task, number};

pub(super) fn plan(task: &Task, keys: &[(Key, Held)]) -> String {
    tree(keys, under("plan", branch(task)))
}

pub(super) fn achieve(goal: &Goal, keys: &[(Key, Held)]) -> String {
    let children = goal.actions.iter().flat_map(|(action, cost)| under(format!("sequence cost={cost}"), step(action)));
    tree(keys, under(format!("achieve {}", test(goal.need)), children))
}

/// `$is_off` ends the planner's run, so that the next tick starts another.
fn tree(keys: &[(Key, Held)], planner: Vec<String>) -> String {
    let keys = keys.iter().map(|(key, held)| match held {
        Held::Flag(_) => format!("key ${key} bool"),
        Held::Count(_) => format!("key ${key} int"),
    });
    let root = under("selector", ["check $is_off".into()].into_iter().chain(planner));
    under("tree main", keys.chain(["key $is_off bool initial=false".into()]).chain(root)).join("\n")
}

fn under(head: impl Into<String>, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    [head.into()].into_iter().chain(lines.into_iter().map(|line| format!("  {line}"))).collect()
}

fn branch(task: &Task) -> Vec<String> {
    match task {
        Task::Do(action) if action.needs.is_empty() => step(action),
        Task::Do(action) => under("sequence", step(action)),
        Task::Sequence(tasks) => under("sequence", tasks.iter().flat_map(branch)),
        Task::Select(tasks) => under("selector", tasks.iter().flat_map(branch)),
    }
}

fn step(action: &Action) -> Vec<String> {
    let changes: Vec<_> = action.changes.iter().copied().map(assignment).collect();
    let work = vec![format!("work {}", number(action.name))];
    let work = if changes.is_empty() { work } else { under(format!("effect {}", changes.join("; ")), work) };
    action.needs.iter().map(|&need| format!("check {}", test(need))).chain(work).collect()
}

fn test(need: Need) -> String {
    match need {
        Need::Is(key, Held::Flag(true)) => format!("${key}"),
        Need::Is(key, Held::Flag(false)) => format!("not ${key}"),
        Need::Is(key, held) => format!("${key} == {}", value(held)),
        Need::IsNot(key, held) => format!("${key} != {}", value(held)),
        Need::AtLeast(key, least) => format!("${key} >= {least}"),
        Need::AtMost(key, most) => format!("${key} <= {most}"),
    }
}

fn assignment(change: Change) -> String {
    match change {
        Change::Set(key, held) => format!("${key} = {}", value(held)),
        Change::Add(key, count @ ..0) => format!("${key} -= {}", -count),
        Change::Add(key, count) => format!("${key} += {count}"),
    }
}

fn value(held: Held) -> String {
    match held {
        Held::Flag(flag) => flag.to_string(),
        Held::Count(count) => count.to_string(),
    }
}
