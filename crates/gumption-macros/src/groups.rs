//! Several blocks for one context: the attribute's `group` and `include`, and the code that joins the blocks.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{
    Attribute, Ident, ItemImpl, Path, Result, Token,
    meta::ParseNestedMeta,
    parenthesized,
    parse::{Parse, ParseStream},
    spanned::Spanned,
};

use crate::model::Task;

/// The attribute's arguments.
#[derive(Default)]
pub(crate) struct Groups {
    /// The group that this block is. The main block is none.
    pub own: Option<Ident>,
    included: Vec<Included>,
}

struct Included {
    cfgs: Vec<Attribute>,
    path: Path,
}

impl Parse for Included {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        Ok(Self { cfgs: input.call(Attribute::parse_outer)?, path: input.parse()? })
    }
}

impl Groups {
    pub(crate) fn read(&mut self, argument: &ParseNestedMeta<'_>) -> Result<()> {
        if argument.path.is_ident("group") && self.own.is_none() {
            self.own = Some(argument.value()?.parse()?);
        } else if argument.path.is_ident("include") {
            let list;
            parenthesized!(list in argument.input);
            self.included.extend(list.parse_terminated(Included::parse, Token![,])?);
        } else {
            return Err(argument
                .error("expected one `group = Name`, `include(module::Name, ...)` or `compile(\"file.bt\", ...)`"));
        }
        Ok(())
    }

    /// Code for each included group, from its variant of the block's calls and its implementation of `Group`.
    pub(crate) fn each(&self, part: impl Fn(&Path, Ident, TokenStream) -> TokenStream) -> TokenStream {
        let parts = self.included.iter().enumerate().map(|(index, Included { cfgs, path })| {
            let group = quote_spanned!(path.span()=> <Self as ::gumption::__private::Group<#path>>);
            let part = part(path, format_ident!("Group{index}"), group);
            quote!(#(#cfgs)* #part)
        });
        parts.collect()
    }

    /// For `collect_tasks!`: each included group, with a header made from its path and its variant.
    pub(crate) fn pending(&self, header: impl Fn(&Path, Ident) -> TokenStream) -> TokenStream {
        let groups = self.included.iter().enumerate().map(|(index, Included { cfgs, path })| {
            let header = header(path, format_ident!("Group{index}"));
            quote!((#(#cfgs)* #path (#header)))
        });
        groups.collect()
    }

    /// The arms of a `match` that pass each group's calls on to it.
    pub(crate) fn forward(&self, call: TokenStream) -> TokenStream {
        self.each(|_, variant, group| quote!(__Call::#variant(call) => #group::#call,))
    }

    /// Items that do nothing but have the compiler check that the blocks fit together.
    pub(crate) fn checks(&self, block: &ItemImpl, tasks: &[Task]) -> Option<TokenStream> {
        let (self_type, (generics, _, where_clause)) = (&block.self_ty, block.generics.split_for_impl());
        let includes = self.each(|path, _, _| {
            quote_spanned!(path.span()=> impl #generics ::gumption::__private::Includes<#path> for #self_type #where_clause {})
        });
        (self.own.is_some() || !self.included.is_empty()).then(|| {
            let names = claim_names(tasks);
            quote! {
                #includes
                #[allow(dead_code, non_upper_case_globals)]
                impl #generics #self_type #where_clause { #names }
            }
        })
    }
}

/// A constant for each task's name. If another block has the name too, the compiler points at both methods.
fn claim_names(tasks: &[Task]) -> TokenStream {
    // One block may have a name several times: for tasks of different kinds, or under `#[cfg]`.
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for task in tasks {
        by_name.entry(task.name.trim_matches('`')).or_default().push(&task.method);
    }
    let constants = by_name.into_iter().map(|(name, methods)| {
        let spell =
            |c: char| if c.is_ascii_alphanumeric() || c == '_' { c.into() } else { format!("_{:x}_", c as u32) };
        let (name, span) = (name.chars().map(spell).collect::<String>(), methods[0].ident.span());
        let name = format_ident!("task_named_{name}", span = span);
        let conditions = methods.iter().map(|method| {
            let cfgs = method.cfgs.iter().filter_map(|cfg| Some(&cfg.meta.require_list().ok()?.tokens));
            quote!(all(#(#cfgs),*))
        });
        let constant = quote_spanned!(span=> const #name: () = (););
        quote!(#[cfg(any(#(#conditions),*))] #constant)
    });
    constants.collect()
}
