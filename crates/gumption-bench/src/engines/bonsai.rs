use bonsai_bt::{ActionArgs, BT, Behavior, Event, RUNNING, Status, UpdateArgs};

use super::{Population, list};
use crate::workload::{Shape, Workload};

#[derive(Clone, Copy)]
enum Leaf {
    Is(u32),
    Work(u32),
}

pub(super) fn spawn(workload: Workload, count: u32) -> Option<Box<dyn Population>> {
    // Its reactive nodes wipe their children's memory, which the soldier needs.
    let behavior = translate(&workload.shape().filter(|_| workload != Workload::Soldier)?);
    let event: Event = UpdateArgs { dt: 1.0 / 60.0 }.into();
    list(
        count,
        || BT::new(behavior.clone(), ()),
        move |body, tree, _| {
            tree.tick(&event, &mut |arguments: ActionArgs<'_, Event, Leaf>, ()| match *arguments.action {
                Leaf::Is(k) => (if body.is(k) { Status::Success } else { Status::Failure }, arguments.dt),
                Leaf::Work(k) if body.work(k) => (Status::Success, arguments.dt),
                Leaf::Work(_) => RUNNING,
            });
            if tree.is_finished() {
                tree.reset_bt();
            }
        },
    )
}

fn translate(shape: &Shape) -> Behavior<Leaf> {
    match *shape {
        Shape::Sequence { reactive, ref children } => {
            Behavior::Sequence(children.iter().map(translate).collect()).memory(!reactive)
        }
        Shape::Selector { reactive, ref children } => {
            Behavior::Select(children.iter().map(translate).collect()).memory(!reactive)
        }
        Shape::Is(k) => Behavior::Action(Leaf::Is(k)),
        Shape::Work(k) => Behavior::Action(Leaf::Work(k)),
    }
}
