//! A `sequence` or a `selector` that is late, keeps its place between runs, or is skipped if all its children are.

use super::{late, variant::as_plain};
use crate::{api::*, chain::Chain};

pub struct ImportedChain {
    pub plain: Chain,
    pub is_late: bool,
    pub keeps_place: bool,
}

state! {
    struct Skips as "skips" {
        run skipped: u32,
    }
}

state! {
    struct KeptPlace as "place" {
        remembered place: u32,
        remembered skipped: u32,
    }
}

#[derive(Clone, Copy)]
pub enum Counter {
    OfRun(Slot<Skips>),
    Kept(Slot<KeptPlace>),
}

pub enum ChainStep {
    Start(Counter),
    Skipped(Counter),
    /// No child is left.
    RunOut {
        counter: Counter,
        children: u32,
        result: bool,
    },
    Resume {
        slot: Slot<KeptPlace>,
        children: u32,
    },
    Keep {
        slot: Slot<KeptPlace>,
        place: u32,
    },
}

impl NodeType for ImportedChain {
    type Step = ChainStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let (plain, keeps_place) = (Chain::with_settings(reader, &settings)?, settings.flag("compat.keep_place"));
        let is_late = late::read(reader, &settings, plain.is_reactive)?;
        if keeps_place && (plain.shuffles || plain.is_reactive || plain.resumes) {
            return reader.refuse("`compat.keep_place` is for `memory` nodes that do not shuffle");
        }
        Some(Self { plain, is_late, keeps_place })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if self.plain.shuffles || self.plain.resumes {
            return self.plain.lay_out(layout);
        }
        let retry = late::start_retry(layout, self.plain.is_reactive, self.is_late);
        if self.keeps_place || (0..layout.children()).all(|index| layout.may_skip(index)) {
            self.list_counting(layout, retry);
        } else {
            self.plain.list_children(layout, retry);
        }
        late::end_retry(layout, retry);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        // A place that is kept has been reached before, but perhaps only after a commit.
        match self.keeps_place && outlook.assuming == Assuming::NoCommit {
            true => self.plain.ends(outlook)[1],
            false => self.plain.may_end(outlook),
        }
    }

    as_plain!();
}

impl ImportedChain {
    fn list_counting(&self, layout: &mut impl Layout, retry: Retry) {
        let kept = self.keeps_place.then(|| layout.state());
        let counter = kept.map_or_else(|| Counter::OfRun(layout.state()), Counter::Kept);
        let ((starts, menu), children) = (layout.starts(), layout.children() as u32);
        layout.step("first", ChainStep::Start(counter));
        kept.inspect(|&slot| _ = layout.step("resume", ChainStep::Resume { slot, children }).menu(menu));
        for (index, start) in starts.into_iter().enumerate() {
            let [skipped, following] = layout.labels();
            let retry = Retry { is_reactive: retry.is_reactive && index > 0, ..retry };
            layout.watched_child(index, self.plain.edges(Edge::To(following), Edge::To(skipped)), start, retry);
            if layout.may_skip(index) {
                layout.place(skipped);
                layout.step("skipped", ChainStep::Skipped(counter));
            }
            layout.place(following);
            kept.inspect(|&slot| {
                _ = layout.step("passed", ChainStep::Keep { slot, place: (index as u32 + 1) % children })
            });
        }
        layout.step("end", ChainStep::RunOut { counter, children, result: self.plain.goes_on });
    }
}

impl Counter {
    fn update<V>(self, machine: &mut impl Machine, change: impl FnOnce(&mut u32) -> V) -> V {
        match self {
            Self::OfRun(slot) => machine.update(slot, |state| change(&mut state.skipped)),
            Self::Kept(slot) => machine.update(slot, |state| change(&mut state.skipped)),
        }
    }
}

impl Step for ChainStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        match *self {
            Self::Start(counter) => counter.update(machine, |skipped| *skipped = 0),
            Self::Skipped(counter) => counter.update(machine, |skipped| *skipped += 1),
            Self::RunOut { counter, children, result } => {
                let is_skipped = counter.update(machine, |skipped| *skipped == children);
                return Ok(if is_skipped { Go::End(End::Skipped) } else { result.into() });
            }
            // A new version of the behavior may have fewer children.
            Self::Resume { slot, children } => {
                return Ok(Go::pick(
                    Some(machine.get(slot).place).filter(|&place| place < children).unwrap_or(0) as usize
                ));
            }
            Self::Keep { slot, place } => machine.update(slot, |state| state.place = place),
        }
        Ok(Go::Next)
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
