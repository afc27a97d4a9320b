//! Finds the tasks that cannot write a key, so that agents which share a blackboard can tick side by side.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{FnArg, Ident, ImplItemFn, Pat, Type};

/// The methods of `Tick`, `Co` and `Blackboard` that lead to no write.
const HARMLESS: &[&str] = &[
    "cancellation",
    "dt",
    "elapsed",
    "get",
    "is_first",
    "next_tick",
    "read",
    "recall",
    "remember",
    "request_reset",
    "seconds",
    "thread",
    "until",
    "wait",
    "with",
    "woken",
];

/// `leads_to_keys` tells, for each parameter after `self`, whether it is a `Tick`, a `Co` or a `Blackboard`.
pub(crate) fn may_write(function: &ImplItemFn, leads_to_keys: impl Iterator<Item = bool>) -> bool {
    let typed =
        function.sig.inputs.iter().filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
    typed.zip(leads_to_keys).filter(|&(_, leads)| leads).any(|(input, _)| match (&*input.pat, &*input.ty) {
        (Pat::Wild(_), _) => false,
        (_, Type::Reference(reference)) if reference.mutability.is_none() => false,
        (Pat::Ident(pattern), _) => escapes(&pattern.ident, function.block.to_token_stream()),
        _ => true,
    })
}

/// Whether a name is used for anything but calls of harmless methods.
fn escapes(name: &Ident, tokens: TokenStream) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(index, token)| match (token, &tokens[index + 1..]) {
        (TokenTree::Group(group), _) => escapes(name, group.stream()),
        (TokenTree::Ident(used), [TokenTree::Punct(dot), TokenTree::Ident(method), ..]) if dot.as_char() == '.' => {
            used == name && !HARMLESS.iter().any(|harmless| method == harmless)
        }
        (TokenTree::Ident(used), _) => used == name,
        _ => false,
    })
}
