//! The code of one tree: an arm for each leaf, and a function for each op that can follow one with no interpreter.

use std::collections::BTreeSet;

use gumption::__private::{GuardOutline, OpOutline, Outline, Start};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::tasks::Task;

/// Where a run of the root starts.
const START: u32 = 2;

/// A function calls the next op's only within a stretch of so many, which bounds the stack of an unoptimised build.
const STRETCH: u32 = 256;

pub(crate) struct Tree<'a> {
    outline: &'a Outline,
    tasks: &'a [Task],
    first_arm: u32,
    /// By use of a task.
    literals: Vec<Option<TokenStream>>,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(outline: &'a Outline, tasks: &'a [Task], first_arm: u32) -> Self {
        let literals = outline.calls.iter().map(|call| tasks[call.task].call(call.settings.as_ref()?)).collect();
        Self { outline, tasks, first_arm, literals }
    }

    /// By which a behavior finds it.
    pub(crate) fn entry(&self) -> TokenStream {
        let calls: Vec<u32> =
            (0..).zip(&self.literals).filter(|(_, literal)| literal.is_some()).map(|(call, _)| call).collect();
        let (fingerprint, first_arm) = (self.outline.fingerprint(&calls), self.first_arm);
        quote!(::gumption::__private::Compiled { fingerprint: #fingerprint, literal_calls: &[#(#calls),*], first_arm: #first_arm })
    }

    pub(crate) fn arms(&self) -> TokenStream {
        let (first_arm, start) = (self.first_arm, self.enter(START));
        let leaves = (0..).zip(&self.outline.ops).filter_map(|(pc, op): (u32, _)| {
            let (cost, guards) = op.leaf.as_ref()?;
            let (arm, cost, leaf) = (first_arm + pc, u64::from(*cost), self.leaf(pc, op));
            let guards = (1_u8..).zip(guards).map(|(place, guard)| {
                let holds = match *guard {
                    GuardOutline::Fact(kind) => quote!(agent.holds::<#kind>(#place)),
                    GuardOutline::Task(pc, expected) => {
                        let test = self.call(quote!(test), pc);
                        quote!(#test == #expected)
                    }
                };
                quote!(if !(#holds) { return agent.surprised(#place); })
            });
            Some(quote!(#arm => {
                if let Break(outcome) = agent.begin(#cost) { return outcome; }
                #(#guards)*
                #leaf
            }))
        });
        quote! {
            #first_arm => match agent.begin_afresh() { Break(outcome) => outcome, Continue(()) => #start },
            #(#leaves)*
        }
    }

    fn leaf(&self, pc: u32, op: &OpOutline) -> TokenStream {
        if op.call.is_none() {
            return quote!(agent.wait());
        }
        let act = self.call(quote!(act), pc);
        if op.start != Start::Action {
            return quote!(match #act { Break(outcome) => outcome, Continue(result) => agent.finished(result) });
        }
        let [failed, succeeded] = op.exits.map(|exit| self.enter(exit));
        quote!(match #act { Break(outcome) => outcome, Continue(false) => #failed, Continue(true) => #succeeded })
    }

    pub(crate) fn functions(&self) -> TokenStream {
        let ends_here = |op: &&OpOutline| op.leaf.is_some() && op.start == Start::Action;
        let mut pending: BTreeSet<u32> =
            self.outline.ops.iter().filter(ends_here).flat_map(|op| op.exits).chain([START]).collect();
        let mut functions = Vec::new();
        // Functions only call those of later ops.
        while let Some(pc) = pending.pop_first() {
            let op = &self.outline.ops[pc as usize];
            let result = match op.start {
                Start::Test => self.call(quote!(test), pc),
                Start::Action => {
                    let start = self.call(quote!(start), pc);
                    quote!(match #start { Break(outcome) => return outcome, Continue(result) => result })
                }
                _ => continue,
            };
            let [failed, succeeded] = op.exits.map(|exit| {
                let is_near = exit > pc && exit / STRETCH == pc / STRETCH;
                pending.extend(is_near.then_some(exit));
                self.go_to(exit, is_near, quote!(T))
            });
            let name = self.function(pc);
            functions.push(quote! {
                #[inline]
                fn #name<T: ::gumption::Tasks<Call = __Call>, Q: Quick<T::Family, __Call>>(
                    agent: &mut Q,
                    context: &mut ::gumption::Context<'_, '_, '_, T>,
                ) -> Q::Outcome {
                    if let Break(outcome) = agent.spend(#pc) { return outcome; }
                    let result = #result;
                    if result { #succeeded } else { #failed }
                }
            });
        }
        quote!(#(#functions)*)
    }

    /// From an arm, once no leaf is running.
    fn enter(&self, pc: u32) -> TokenStream {
        let go = self.go_to(pc, true, quote!(Self));
        quote!({ let agent = &mut agent.onward(); #go })
    }

    fn go_to(&self, pc: u32, may_call: bool, context: TokenStream) -> TokenStream {
        let name = self.function(pc);
        match self.outline.ops[pc as usize].start {
            Start::Test | Start::Action if may_call => quote!(#name::<#context, _>(agent, context)),
            Start::Success => quote!(agent.end(true)),
            Start::Failure => quote!(agent.end(false)),
            _ => quote!(agent.hand_over(#pc)),
        }
    }

    fn function(&self, pc: u32) -> syn::Ident {
        format_ident!("op_{}", self.first_arm + pc)
    }

    /// Of the task at an op.
    fn call(&self, method: TokenStream, pc: u32) -> TokenStream {
        let OpOutline { site, call, .. } = self.outline.ops[pc as usize];
        let call = call.unwrap_or_default() as usize;
        let number = self.tasks[self.outline.calls[call].task].number;
        let literal = self.literals[call].as_ref().map_or(quote!(None), |literal| quote!(Some(#literal)));
        quote!(agent.#method::<#number>((#pc, #site, #literal), context))
    }
}
