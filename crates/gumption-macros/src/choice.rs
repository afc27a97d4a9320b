//! Writes `FromValue` for an enum of words.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result, ext::IdentExt};

pub(crate) fn implement(item: &DeriveInput) -> Result<TokenStream> {
    const BY_HAND: &str = "only an enum whose variants have no fields can derive `FromValue`; implement it by hand";
    let name = &item.ident;
    let Data::Enum(data) = &item.data else { return Err(Error::new_spanned(name, BY_HAND)) };
    let (mut variants, mut words) = (Vec::new(), Vec::new());
    for variant in &data.variants {
        if !variant.fields.is_empty() {
            return Err(Error::new_spanned(variant, BY_HAND));
        }
        let word = snake_case(&variant.ident.unraw().to_string());
        if words.contains(&word) {
            return Err(Error::new_spanned(&variant.ident, format!("two variants would be `{word}` in a tree")));
        }
        variants.push(&variant.ident);
        words.push(word);
    }
    Ok(quote! {
        impl ::gumption::FromValue for #name {
            fn value_type() -> ::gumption::ValueType {
                ::gumption::ValueType::choice(&[#(#words),*])
            }

            fn from_value(value: ::gumption::Value) -> ::core::option::Option<Self> {
                match value.as_text()? {
                    #(#words => ::core::option::Option::Some(Self::#variants {}),)*
                    _ => ::core::option::Option::None,
                }
            }
        }

        impl ::core::convert::From<#name> for ::gumption::Value {
            fn from(choice: #name) -> Self {
                <Self as ::core::convert::From<&str>>::from(match choice { #(#name::#variants {} => #words,)* })
            }
        }
    })
}

/// A run of capitals is one word: `NPCLeader` is `npc_leader`.
fn snake_case(name: &str) -> String {
    let letters: Vec<_> = name.chars().collect();
    let mut word = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let (before, after) = (letters[..index].last(), letters.get(index + 1));
        let starts_word = |before: &char| !before.is_uppercase() || after.is_some_and(|after| after.is_lowercase());
        if letter.is_uppercase() && before.is_some_and(|before| *before != '_' && starts_word(before)) {
            word.push('_');
        }
        word.extend(letter.to_lowercase());
    }
    word
}
