//! What follows a leaf that has finished, or starts a run: a function for each task, which calls the next.

use std::collections::BTreeSet;

use gumption::__private::{OpOutline, Start};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::tree::Tree;

/// Where a run of the root starts.
const START: u32 = 2;

/// A function calls the next only within a stretch of so many ops, which bounds the stack of an unoptimised build.
const STRETCH: u32 = 256;

pub(crate) fn body(trees: &[Tree<'_>]) -> TokenStream {
    let (mut functions, mut arms) = (Vec::new(), Vec::new());
    for tree in trees {
        let is_plain = |op: &&OpOutline| op.leaf.is_some() && op.start == Start::Action;
        let mut pending: BTreeSet<u32> =
            tree.outline.ops.iter().filter(is_plain).flat_map(|op| op.exits).chain([START]).collect();
        arms.extend(pending.iter().map(|&pc| {
            let (op, go) = (tree.first_op + pc, go_to(tree, pc, true, quote!(Self)));
            quote!(#op => #go,)
        }));
        // Functions only call those of later ops.
        while let Some(pc) = pending.pop_first() {
            functions.extend(function(tree, pc, &mut pending));
        }
    }
    quote! {
        #(#functions)*
        match op { #(#arms)* _ => agent.interpret(context) }
    }
}

/// `None` unless the op is a task that needs no interpreter. It adds those that it calls.
fn function(tree: &Tree<'_>, pc: u32, called: &mut BTreeSet<u32>) -> Option<TokenStream> {
    let op = &tree.outline.ops[pc as usize];
    let result = match op.start {
        Start::Test => tree.call(quote!(test), pc),
        Start::Action => {
            let start = tree.call(quote!(start), pc);
            quote!(match #start { Break(outcome) => return outcome, Continue(result) => result })
        }
        _ => return None,
    };
    let [failed, succeeded] = op.exits.map(|exit| {
        let is_near = exit > pc && exit / STRETCH == pc / STRETCH;
        called.extend(is_near.then_some(exit));
        go_to(tree, exit, is_near, quote!(T))
    });
    let name = name(tree, pc);
    Some(quote! {
        #[inline]
        fn #name<T: Tasks<Call = __Call>, O: Onward<T::Family, __Call>>(agent: &mut O, context: &mut Context<'_, '_, '_, T>) -> O::Outcome {
            if let Break(outcome) = agent.spend(#pc) { return outcome; }
            let result = #result;
            if result { #succeeded } else { #failed }
        }
    })
}

fn go_to(tree: &Tree<'_>, pc: u32, may_call: bool, context: TokenStream) -> TokenStream {
    let name = name(tree, pc);
    match tree.outline.ops[pc as usize].start {
        Start::Test | Start::Action if may_call => quote!(#name::<#context, _>(agent, context)),
        Start::Success => quote!(agent.end(true)),
        Start::Failure => quote!(agent.end(false)),
        _ => quote!(agent.hand_over(#pc)),
    }
}

fn name(tree: &Tree<'_>, pc: u32) -> syn::Ident {
    format_ident!("op_{}", tree.first_op + pc)
}
