//! The two ways to lend a system parameter to agents: to all at once, or to one at a time.

use std::{marker::PhantomData, sync::Mutex};

use bevy_ecs::{
    batching::BatchingStrategy,
    prelude::*,
    query::{IterQueryData, QueryItem},
    system::{SystemParam, SystemParamItem},
    world::CommandQueue,
};

use crate::lock::lock;

/// Fewer agents than this are not worth waking a thread for.
const LEAST_BATCH: usize = 64;

/// What an [`Actor::Param`](crate::Actor::Param) can be.
///
/// Any system parameter is lent as `&`, and agents tick in parallel. Inside [`Serial`] it is lent as `&mut`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an actor's `Param`",
    note = "use a system parameter with `'static` lifetimes; one that threads cannot share goes in `Serial<...>`"
)]
pub trait Access: 'static {
    /// The system parameter.
    type Param: SystemParam + 'static;

    /// The reference to it that an agent gets.
    type Lent<'a, 'w: 'a, 's: 'a>;

    #[doc(hidden)]
    fn lend<'a, 'w: 'a, 's: 'a>(param: &'a mut SystemParamItem<'w, 's, Self::Param>) -> Self::Lent<'a, 'w, 's>;

    #[doc(hidden)]
    fn visit_all<V: Visitor<Self>>(
        visitor: &V,
        query: &mut Query<V::Data>,
        param: &mut SystemParamItem<Self::Param>,
        commands: &mut Commands,
    );
}

/// What is done with each item of a query. A closure could not be generic over the lifetimes.
pub trait Visitor<A: Access + ?Sized>: Sync {
    type Data: IterQueryData + 'static;

    fn visit<'a, 'data: 'a, 'w: 'a, 's: 'a>(
        &self,
        item: QueryItem<'data, '_, Self::Data>,
        param: A::Lent<'a, 'w, 's>,
        commands: &'a mut Commands,
    );
}

impl<P: SystemParam + 'static> Access for P
where
    for<'w, 's> SystemParamItem<'w, 's, P>: Sync,
{
    type Param = P;
    type Lent<'a, 'w: 'a, 's: 'a> = &'a SystemParamItem<'w, 's, P>;

    fn lend<'a, 'w: 'a, 's: 'a>(param: &'a mut SystemParamItem<'w, 's, P>) -> Self::Lent<'a, 'w, 's> {
        param
    }

    fn visit_all<V: Visitor<Self>>(
        visitor: &V,
        query: &mut Query<V::Data>,
        param: &mut SystemParamItem<P>,
        commands: &mut Commands,
    ) {
        let mut first = None;
        let end = Mutex::new(Some(&mut first));
        query.par_iter_mut().batching_strategy(BatchingStrategy::new().min_batch_size(LEAST_BATCH)).for_each_init(
            || Batch::add(&end),
            |queue, item| visitor.visit(item, &*param, &mut commands.rebound_to(queue)),
        );
        while let Some(mut batch) = first {
            commands.append(&mut batch.queue);
            first = batch.next;
        }
    }
}

/// The commands of the agents that one thread ticks in one go.
///
/// They are a list, so that a thread holds a plain reference. With a guard or a queue of its own, which has to be
/// dropped, Bevy's loop passes every item through memory, and ticks take far longer.
#[derive(Default)]
struct Batch {
    queue: CommandQueue,
    next: Option<Box<Self>>,
}

impl Batch {
    fn add<'a>(end: &Mutex<Option<&'a mut Option<Box<Self>>>>) -> &'a mut CommandQueue {
        let mut end = lock(end);
        let Self { queue, next } = &mut **end.take().expect("a list has an end").insert(Box::default());
        *end = Some(next);
        queue
    }
}

/// Lends the system parameter `P` as `&mut`, for tasks that write to a resource, a message or another entity.
///
/// The agents then tick one after another, and their commands apply in that order.
pub struct Serial<P>(PhantomData<fn() -> P>);

impl<P: SystemParam + 'static> Access for Serial<P> {
    type Param = P;
    type Lent<'a, 'w: 'a, 's: 'a> = &'a mut SystemParamItem<'w, 's, P>;

    fn lend<'a, 'w: 'a, 's: 'a>(param: &'a mut SystemParamItem<'w, 's, P>) -> Self::Lent<'a, 'w, 's> {
        param
    }

    fn visit_all<V: Visitor<Self>>(
        visitor: &V,
        query: &mut Query<V::Data>,
        param: &mut SystemParamItem<P>,
        commands: &mut Commands,
    ) {
        query.iter_mut().for_each(|item| visitor.visit(item, &mut *param, commands));
    }
}
