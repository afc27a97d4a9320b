//! `sequence` and `selector`. Unless they shuffle or resume they are only edges: which leaf runs says all they would remember.

use alloc::{collections::BTreeSet, format, vec::Vec};

use super::api::*;

const SHUFFLE: SettingSpec = flag("shuffle", "Take the children in a fresh random order on each start.");

pub(super) static SEQUENCE: Spec = Spec {
    settings: &[REACTIVE, MEMORY, SHUFFLE, RESUME],
    ..Spec::new("sequence", Children::Some, Effect::Asks, "Runs its children in order until one does not succeed.")
};

pub(super) static SELECTOR: Spec = Spec {
    settings: &[REACTIVE, MEMORY, SHUFFLE],
    ..Spec::new("selector", Children::Some, Effect::Asks, "Runs its children in order until one does not fail.")
};

#[derive(Clone, Copy)]
pub struct Chain {
    /// A sequence goes on after `true`, a selector after `false`.
    pub goes_on: bool,
    pub is_reactive: bool,
    pub shuffles: bool,
    pub resumes: bool,
}

state! {
    struct Place as "resume" {
        remembered place: Option<Child>,
    }
}

state! {
    struct Shuffled as "shuffle" {
        run position: usize,
    }
    each_child order: usize
}

pub enum ChainStep {
    Draw(List, Draws),
    First(Slot<Shuffled>, List),
    /// With the result for when no child is left.
    Following(Slot<Shuffled>, List, bool),
    Resume(Slot<Place>),
    Keep(Slot<Place>, usize),
    Finish(Slot<Place>, bool),
}

impl NodeType for Chain {
    type Step = ChainStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Self::with_settings(reader, &settings)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if self.shuffles {
            return self.lay_out_shuffled(layout);
        }
        if self.resumes {
            return self.lay_out_resumed(layout);
        }
        let retry = layout.retry(self.is_reactive);
        self.list_children(layout, retry);
        layout.place(retry.end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let [from_first, from_any] = self.ends(outlook);
        // A place that is kept has been reached before, but perhaps only after a commit.
        if self.shuffles || (self.resumes && outlook.assuming == Assuming::NoCommit) { from_any } else { from_first }
    }

    fn ahead(&self) -> Ahead<'_> {
        match self {
            Self { shuffles: true, .. } | Self { resumes: true, .. } => Ahead::step(Shape::Opaque),
            // Its guards must stay guards.
            Self { goes_on: true, is_reactive, .. } => Ahead { shape: Shape::Sequence, is_step: *is_reactive },
            _ => Ahead::followed(Shape::Selector),
        }
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        let passed = Some(self.goes_on.into());
        match why {
            Why::Ended(end) if Some(end) == passed => Reason::Children(0..run.children(), passed),
            Why::Entered(child) if self.shuffles => {
                Reason::Own(format!("the shuffled {} came to {}", run.name(), run.child_name(child)))
            }
            Why::Entered(child) => Reason::Children(0..child, passed),
            _ => Reason::Usual,
        }
    }

    fn order(&self) -> Order {
        match self {
            Self { shuffles: true, .. } => Order::Picked,
            Self { goes_on: true, .. } => Order::InTurn,
            _ => Order::Ranked,
        }
    }

    fn likeness(&self) -> Option<u8> {
        (!self.shuffles).then_some(self.goes_on.into())
    }

    /// The children that are left keep their order, and new ones come last.
    fn carry(&self, carry: &mut Carry<'_>) {
        let (Some(Some(running)), true) = (carry.running, self.shuffles) else { return };
        let [old, new] = [carry.old, carry.new].map(|words| &words[Shuffled::SPEC.words..]);
        let successors = (carry.successors)();
        let (kept, mut seen) = (old.iter().filter_map(|&child| successors[child as usize]), BTreeSet::new());
        let order: Vec<_> = kept.chain(0..new.len()).filter(|&child| seen.insert(child)).collect();
        Shuffled { position: order.iter().take_while(|&&child| child != running).count() }.store(carry.new);
        carry.new[Shuffled::SPEC.words..].iter_mut().zip(order).for_each(|(word, child)| *word = child as u64);
    }
}

impl Chain {
    pub(super) fn with_settings(reader: &mut dyn Reader, settings: &Settings) -> Option<Self> {
        let (goes_on, shuffles) = (reader.keyword() == SEQUENCE.keyword, settings.flag("shuffle"));
        let (is_reactive, resumes) = (reader.is_reactive(settings, !goes_on && !shuffles)?, settings.flag("resume"));
        if resumes && (is_reactive || shuffles) {
            return reader.refuse("`resume` is for a `memory` sequence that does not shuffle");
        }
        Some(Self { goes_on, shuffles, is_reactive, resumes })
    }

