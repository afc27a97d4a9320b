//! A `parallel` with a limit on failures, one that waits for all, and one whose children may be skipped.

use super::variant::as_plain;
use crate::{
    api::*,
    parallel::{Listing, Parallel, Results},
};

#[derive(Clone, Copy)]
pub struct ImportedParallel {
    pub plain: Parallel,
    pub waits_for_all: bool,
}

state! {
    /// Those of this tick, since a skipped child is tried again in the next.
    struct Skips as "skips" {
        run skipped: u32,
    }
}

pub enum JudgeStep {
    Start(Slot<Skips>),
    Skipped(Slot<Skips>),
    /// It follows each child's turn. Its menu closes the node.
    Judge {
        node: ImportedParallel,
        children: u32,
        results: Slot<Results>,
        skips: Slot<Skips>,
    },
}

impl NodeType for ImportedParallel {
    type Step = JudgeStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let (mut plain, waits_for_all) =
            (Parallel::with_settings(reader, &settings)?, settings.flag("compat.wait_all"));
        let most = if waits_for_all && plain.counts_skipped { reader.children() as u32 + 1 } else { plain.needed[0] };
        plain.needed[0] =
            settings.whole("compat.failures").map_or(plain.needed[0], |limit| limit.min(most.into()) as u32);
        plain.counts_skipped |= settings.flag("compat.count_skipped");
        Some(Self { plain, waits_for_all })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if !self.waits_for_all && !(0..layout.children()).any(|index| layout.may_skip(index)) {
            return self.plain.lay_out(layout);
        }
        // No child decides it by finishing.
        let (listing, skip) = (Listing::start(layout, self.plain.is_reactive, [u32::MAX; 2]), layout.label());
        let (skips, menu) = (layout.further_state("skips"), layout.menu(&[listing.closes[0], listing.closes[1], skip]));
        let (children, results) = (layout.children() as u32, listing.lanes.results);
        layout.step("first", JudgeStep::Start(skips));
        for index in 0..layout.children() {
            let skipped = layout.label();
            let (lane, next) = listing.turn(layout, index, Some(skipped));
            layout.place(skipped);
            layout.step("skipped", JudgeStep::Skipped(skips)).in_lane(lane);
            layout.place(next);
            layout.step("judge", JudgeStep::Judge { node: *self, children, results, skips }).menu(menu).holding_time();
        }
        listing.finish(layout);
        listing.close(layout, skip, End::Skipped);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.plain.ends(outlook, self.waits_for_all)
    }

    as_plain!();
}

impl ImportedParallel {
    fn verdict(self, children: u32, Results { failures, successes }: Results, skipped: u32) -> Option<End> {
        let [most_failures, needed] = self.plain.needed;
        let has_enough = successes + if self.plain.counts_skipped { skipped } else { 0 } >= needed;
        match self.waits_for_all {
            false if has_enough => Some(End::Success),
            _ if skipped == children => Some(End::Skipped),
            false => (failures >= most_failures).then_some(End::Failure),
            true => (failures + successes + skipped >= children).then(|| (failures < most_failures).into()),
        }
    }
}

impl Step for JudgeStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        if let Self::Skipped(_) = self {
            machine.settle()?;
        }
        machine.spend()?;
        match *self {
            Self::Start(skips) => machine.set(skips, Skips::default()),
            Self::Skipped(skips) => {
                machine.end_lane(None);
                machine.update(skips, |skips| skips.skipped += 1);
            }
            Self::Judge { node, children, results, skips } => {
                let verdict = node.verdict(children, machine.get(results), machine.get(skips).skipped);
                return Ok(verdict.map_or(Go::Next, |end| Go::pick(end as usize)));
            }
        }
        Ok(Go::Next)
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
