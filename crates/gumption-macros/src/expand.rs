//! Writes the `Tasks` implementation: an enum of each task's typed settings, and a `match` on it for each kind of call.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, Ident, ItemImpl, Lifetime, Result, Type, spanned::Spanned, visit_mut::VisitMut};

use crate::{
    describe,
    groups::Groups,
    model::{Hook, Kind, Method, Parameter, Passing, Setting, Task},
};

pub(crate) fn implement(
    block: &ItemImpl,
    tasks: &[Task],
    groups: &Groups,
    trees: Option<TokenStream>,
) -> Result<TokenStream> {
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
    let (variants, specs, needs, readers) = (each(variant), each(spec), each(needs), each(reader));
    let arms = |part: fn(&Task, &Ident) -> Option<TokenStream>, call| {
        TokenStream::from_iter([each(part), groups.forward(call)])
    };
    let tests = arms(test, quote!(test::<TASK>(call, context, memory)));
    let own_tests = arms(own_test, quote!(own_test(call)));
    let scores = arms(score, quote!(score(call, context)));
    let offers = arms(offer, quote!(offer(call, context, index)));
    let asks = arms(ask, quote!(ask(call, context, question, memory)));
    let acts = arms(act, quote!(act::<TASK>(call, context, tick_data, memory)));
    let aborts = arms(|task, name| handle(Hook::Abort, task, name), quote!(abort(call, context, memory)));
    let pauses = arms(|task, name| handle(Hook::Pause, task, name), quote!(pause(call, context, memory)));
    let copies = each(copy);

    // The tasks of included groups are numbered after the block's own.
    let group_variants = groups.each(|path, variant, _| quote!(#variant(#path),));
    let group_copies = groups
        .each(|_, variant, _| quote!(__Call::#variant(call) => __Call::#variant(::core::clone::Clone::clone(call)),));
    let group_specs = groups.each(|_, _, group| quote!(specs.extend(#group::specs());));
    let group_needs = groups.each(|_, _, group| quote!(needs.extend(#group::needs());));
    let group_readers = groups.each(|_, variant, group| {
        quote!(let task = match task.checked_sub(#group::LEN) {
            ::core::option::Option::Some(later) => later,
            ::core::option::Option::None => return #group::read(task, arguments).map(__Call::#variant),
        };)
    });
    let checks = groups.checks(block, tasks);
    if let Some(trees) = trees.as_ref().filter(|_| groups.own.is_some()) {
        return Err(Error::new_spanned(trees, "`compile` goes on the type's main block, which includes this group"));
    }
    let compiled = trees.map(|trees| describe::for_compiling(&trees, tasks, groups));

    // A group's enum of calls has the group's name, which is how another module refers to it.
    let (outside, inside, implemented, items) = match &groups.own {
        Some(name) => {
            let description = describe::group(name, tasks, groups);
            let (own, included) =
                (each(|_, _| Some(quote!(1))), groups.each(|_, _, group| quote!(let len = len + #group::LEN;)));
            (
                quote! {
                    /// A group of tasks, for `#[gumption::tasks(include(...))]`.
                    #[allow(clippy::all, private_interfaces)]
                    pub(crate) enum #name { #variants #group_variants }
                    #description
                },
                quote!(type __Call = #name;),
                quote!(__gumption::Group<#name>),
                quote!(const LEN: usize = { let len = <[u8]>::len(&[#own]); #included len };),
            )
        }
        None => (
            quote!(),
            quote!(pub enum __Call { #variants #group_variants }),
            quote!(::gumption::Tasks),
            quote! {
                type Family = dyn for<'__a, '__b, '__c> __gumption::Lend<'__a, '__b, '__c, Context = #lent>;
                type Call = __Call;
                #compiled
            },
        ),
    };

    Ok(quote! {
        #outside

        #[allow(clippy::all, private_interfaces, unreachable_patterns, unreachable_pub, unused_mut, unused_variables)]
        const _: () = {
            use ::gumption::__private as __gumption;

            #inside
            #checks

            impl ::core::clone::Clone for __Call {
                #[inline]
                fn clone(&self) -> Self {
                    match self { #copies #group_copies _ => ::core::unreachable!() }
                }
            }

            impl #generics #implemented for #self_type #where_clause {
                #items

                fn specs() -> __gumption::Vec<::gumption::TaskSpec> {
                    let mut specs = __gumption::Vec::from([#specs]);
                    #group_specs
                    specs
                }

                fn needs() -> __gumption::Vec<__gumption::Needs> {
                    let mut needs = __gumption::Vec::from([#needs]);
                    #group_needs
                    needs
                }

                fn read(task: usize, arguments: &mut __gumption::Arguments<'_>) -> ::core::option::Option<__Call> {
                    let readers: &[fn(&mut __gumption::Arguments<'_>) -> ::core::option::Option<__Call>] = &[#readers];
                    let ::core::option::Option::Some(task) = task.checked_sub(readers.len()) else {
                        return readers[task](arguments);
                    };
                    #group_readers
                    ::core::option::Option::None
                }

                #[inline(always)]
                fn test<const TASK: u64>(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>, memory: &mut __gumption::Memory<'_>) -> bool {
                    match call { #tests _ => false }
                }

                fn own_test(call: &__Call) -> ::core::option::Option<__gumption::OwnTest<Self::Family>> {
                    match call { #own_tests _ => ::core::option::Option::None }
                }

                #[inline(always)]
                fn score(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>) -> f64 {
                    match call { #scores _ => 0.0 }
                }

                fn offer(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>, index: usize) -> ::core::option::Option<::gumption::Value> {
                    match call { #offers _ => ::core::option::Option::None }
                }

                fn ask(
                    call: &__Call,
                    context: &mut ::gumption::Context<'_, '_, '_, Self>,
                    question: &::gumption::Question,
                    memory: &mut __gumption::Memory<'_>,
                ) -> ::gumption::Next {
                    match call { #asks _ => ::gumption::Next::Failure }
                }

                #[inline(always)]
                fn act<const TASK: u64>(
                    call: &__Call,
                    context: &mut ::gumption::Context<'_, '_, '_, Self>,
                    tick_data: &mut __gumption::TickData,
                    memory: &mut __gumption::Memory<'_>,
                ) -> ::gumption::Status {
                    match call { #acts _ => ::gumption::Status::Failure }
                }

                fn abort(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>, memory: &mut __gumption::Memory<'_>) {
                    match call { #aborts _ => {} }
                }

                fn pause(call: &__Call, context: &mut ::gumption::Context<'_, '_, '_, Self>, memory: &mut __gumption::Memory<'_>) {
                    match call { #pauses _ => {} }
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

/// A function of the setting's type. Each use has the same span, so the compiler reports a wrong type once.
fn of_type(setting: &Setting, function: &str) -> TokenStream {
    let owned = &setting.owned;
    let function = Ident::new(function, owned.span());
    quote_spanned!(owned.span()=> <#owned as ::gumption::__private::SettingType>::#function)
}

/// A clone of the setting that [`pattern`] has bound.
fn copy_of(setting: &Setting) -> TokenStream {
    let (copy, field) = (of_type(setting, "copy"), field(&setting.name));
    quote!(#copy(#field))
}

fn copy(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, copies) = (pattern(task, name), task.method.settings().map(copy_of));
    Some(quote!(#pattern => __Call::#name(#(#copies),*)))
}

fn spec(task: &Task, _: &Ident) -> Option<TokenStream> {
    let Task { name, doc, .. } = task;
    let kind = match task.kind {
        Kind::Condition => quote!(Condition),
        Kind::Instant => quote!(Instant),
        Kind::Action => quote!(Action),
        Kind::Scorer => quote!(Scorer),
        Kind::Targets => quote!(Targets),
        Kind::Composite => quote!(Composite),
    };
    let output = &task.method.output;
    let returning = (task.kind == Kind::Instant).then(|| quote_spanned!(output.span()=> .returning::<#output>()));
    let source = quote_spanned!(task.method.ident.span()=> ::core::file!(), ::core::line!());
    let bare =
        quote!(::gumption::TaskSpec::new(#name, ::gumption::TaskKind::#kind, #doc).defined_at(#source) #returning);
    Some(task.method.settings().fold(bare, |spec, setting| {
        let (declare, name, doc) = (of_type(setting, "declare"), &setting.name, &setting.doc);
        let default = match &setting.default {
            Some(value) => {
                quote_spanned!(value.span()=> ::core::option::Option::Some(::core::convert::Into::into(#value)))
            }
            None => quote!(::core::option::Option::None),
        };
        quote!(#declare(#spec, #name, #doc, #default))
    }))
}

fn needs(task: &Task, _: &Ident) -> Option<TokenStream> {
    let state = state_type(task);
    let output = &task.method.output;
    let needs = match task.kind {
        Kind::Action if task.method.is_async => {
            quote_spanned!(output.span()=> __gumption::Needs::of_coroutine::<#output>())
        }
        Kind::Action => quote_spanned!(output.span()=> __gumption::Needs::of::<#state, #output>()),
        Kind::Condition | Kind::Instant => quote_spanned!(output.span()=> __gumption::Needs::of_test::<#output>()),
        Kind::Scorer | Kind::Targets | Kind::Composite => quote!(__gumption::Needs::of::<#state, ()>()),
    };
    let codec = task.method.state().map(|state| {
        quote!(.saved_by({
            #[allow(unused_imports)]
            use __gumption::Unsaveable as _;
            __gumption::Probe::<#state>::CODEC
        }))
    });
    let keys = (!task.method.may_write_keys).then(|| quote!(.writing_no_keys()));
    let draws = task.method.takes(&Parameter::Random).then(|| quote!(.drawing()));
    Some(quote!(#needs #codec #keys #draws))
}

fn state_type(task: &Task) -> TokenStream {
    task.method.state().map_or(quote!(()), |state| quote!(#state))
}

fn reader(task: &Task, name: &Ident) -> Option<TokenStream> {
    let takes = task.method.settings().map(|setting| of_type(setting, "take"));
    Some(quote!(|arguments| ::core::option::Option::Some(__Call::#name(#(#takes(arguments)?),*))))
}

/// The pattern of an arm that leaves no code where another task is known to be meant.
fn pattern_unless_other(task: &Task, name: &Ident) -> TokenStream {
    let (pattern, number) = (pattern(task, name), task.number());
    quote!(#pattern if const { TASK == __gumption::ANY_TASK || TASK == #number })
}

fn test(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call) = (pattern_unless_other(task, name), call(&task.method));
    let verdict = quote_spanned!(task.method.output.span()=> ::gumption::Verdict::into_bool);
    let draw = draw(task);
    matches!(task.kind, Kind::Condition | Kind::Instant).then(|| quote!(#pattern => { #draw #verdict(#call, memory) }))
}

/// It comes before the call, which borrows the memory.
fn draw(task: &Task) -> Option<TokenStream> {
    task.method.takes(&Parameter::Random).then(|| quote!(let random = memory.random();))
}

/// The same as [`test`], as a closure that needs no `match`.
fn own_test(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call, draw) = (pattern(task, name), call(&task.method), draw(task));
    let fields = task.method.settings().map(|setting| field(&setting.name));
    let copies = task.method.settings().map(copy_of);
    let verdict = quote_spanned!(task.method.output.span()=> ::gumption::Verdict::into_bool);
    matches!(task.kind, Kind::Condition | Kind::Instant).then(|| {
        quote!(#pattern => ::core::option::Option::Some(__gumption::OwnTest::<Self::Family>::new(
            (#(#copies,)*),
            |(#(#fields,)*), context, memory| { #draw #verdict(#call, memory) },
        )))
    })
}

fn score(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call) = (pattern(task, name), call(&task.method));
    (task.kind == Kind::Scorer).then(|| quote!(#pattern => f64::from(#call)))
}

fn offer(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call) = (pattern(task, name), call(&task.method));
    (task.kind == Kind::Targets)
        .then(|| quote!(#pattern => ::core::option::Option::map(#call, ::core::convert::Into::into)))
}

fn ask(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, call) = (pattern(task, name), call_with_state(task, &task.method));
    (task.kind == Kind::Composite).then(|| quote!(#pattern => #call))
}

fn act(task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, method, state, draw) = (pattern_unless_other(task, name), &task.method, state_type(task), draw(task));
    if !method.is_async {
        let call = call(method);
        return (task.kind == Kind::Action).then(
            || quote!(#pattern => { #draw memory.act(tick_data, #[inline(always)] |tick, state: &mut #state| #call) }),
        );
    }
    // The future outlives this call, so it owns copies of the settings and lends those to the method.
    let fields: Vec<_> = method.settings().map(|setting| field(&setting.name)).collect();
    let (ident, arguments, copies) = (&method.ident, arguments(method), method.settings().map(copy_of));
    Some(
        quote!(#pattern => { #draw __gumption::Coroutine::resume(context, tick_data, memory, |co: ::gumption::Co<::gumption::Context<'static, 'static, 'static, Self>>| {
            #(let #fields = #copies;)*
            async move {
                #(let #fields = &#fields;)*
                <::gumption::Context<'static, 'static, 'static, Self>>::#ident(#(#arguments),*).await
            }
        }) }),
    )
}

fn handle(hook: Hook, task: &Task, name: &Ident) -> Option<TokenStream> {
    let (pattern, handlers) = (pattern(task, name), task.handlers.iter().filter(|(heard, _)| *heard == hook));
    let calls = handlers.clone().map(|(_, handler)| {
        let (cfgs, call) = (&handler.cfgs, call_with_state(task, handler));
        quote!(#(#cfgs)* let () = #call;)
    });
    let own = task.method.state().filter(|_| hook == Hook::Pause && task.kind == Kind::Action).map(|state| {
        quote! {
            #[allow(unused_imports)]
            use __gumption::Unpausable as _;
            if let ::core::option::Option::Some(pause) = __gumption::Probe::<#state>::PAUSE {
                memory.with_state(pause);
            }
        }
    });
    (own.is_some() || handlers.count() > 0).then(|| quote!(#pattern => { #own #(#calls)* }))
}

fn pattern(task: &Task, name: &Ident) -> TokenStream {
    let fields = task.method.settings().map(|setting| field(&setting.name));
    quote!(__Call::#name(#(#fields),*))
}

fn field(setting: &str) -> Ident {
    format_ident!("__{setting}")
}

fn arguments(method: &Method) -> impl Iterator<Item = TokenStream> {
    method.parameters.iter().map(|parameter| match parameter {
        Parameter::Tick => quote!(tick),
        Parameter::Blackboard => quote!(&mut memory.blackboard()),
        Parameter::Question => quote!(question),
        Parameter::Co => quote!(co),
        Parameter::Random => quote!(random),
        Parameter::Index => quote!(index),
        // Placed at the type, which is what is wrong if a handler's differs from its action's.
        Parameter::State(state) => quote_spanned!(Span::call_site().located_at(state.span())=> state),
        Parameter::Setting(setting) => {
            let field = field(&setting.name);
            match setting.passing {
                Passing::Clone => copy_of(setting),
                Passing::Reference => quote!(#field),
                Passing::OptionalStr => quote!(#field.as_deref()),
            }
        }
    })
}

fn call(method: &Method) -> TokenStream {
    // By path, since with a dot a trait's method of the same name, such as `into`, could win.
    let (ident, arguments) = (&method.ident, arguments(method));
    quote!(<::gumption::Context<'_, '_, '_, Self>>::#ident(context, #(#arguments),*))
}

/// Calls one of the task's methods, with the task's state if it takes that.
fn call_with_state(task: &Task, method: &Method) -> TokenStream {
    let call = call(method);
    match method.state().and(task.method.state()) {
        Some(state) => quote!(memory.with_state(|state: &mut #state| #call)),
        None => call,
    }
}
