//! A [`Handler`] for each kind of task, made of closures.
//!
//! The closures are written against `&mut Memory`; [`Binding`](super::Binding) wraps the game's in them.

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::value::Value;

use super::{
    family::{Family, Lent},
    handler::Handler,
    tick::{Memory, TickData},
};

pub(super) trait Shared: Clone + Send + Sync + 'static {}

impl<C: Clone + Send + Sync + 'static> Shared for C {}

/// Defines a function that makes a handler from one closure for each of the given methods.
macro_rules! handler {
    ($name:ident: $($method:ident $Closure:ident ($($argument:ident: $Argument:ty),*) $(-> $Result:ty)?;)+) => {
        pub(super) fn $name<F: Family + ?Sized, A, $($Closure),+>($($method: $Closure),+) -> impl Handler<F, A>
        where
            $($Closure: Fn(&A, &mut Lent<'_, '_, '_, F>, $($Argument),*) $(-> $Result)? + Shared),+
        {
            #[derive(Clone)]
            struct Closures<$($Closure),+> {
                $($method: $Closure),+
            }

            impl<F: Family + ?Sized, A, $($Closure),+> Handler<F, A> for Closures<$($Closure),+>
            where
                $($Closure: Fn(&A, &mut Lent<'_, '_, '_, F>, $($Argument),*) $(-> $Result)? + Shared),+
            {
                $(fn $method(&self, settings: &A, context: &mut Lent<'_, '_, '_, F>, $($argument: $Argument),*) $(-> $Result)? {
                    (self.$method)(settings, context, $($argument),*)
                })+
            }

            Closures { $($method),+ }
        }
    };
}

handler!(tests: test C (memory: &mut Memory<'_>) -> bool;);
handler!(scores: score C (memory: &mut Memory<'_>) -> f64;);
handler!(offers: offer C (index: usize, memory: &mut Memory<'_>) -> Option<Value>;);
handler!(asks: ask C (question: &Question, memory: &mut Memory<'_>) -> Next;);
handler!(acts: act C (tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status; abort D (memory: &mut Memory<'_>); pause E (memory: &mut Memory<'_>););
