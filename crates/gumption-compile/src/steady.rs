//! The steady tick of all a context's trees: a `match` on the running leaf's guards, and then one on its action.
//!
//! Leaves with the same guards and the same task share an arm. That keeps the game's loop small, and spares the
//! processor a jump that it could not predict.

use gumption::__private::GuardOutline;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::tree::Tree;

/// The most guards that are put in the game's loop. Further ones are in functions of their own.
const MOST_INLINED: usize = 128;

#[derive(Default)]
pub(crate) struct Steady {
    /// Each as the text of its guards, and its action.
    known: Vec<(String, usize)>,
    arms: Vec<TokenStream>,
    functions: Vec<TokenStream>,
    /// The number of each task. `None` is a wait.
    actions: Vec<Option<u64>>,
    inlined: usize,
}

impl Steady {
    /// Returns the arm of each op, or zero.
    pub(crate) fn add(&mut self, tree: &Tree<'_>) -> Vec<u32> {
        let ops = tree.outline.ops.iter();
        ops.map(|op| op.leaf.as_ref().map_or(0, |guards| self.arm(tree, guards, op.call.map(|call| tree.number(call)))))
            .collect()
    }

    fn arm(&mut self, tree: &Tree<'_>, guards: &[GuardOutline], action: Option<u64>) -> u32 {
        let tests = (1_u8..).zip(guards).map(|(place, guard)| match *guard {
            GuardOutline::Fact(kind) => quote!(if !agent.holds::<#kind>(#place) { #place } else),
            GuardOutline::Task(pc, expected) => {
                let test = tree.call(quote!(test), pc);
                quote!(if #test != #expected { #place } else)
            }
        });
        let failed = quote!(#(#tests)* { 0_u8 });
        let (action, _) = find_or_add(&mut self.actions, action);
        let (index, is_new) = find_or_add(&mut self.known, (failed.to_string(), action));
        let arm = index as u32 + 1;
        if is_new {
            let failed = self.place(arm, guards, failed);
            self.arms.push(quote!(#arm => {
                if let Break(outcome) = agent.begin() { return outcome; }
                match #failed { 0 => #action, place => return agent.surprised(place) }
            }));
        }
        arm
    }

    /// The code itself, or a call of it. Facts take too much room for the game's loop.
    fn place(&mut self, arm: u32, guards: &[GuardOutline], code: TokenStream) -> TokenStream {
        if guards.iter().all(|guard| matches!(guard, GuardOutline::Task(..)))
            && self.inlined + guards.len() <= MOST_INLINED
        {
            self.inlined += guards.len();
            return quote!({ #code });
        }
        let name = format_ident!("guards_{arm}");
        self.functions.push(quote! {
            #[inline(never)]
            fn #name<T: Tasks<Call = __Call>>(mut agent: impl Quick<T::Family, __Call>, context: &mut Context<'_, '_, '_, T>) -> u8 {
                #code
            }
        });
        quote!(#name::<Self>(agent.aside(), context))
    }

    pub(crate) fn body(&self) -> TokenStream {
        let Self { arms, functions, .. } = self;
        let actions = self.actions.iter().enumerate().map(|(index, action)| match action {
            Some(number) => quote!(#index => agent.act::<#number>(context),),
            None => quote!(#index => agent.wait(),),
        });
        quote! {
            #(#functions)*
            let action: usize = match arm { #(#arms)* _ => usize::MAX };
            match action { #(#actions)* _ => agent.interpret(context) }
        }
    }
}

/// Its index, and whether it is new.
fn find_or_add<V: PartialEq>(list: &mut Vec<V>, item: V) -> (usize, bool) {
    let known = list.iter().position(|known| *known == item);
    list.extend(known.is_none().then_some(item));
    (known.unwrap_or(list.len() - 1), known.is_none())
}
