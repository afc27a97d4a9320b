//! Compiles trees ahead of time, for `#[gumption::tasks(compile("trees/guard.bt"))]`. A game only depends on it.
//!
//! It generates the plain steady tick and no rule: a `match` on the running leaf, with direct calls of the game's tasks.

mod files;
mod onward;
mod steady;
mod tasks;
mod tree;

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
    let (outlines, paths) = request.outlines(&tasks)?;
    let (mut trees, mut first_op, mut steady) = (Vec::new(), 1, steady::Steady::default());
    for outline in &outlines {
        trees.push(tree::Tree::new(outline, &tasks, first_op));
        first_op += outline.ops.len() as u32;
    }
    let entries: Vec<_> = trees.iter().map(|tree| tree.entry(&steady.add(tree))).collect();
    let (steady, onward) = (steady.body(), onward::body(&trees));
    let names = quote! {
        use ::core::{ops::ControlFlow::{Break, Continue}, option::Option::{None, Some}};
        use ::gumption::{__private::{Onward, Quick}, Context, Tasks};
    };
    Ok(quote! {
        const COMPILED: &'static [::gumption::__private::Compiled] = {
            // So that an edit to a file compiles it again.
            #(let _ = ::core::include_bytes!(#paths);)*
            &[#(#entries),*]
        };

        #[allow(unused)]
        #[inline(always)]
        fn steady_tick<Q: ::gumption::__private::Quick<Self::Family, Self::Call>>(
            arm: u32,
            mut agent: Q,
            context: &mut ::gumption::Context<'_, '_, '_, Self>,
        ) -> Q::Outcome {
            #names
            #steady
        }

        #[allow(unused)]
        #[inline(always)]
        fn follow<O: ::gumption::__private::Onward<Self::Family, Self::Call>>(
            op: u32,
            agent: &mut O,
            context: &mut ::gumption::Context<'_, '_, '_, Self>,
        ) -> O::Outcome {
            #names
            #onward
        }
    })
}

#[cfg(test)]
mod tests {
    use quote::quote;
    use syn::parse::Parser;

    fn errors(file: &str) -> Vec<String> {
        let tasks = quote!(("sees" 1 "Condition" "Task0" []) ("chase" 3 "Action" "Task1" [] ("speed" "f32" false)));
        let error = super::items.parse2(quote!((#file) (own) { #tasks })).unwrap_err();
        error.into_iter().map(|error| error.to_string()).collect()
    }

    #[test]
    fn each_mistake_is_an_error_with_its_line() {
        let [task, setting] = &errors("tests/mistakes.bt")[..] else { panic!() };
        assert!(task.contains("tests/mistakes.bt:3:5") && task.contains("did you mean `sees"), "{task}");
        assert!(
            setting.contains("tests/mistakes.bt:4:11") && setting.contains("`speed` must be a number"),
            "{setting}"
        );
    }

    #[test]
    fn a_missing_file_is_named() {
        assert!(matches!(&errors("tests/none.bt")[..], [error] if error.contains("tests/none.bt")));
    }
}
