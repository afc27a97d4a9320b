//! Writes the `Tasks` implementation: an enum of each task's typed settings, and a `match` on it for each kind of call.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, Ident, ItemImpl, Lifetime, Result, Type, spanned::Spanned, visit_mut::VisitMut};

use crate::model::{Kind, Method, Parameter, Passing, Task};

pub(crate) fn implement(block: &ItemImpl, tasks: &[Task]) -> Result<TokenStream> {
    if let Some((_, name, _)) = &block.trait_ {
        return Err(Error::new_spanned(name, "`#[tasks]` goes on the type's own `impl` block, not a trait's"));
    }
    let self_type = &block.self_ty;
    let lent = with_any_lifetimes(self_type)?;
    let (generics, _, where_clause) = block.generics.split_for_impl();

    let each = |part: fn(&Task, &Ident) -> Option<TokenStream>| -> TokenStream {
        let parts = tasks.iter().enumerate().filter_map(|(index, task)| {
            let (cfgs, part) = (&task.method.cfgs, part(task, &format_ident!("Task{index}"))?);
            Some(quote!(#(#cfgs)* #part,))
        });
        parts.collect()
    };
    let (variants, specs, preparers) = (each(variant), each(spec), each(preparer));
    let (tests, scores, acts, aborts) = (each(test), each(score), each(act), each(abort));

    Ok(quote! {
        #[allow(clippy::all, private_interfaces, unreachable_patterns, unreachable_pub, unused_variables)]
        const _: () = {
            use ::gumption::__private as __gumption;

            #[derive(Clone)]
            pub enum __Call { #variants }

            impl #generics ::gumption::Tasks for #self_type #where_clause {
                type Family = dyn for<'__a, '__b, '__c> __gumption::Lend<'__a, '__b, '__c, Context = #lent>;
                type Call = __Call;

                fn specs() -> __gumption::Vec<::gumption::TaskSpec> {
                    __gumption::Vec::from([#specs])
                }

                fn prepare(task: usize, arguments: &mut __gumption::Arguments) -> ::core::option::Option<__gumption::Prepared<__Call>> {
                    let preparers: &[fn(&mut __gumption::Arguments) -> ::core::option::Option<__gumption::Prepared<__Call>>] = &[#preparers];
                    preparers.get(task)?(arguments)
                }

                #[inline(always)]
                fn test(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>, memory: &mut __gumption::Memory<'_>) -> bool {
                    match call { #tests _ => false }
                }

                #[inline(always)]
                fn score(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>) -> f64 {
                    match call { #scores _ => 0.0 }
                }

                #[inline(always)]
                fn act(
                    call: &__Call,
                    context: &mut ::gumption::Context<'_, '_, '_, Self>,
                    tick: &mut ::gumption::Tick,
                    memory: &mut __gumption::Memory<'_>,
                ) -> ::gumption::Status {
                    match call { #acts _ => ::gumption::Status::Failure }
                }

                fn abort(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>, memory: &mut __gumption::Memory<'_>) {
                    match call { #aborts _ => {} }
                }
            }
        };
    })
}

/// The type with each of its lifetimes replaced by one of the family's.
fn with_any_lifetimes(self_type: &Type) -> Result<Type> {
    struct Replace(usize);

    impl VisitMut for Replace {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if lifetime.ident != "static" {
                *lifetime = Lifetime::new(["'__a", "'__b", "'__c"][self.0 % 3], Span::call_site());
                self.0 += 1;
            }
        }
    }

    let (mut lent, mut replace) = (self_type.clone(), Replace(0));
    replace.visit_type_mut(&mut lent);
    if replace.0 > 3 { Err(Error::new_spanned(self_type, "a context has at most three lifetimes")) } else { Ok(lent) }
}

fn variant(task: &Task, name: &Ident) -> Option<TokenStream> {
    let fields = task.method.settings().map(|setting| &setting.owned);
    Some(quote!(#name(#(#fields),*)))
}

fn spec(task: &Task, _: &Ident) -> Option<TokenStream> {
    let Task { name, doc, .. } = task;
    let kind = match task.kind {
        Kind::Condition => quote!(Condition),
        Kind::Instant => quote!(Instant),
        Kind::Action => quote!(Action),
        Kind::Scorer => quote!(Scorer),
    };
    let settings = task.method.settings().map(|setting| {
        let (name, owned, doc, default) = (&setting.name, &setting.owned, &setting.doc, setting.default.iter());
        quote_spanned!(owned.span()=> ::gumption::Setting::<#owned>::new(#name).doc(#doc) #(.default(#default))*)
    });
    Some(quote!(::gumption::TaskSpec::new(#name, ::gumption::TaskKind::#kind, #doc) #(.with(#settings))*))
}

fn preparer(task: &Task, name: &Ident) -> Option<TokenStream> {
    // With the setting's span the name would be hidden from us, if the type came through `macro_rules!`.
    let arguments = quote!(arguments);
    let values = task.method.settings().map(|setting| quote_spanned!(setting.owned.span()=> #arguments.take()?));
    let state = task.method.state().map_or(
        quote!(__gumption::StateType::of::<()>()),
        |state| quote_spanned!(state.span()=> __gumption::StateType::of::<#state>()),
    );
    let output = &task.method.output;
    let explains =
        if task.kind == Kind::Scorer { quote!(false) } else { quote!(<#output as ::gumption::Outcome>::EXPLAINS) };
    Some(
        quote!(|arguments| ::core::option::Option::Some(__gumption::Prepared { call: __Call::#name(#(#values),*), state: #state, explains: #explains })),
    )
}

fn test(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call) = (pattern(task, name), call(task, &task.method));
    let verdict = quote_spanned!(task.method.output.span()=> ::gumption::Verdict::into_bool);
    matches!(task.kind, Kind::Condition | Kind::Instant).then(|| quote!(#pattern => #verdict(#call, memory)))
}

fn score(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call) = (pattern(task, name), call(task, &task.method));
    (task.kind == Kind::Scorer).then(|| quote!(#pattern => f64::from(#call)))
}

fn act(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call) = (pattern(task, name), call(task, &task.method));
    (task.kind == Kind::Action).then(|| quote!(#pattern => ::gumption::Outcome::into_status(#call, memory)))
}

fn abort(task: &Task, name: &Ident) -> Option<TokenStream> {
    let pattern = pattern(task, name);
    let calls = task.aborts.iter().map(|handler| {
        let (cfgs, call) = (&handler.cfgs, call(task, handler));
        quote!(#(#cfgs)* let () = #call;)
    });
    (!task.aborts.is_empty()).then(|| quote!(#pattern => { #(#calls)* }))
}

fn pattern(task: &Task, name: &Ident) -> TokenStream {
    let fields = task.method.settings().map(|setting| field(&setting.name));
    quote!(__Call::#name(#(#fields),*))
}

fn field(setting: &str) -> Ident {
    format_ident!("__{setting}")
}

/// Calls the task's method, or its abort handler.
fn call(task: &Task, method: &Method) -> TokenStream {
    let arguments = method.parameters.iter().map(|parameter| match parameter {
        Parameter::Tick => quote!(tick),
        Parameter::State(_) => quote!(state),
        Parameter::Setting(setting) => {
            let field = field(&setting.name);
            match setting.passing {
                Passing::Clone => quote!(::core::clone::Clone::clone(#field)),
                Passing::Reference => quote!(#field),
                Passing::OptionalStr => quote!(#field.as_deref()),
            }
        }
    });
    // By path, since with a dot a trait's method of the same name, such as `into`, could win.
    let ident = &method.ident;
    let call = quote!(<::gumption::Context<'_, '_, '_, Self>>::#ident(context, #(#arguments),*));
    match method.state().and(task.method.state()) {
        Some(state) => quote!(memory.with_state(|state: &mut #state| #call)),
        None => call,
    }
}
