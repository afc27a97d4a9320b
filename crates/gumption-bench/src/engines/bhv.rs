use bhv::{Bhv, Sel, Seq, Status};

use super::{Population, list};
use crate::workload::{Body, Shape, Workload};

pub(super) fn spawn(workload: Workload, count: u32) -> Option<Box<dyn Population>> {
    // It has only memory composites.
    let shape = matches!(workload, Workload::Errand | Workload::Deep).then(|| workload.shape())??;
    list(count, || translate(&shape), |body, tree, _| _ = tree.update(body))
}

fn translate(shape: &Shape) -> Box<dyn Bhv<Context = Body>> {
    match *shape {
        Shape::Sequence { ref children, .. } => Box::new(Seq::with_nodes(children.iter().map(translate).collect())),
        Shape::Selector { ref children, .. } => Box::new(Sel::with_nodes(children.iter().map(translate).collect())),
        Shape::Is(k) => Box::new(bhv::cond(move |body: &Body| body.is(k))),
        Shape::Work(k) => Box::new(bhv::async_action(
            move |body: &mut Body| if body.work(k) { Status::Success } else { Status::Running },
        )),
    }
}
