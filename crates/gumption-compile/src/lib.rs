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
