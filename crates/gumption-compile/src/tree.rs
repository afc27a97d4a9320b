//! One tree's outline, with its calls as code.

use gumption::__private::{OpOutline, Outline};
use proc_macro2::TokenStream;
use quote::quote;

use crate::tasks::Task;

pub(crate) struct Tree<'a> {
    pub outline: &'a Outline,
    /// Ops are numbered through all the context's trees, from 1.
    pub first_op: u32,
    tasks: &'a [Task],
    /// By use of a task.
    literals: Vec<Option<TokenStream>>,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(outline: &'a Outline, tasks: &'a [Task], first_op: u32) -> Self {
        let literals = outline.calls.iter().map(|call| tasks[call.task].call(call.settings.as_ref()?)).collect();
        Self { outline, first_op, tasks, literals }
    }

    /// By which a behavior finds it.
    pub(crate) fn entry(&self, arms: &[u32]) -> TokenStream {
        let calls: Vec<u32> =
            (0..).zip(&self.literals).filter(|(_, literal)| literal.is_some()).map(|(call, _)| call).collect();
        let (fingerprint, first_op) = (self.outline.fingerprint(&calls), self.first_op);
        quote!(::gumption::__private::Compiled {
            fingerprint: #fingerprint,
            literal_calls: &[#(#calls),*],
            arms: &[#(#arms),*],
            first_op: #first_op,
        })
    }

    /// That of the task of a use.
    pub(crate) fn number(&self, call: u32) -> u64 {
        self.tasks[self.outline.calls[call as usize].task].number
    }

    /// Of the task at an op.
    pub(crate) fn call(&self, method: TokenStream, pc: u32) -> TokenStream {
        let OpOutline { site, call, .. } = self.outline.ops[pc as usize];
        let call = call.unwrap_or_default();
        let (number, literal) = (self.number(call), self.literals[call as usize].as_ref());
        let literal = literal.map_or(quote!(None), |literal| quote!(Some(#literal)));
        quote!(agent.#method::<#number>((#pc, #site, #literal), context))
    }
}
