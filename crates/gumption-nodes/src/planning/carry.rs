//! Moves a plan to another version of its tree.

use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};

use super::{
    graph::{Act, Graph},
    progress::{Entry, Progress},
    think::{Mind, Planning},
};
use crate::api::*;

impl Planning {
    /// Under an unchanged planner all goes on. Under a changed one the running step does, and the rest is planned
    /// again from there. `twin` and `slot` say what has become of a site and a key. `running` has the new sites from the
    /// running leaf up to the planner, if it runs.
    pub fn carry(
        &mut self,
        [old, new]: [&Graph; 2],
        twin: &dyn Fn(u32) -> Option<u32>,
        slot: &dyn Fn(u32) -> Option<u32>,
        running: Option<&[u32]>,
    ) {
        let Some(mut mind) = self.0.take() else { return };
        if running.is_none() {
            mind.end_run();
        }
        if is_unchanged(old, new, twin, slot) {
            let obstacle = mind.progress.refusal.take().and_then(|Obstacle { site, verdict, values }| {
                let values = values.into_iter().filter_map(|(old, value)| Some((slot(old)?, value))).collect();
                Some(Obstacle { site: twin(site)?, verdict, values })
            });
            mind.progress.refusal = obstacle;
            self.0 = Some(mind);
            return;
        }
        let moves: BTreeMap<_, _> = (0..).zip(&new.moves).map(|(at, own)| ((own.site, own.act.name()), at)).collect();
        let heir = |&at: &u32| moves.get(&(twin(old.at(at).site)?, old.at(at).act.name())).copied();
        let Some(&step) = running.into_iter().flatten().find_map(|&site| moves.get(&(site, "step"))) else { return };
        let sorted = |list: &[u32]| {
            let mut list: Vec<_> = list.iter().filter_map(heir).collect();
            list.sort_unstable();
            list
        };
        let before = &mind.progress;
        let (calls, aside) = carry_calls(before, [old, new], &heir, slot).unwrap_or_default();
        let progress = Progress {
            plan: alloc::vec![Entry { at: step, branch: 1 }],
            calls,
            aside,
            left_out: sorted(&before.left_out),
            done: sorted(&before.done),
            seen: alloc::vec![None; new.keys.len()],
            is_stale: true,
            ..Progress::default()
        };
        self.0 = Some(Box::new(Mind { progress, ..Mind::default() }));
    }
}

fn is_unchanged(
    old: &Graph,
    new: &Graph,
    twin: &dyn Fn(u32) -> Option<u32>,
    slot: &dyn Fn(u32) -> Option<u32>,
) -> bool {
    (old.moves.len(), old.keys.len()) == (new.moves.len(), new.keys.len())
        && old
            .moves
            .iter()
            .zip(&new.moves)
            .all(|(a, b)| (twin(a.site), &a.act, a.exits) == (Some(b.site), &b.act, b.exits))
        && old.keys.iter().zip(&new.keys).all(|(a, b)| slot(a.slot) == Some(b.slot) && a.value_type == b.value_type)
}

/// `None` unless all of them are still there.
fn carry_calls(
    progress: &Progress,
    [old, new]: [&Graph; 2],
    heir: &dyn Fn(&u32) -> Option<u32>,
    slot: &dyn Fn(u32) -> Option<u32>,
) -> Option<(Vec<u32>, Vec<Option<Value>>)> {
    let (mut calls, mut aside, mut values) = (Vec::new(), Vec::new(), progress.aside.iter());
    for call in &progress.calls {
        let locals = old.call(*call)?.locals.iter().map(|&key| slot(old.keys[key as usize].slot));
        let kept: BTreeMap<_, _> = locals.zip(&mut values).collect();
        let Act::Call(own) = &new.at(*calls.push_mut(heir(call)?)).act else { return None };
        for key in own.locals.iter().map(|&key| &new.keys[key as usize]) {
            aside.push(kept.get(&Some(key.slot)).copied().unwrap_or(&key.initial).clone());
        }
    }
    Some((calls, aside))
}
