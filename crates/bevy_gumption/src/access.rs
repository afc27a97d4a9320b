//! The two ways to lend a system parameter to agents: to all at once, or to one at a time.

use std::{marker::PhantomData, mem, sync::Mutex};

use bevy_ecs::{
    batching::BatchingStrategy,
    prelude::*,
    query::{IterQueryData, QueryItem},
    system::{SystemParam, SystemParamItem},
    world::CommandQueue,
};
use bevy_tasks::ComputeTaskPool;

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

    fn turn(item: &QueryItem<'_, '_, Self::Data>) -> Turn;

    /// `IS_INLINED` puts the whole tick in the loop, and only `fold` can be made to take that. `for_each` and Bevy's
    /// parallel loop inline a short body alone, and would pass a long one its item through memory.
    fn visit<'a, 'data: 'a, 'w: 'a, 's: 'a, const IS_INLINED: bool>(
        &self,
        item: QueryItem<'data, '_, Self::Data>,
        param: A::Lent<'a, 'w, 's>,
        commands: &'a mut Commands,
    );
}

/// An agent's place among those that tick together.
pub struct Turn {
    pub entity: Entity,
    /// Commands apply in this order.
    pub number: u64,
    /// Whether it must see what the agents before it have written to a shared blackboard.
    pub is_sharing: bool,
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
        let mut all = Batch::default();
        if is_worth_threads(query) {
            let mut first = None;
            let end = Mutex::new(Some(&mut first));
            query.par_iter_mut().batching_strategy(BatchingStrategy::new().min_batch_size(LEAST_BATCH)).for_each_init(
                || Link::add(&end),
                |batch, item| {
                    let turn = V::turn(&item);
                    batch.take(turn, |queue| visitor.visit::<false>(item, &*param, &mut commands.rebound_to(queue)));
                },
            );
            while let Some(mut link) = first {
                all.queues.append(&mut link.batch.queues);
                all.sharing.append(&mut link.batch.sharing);
                first = link.next;
            }
        } else {
            query.iter_mut().fold(
                (),
                #[inline(always)]
                |(), item| {
                    all.take(
                        V::turn(&item),
                        #[inline(always)]
                        |queue| visitor.visit::<true>(item, &*param, &mut commands.rebound_to(queue)),
                    );
                },
            );
        }

        all.sharing.sort_by_key(|&(number, _)| number);
        for (number, entity) in mem::take(&mut all.sharing) {
            let item = query.get_mut(entity).expect("the query has just given it");
            all.keep(number, |queue| visitor.visit::<false>(item, &*param, &mut commands.rebound_to(queue)));
        }
        all.queues.sort_by_key(|&(number, _)| number);
        all.queues.iter_mut().for_each(|(_, queue)| commands.append(queue));
    }
}

fn is_worth_threads<D: IterQueryData>(query: &mut Query<D>) -> bool {
    let (_, most) = query.iter_mut().size_hint();
    most.is_none_or(|most| most > LEAST_BATCH) && ComputeTaskPool::try_get().is_some_and(|pool| pool.thread_num() > 1)
}

/// What is left to do for the agents that one thread takes in one go.
#[derive(Default)]
struct Batch {
    /// Empty but while an agent ticks.
    queue: CommandQueue,
    /// The commands of each agent that gave any, with its number.
    queues: Vec<(u64, CommandQueue)>,
    /// Those that have yet to tick.
    sharing: Vec<(u64, Entity)>,
}

/// What is rare stays out of line, since Bevy's loop inlines only a short body.
impl Batch {
    /// Ticks an agent now, unless it must wait for its turn.
    #[inline(always)]
    fn take(&mut self, turn: Turn, tick: impl FnOnce(&mut CommandQueue)) {
        if turn.is_sharing { self.put_off(turn.entity, turn.number) } else { self.keep(turn.number, tick) }
    }

    #[inline(always)]
    fn keep(&mut self, number: u64, tick: impl FnOnce(&mut CommandQueue)) {
        tick(&mut self.queue);
        if !self.queue.is_empty() {
            self.set_commands_aside(number);
        }
    }

    #[cold]
    #[inline(never)]
    fn set_commands_aside(&mut self, number: u64) {
        self.queues.push((number, mem::take(&mut self.queue)));
    }

    #[cold]
    #[inline(never)]
    fn put_off(&mut self, entity: Entity, number: u64) {
        self.sharing.push((number, entity));
    }
}

/// Batches are a list, so that a thread holds a plain reference. With a guard or a batch of its own, which has to be
/// dropped, Bevy's loop passes every item through memory, and ticks take far longer.
#[derive(Default)]
struct Link {
    batch: Batch,
    next: Option<Box<Self>>,
}

impl Link {
    fn add<'a>(end: &Mutex<Option<&'a mut Option<Box<Self>>>>) -> &'a mut Batch {
        let mut end = lock(end);
        let Self { batch, next } = &mut **end.take().expect("a list has an end").insert(Box::default());
        *end = Some(next);
        batch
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
        query.iter_mut().fold(
            (),
            #[inline(always)]
            |(), item| visitor.visit::<true>(item, &mut *param, commands),
        );
    }
}
