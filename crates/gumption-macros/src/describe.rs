//! Tells `gumption-compile` of a context's tasks, which may be in several blocks.
//!
//! A macro sees only its own block. So each group leaves a macro under its name that adds its tasks to a list, and
//! `collect_tasks!` goes from one to the next:
//!
//! ```text
//! (what to do then) [(the groups still to ask) ...] (how its calls are made) {its tasks} ...
//! ```

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, Ident, Path, Result, bracketed, parenthesized,
    parse::{ParseStream, Parser},
};

use crate::{
    groups::Groups,
    model::{Parameter, Task},
};

/// The items of a `Tasks` implementation that has compiled trees.
pub(crate) fn for_compiling(trees: &TokenStream, tasks: &[Task], groups: &Groups) -> TokenStream {
    let (pending, tasks) = (groups.pending(|path, variant| quote!(#variant #path)), list(tasks));
    quote!(::gumption::__private::collect_tasks! { (compile #trees) [#pending] (own) #tasks })
}

/// The group's macro. The groups that it includes cannot be named from elsewhere, so neither can their calls.
pub(crate) fn group(name: &Ident, tasks: &[Task], groups: &Groups) -> TokenStream {
    let (pending, tasks) = (groups.pending(|_, _| quote!()), list(tasks));
    quote!(::gumption::__private::collect_tasks! { (define #name) [#pending] #tasks })
}

/// `(name number kind variant [traits] (setting type has_default) ...)` for each. One under `#[cfg]` may have no variant.
fn list(tasks: &[Task]) -> TokenStream {
    let tasks = tasks.iter().enumerate().map(|(index, task)| {
        let (name, number, kind, method) = (&task.name, task.number(), format!("{:?}", task.kind), &task.method);
        let variant = if method.cfgs.is_empty() { format!("Task{index}") } else { String::new() };
        let output = method.output.to_token_stream().to_string();
        let traits = [
            ("state", method.state().is_some() || method.is_async),
            ("sleeps", method.is_async || output.contains("Progress")),
            ("draws", method.takes(&Parameter::Random)),
            ("sure", output == "()"),
        ];
        let traits = traits.into_iter().filter(|&(_, has)| has).map(|(name, _)| name);
        let settings = method.settings().map(|setting| {
            let (name, written, has_default) =
                (&setting.name, setting.owned.to_token_stream().to_string(), setting.default.is_some());
            quote!((#name #written #has_default))
        });
        quote!((#name #number #kind #variant [#(#traits)*] #(#settings)*))
    });
    quote!({ #(#tasks)* })
}

pub(crate) fn collect(input: TokenStream) -> Result<TokenStream> {
    let parse = |input: ParseStream<'_>| {
        let (then, pending, next);
        parenthesized!(then in input);
        bracketed!(pending in input);
        let (verb, rest, blocks): (Ident, TokenStream, TokenStream) = (then.parse()?, then.parse()?, input.parse()?);
        if pending.is_empty() {
            return Ok(if verb == "compile" {
                quote!(::gumption_compile::trees! { (#rest) #blocks })
            } else {
                define(&syn::parse2(rest)?, &blocks)
            });
        }
        parenthesized!(next in pending);
        let (cfgs, path, header) =
            (next.call(Attribute::parse_outer)?, next.call(Path::parse_mod_style)?, next.parse::<TokenTree>()?);
        let conditions = cfgs.iter().filter_map(|cfg| Some(&cfg.meta.require_list().ok()?.tokens));
        let pending: TokenStream = pending.parse()?;
        Ok(quote! {
            #(#cfgs)*
            #path! { (#verb #rest) [#pending] #blocks #header }
            #[cfg(not(all(#(#conditions),*)))]
            ::gumption::__private::collect_tasks! { (#verb #rest) [#pending] #blocks }
        })
    };
    parse.parse2(input)
}

fn define(name: &Ident, blocks: &TokenStream) -> TokenStream {
    let own = format_ident!("__tasks_of_{name}");
    quote! {
        #[allow(unused_macros)]
        macro_rules! #own {
            ($($earlier:tt)*) => { ::gumption::__private::collect_tasks! { $($earlier)* #blocks } };
        }
        #[allow(unused_imports)]
        pub(crate) use #own as #name;
    }
}