    /// A child that passes control on leads to `passed`, and a skipped one to `skipped`.
    pub(super) fn edges(&self, passed: Edge, skipped: Edge) -> Edges {
        if self.goes_on { [Edge::FAILS, passed, skipped] } else { [passed, Edge::SUCCEEDS, skipped] }
    }

    pub(super) fn list_children(&self, layout: &mut impl Layout, retry: Retry) {
        let mut start = retry.start;
        for index in 0..layout.children() {
            let following = layout.label();
            let is_last = index + 1 == layout.children();
            let passed = if is_last { Edge::Ends(self.goes_on.into()) } else { Edge::To(following) };
            // Nothing comes before the first child, so there is nothing to try again.
            let retry = Retry { is_reactive: retry.is_reactive && index > 0, ..retry };
            layout.watched_child(index, self.edges(passed, passed), start, retry);
            start = following;
        }
    }

    fn lay_out_resumed(&self, layout: &mut impl Layout) {
        let (slot, (starts, menu), ends) = (layout.state(), layout.starts(), layout.labels::<2>());
        layout.step("start", ChainStep::Resume(slot)).menu(menu);
        for (index, &start) in starts.iter().enumerate() {
            layout.place(start);
            layout.step("keep", ChainStep::Keep(slot, index));
            layout.child(index, by_result([ends[0], starts.get(index + 1).copied().unwrap_or(ends[1])]));
        }
        layout.step_by_result(ends, |result| ChainStep::Finish(slot, result));
    }

    fn lay_out_shuffled(&self, layout: &mut impl Layout) {
        let (slot, (starts, menu), following) = (layout.state::<Shuffled>(), layout.starts(), layout.label());
        let (order, draws) = (slot.list(starts.len()), layout.draws());
        layout.step("start", ChainStep::Draw(order, draws));
        let retry = layout.retry(self.is_reactive);
        layout.step("first", ChainStep::First(slot, order)).menu(menu);
        for (index, start) in starts.into_iter().enumerate() {
            layout.watched_child(index, self.edges(Edge::To(following), Edge::To(following)), start, retry);
        }
        layout.place(following);
        layout.step("passed", ChainStep::Following(slot, order, self.goes_on)).menu(menu).costs(order.length);
        layout.place(retry.end);
    }

    /// How it may end from its first child, and from any.
    pub(super) fn ends(&self, outlook: &mut Outlook<'_>) -> [Ends; 2] {
        let (passes, decided) = (Ends::of(self.goes_on) | Ends::SKIPPED, Ends::of(!self.goes_on));
        outlook.go_on_after(passes);
        let all_may = |ends| outlook.children().all(|index| outlook.ends(index).may(ends));
        let mut rest = Ends::of(self.goes_on) | Ends::SKIPPED.when(!self.shuffles && all_may(Ends::SKIPPED));
        let any_decides = outlook.children().any(|index| outlook.ends(index).may(decided));
        let shuffled = self.shuffles.then_some(decided.when(any_decides) | rest.when(all_may(passes)));

        let (mut from_any, mut barrier) = (Ends::NONE, u32::MAX);
        for index in outlook.children().rev() {
            rest = outlook.lead(index, |end| if Ends::of(end) == decided { decided } else { shuffled.unwrap_or(rest) });
            from_any |= rest;
            outlook.child(index).barrier = barrier;
            // A shuffle's order is not known.
            if !self.shuffles && !outlook.ends(index).may(passes) {
                barrier = outlook.sites[index];
            }
        }
        outlook.children().for_each(|index| outlook.child(index).is_entered = outlook.sites[index] <= barrier);
        [rest, from_any]
    }
}

impl Step for ChainStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let (slot, order, position) = match *self {
            Self::Draw(order, draws) => {
                (0..).zip(machine.list(order)).for_each(|(child, place)| *place = child);
                for last in (1..order.length as usize).rev() {
                    let other = stream::below(machine.random(draws), last as u64 + 1);
                    machine.list(order).swap(last, other as usize);
                }
                return Ok(Go::Next);
            }
            Self::Resume(slot) => return Ok(Go::pick(machine.get(slot).place.map_or(0, |place| place.0))),
            Self::Keep(slot, child) => {
                machine.set(slot, Place { place: Some(Child(child)) });
                return Ok(Go::Next);
            }
            Self::Finish(slot, result) => {
                machine.set(slot, Place::default());
                return Ok(result.into());
            }
            Self::First(slot, order) => (slot, order, 0),
            Self::Following(slot, order, result) => match machine.get(slot).position + 1 {
                position if position < order.length as usize => (slot, order, position),
                _ => return Ok(result.into()),
            },
        };
        machine.set(slot, Shuffled { position });
        Ok(Go::pick(machine.list(order)[position] as usize))
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
