//! Compiles trees ahead of time, for `#[gumption::tasks(compile("trees/guard.bt"))]`. A game only depends on it.
//!
//! It generates the plain steady tick and no rule: a `match` on the running leaf, with direct calls of the game's tasks.

mod code;
mod files;
mod tasks;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Result, parenthesized, parse::ParseStream};

/// The items of a `Tasks` implementation. `#[gumption::tasks]` calls it, with the files and the context's tasks.
#[doc(hidden)]
#[proc_macro]
pub fn trees(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse::Parser::parse(items, input).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn items(input: ParseStream<'_>) -> Result<TokenStream> {
    let list;
    parenthesized!(list in input);
    let (request, tasks) = (list.parse::<files::Request>()?, tasks::read(input)?);
    let (mut trees, mut first_arm) = (Vec::new(), 1);
    let (outlines, paths) = request.outlines(&tasks)?;
    for outline in &outlines {
        trees.push(code::Tree::new(outline, &tasks, first_arm));
        first_arm += outline.ops.len() as u32;
    }
    let (entries, arms) = (trees.iter().map(code::Tree::entry), trees.iter().map(code::Tree::arms));
    let functions = trees.iter().map(code::Tree::functions);
    Ok(quote! {
        const COMPILED: &'static [::gumption::__private::Compiled] = {
            // So that an edit to a file compiles it again.
            #(let _ = ::core::include_bytes!(#paths);)*
            &[#(#entries),*]
        };

        #[inline(always)]
        fn steady_tick<Q: ::gumption::__private::Quick<Self::Family, Self::Call>>(
            arm: u32,
            mut agent: Q,
            context: &mut ::gumption::Context<'_, '_, '_, Self>,
        ) -> Q::Outcome {
            use ::core::{ops::ControlFlow::{Break, Continue}, option::Option::{None, Some}};
            use ::gumption::__private::Quick;

            #(#functions)*
            match arm {
                #(#arms)*
                _ => agent.interpret(context),
            }
        }
    })
}
