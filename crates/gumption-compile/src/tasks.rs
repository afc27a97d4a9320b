//! A context's tasks, as far as `#[gumption::tasks]` can tell from how they are written.
//!
//! A setting whose type it does not know takes any value here, and is checked when the behavior is built.

use std::{sync::Arc, time::Duration};

use gumption::{
    __private::{Needs, SettingType},
    EntityId, FromValue, Progress, TaskKind, TaskSpec, Value,
};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{
    GenericArgument, Ident, LitBool, LitInt, LitStr, Path, PathArguments, Result, Type, braced, bracketed,
    parenthesized, parse::ParseStream,
};

pub(crate) struct Task {
    pub spec: TaskSpec,
    pub needs: Needs,
    /// Stands for its name.
    pub number: u64,
    /// The variant of its calls, inside that of its group if it has one. `None` if it cannot be named here.
    variant: Option<(Option<Ident>, TokenStream)>,
    settings: Vec<SettingForm>,
}

struct SettingForm {
    /// The name of its type, or of what its `Option` holds.
    held: String,
    is_option: bool,
}

/// Where the tasks of one block are.
enum Block {
    Own,
    Group(Ident, Path),
    Hidden,
}

pub(crate) fn read(input: ParseStream<'_>) -> Result<Vec<Task>> {
    let mut tasks: Vec<Task> = Vec::new();
    while !input.is_empty() {
        let (header, list);
        parenthesized!(header in input);
        braced!(list in input);
        let block = match header.parse::<Option<Ident>>()? {
            None => Block::Hidden,
            Some(_) if header.is_empty() => Block::Own,
            Some(variant) => Block::Group(variant, header.parse()?),
        };
        while !list.is_empty() {
            let task = Task::read(&list, &block)?;
            // A name may have a method for each `#[cfg]`.
            if !tasks.iter().any(|known| (known.number, known.spec.kind()) == (task.number, task.spec.kind())) {
                tasks.push(task);
            }
        }
    }
    Ok(tasks)
}

impl Task {
    fn read(list: ParseStream<'_>, block: &Block) -> Result<Self> {
        let (input, words);
        parenthesized!(input in list);
        let text = |input: ParseStream<'_>| input.parse().map(|text: LitStr| text.value());
        let (name, number) = (text(&input)?, input.parse::<LitInt>()?.base10_parse()?);
        let kind = match &*text(&input)? {
            "Condition" => TaskKind::Condition,
            "Instant" => TaskKind::Instant,
            "Action" => TaskKind::Action,
            "Scorer" => TaskKind::Scorer,
            "Targets" => TaskKind::Targets,
            _ => TaskKind::Composite,
        };
        let variant = Some(text(&input)?).filter(|name| !name.is_empty()).map(|name| format_ident!("{name}"));
        let variant = variant.and_then(|variant| match block {
            Block::Own => Some((None, quote!(__Call::#variant))),
            Block::Group(group, path) => Some((Some(group.clone()), quote!(#path::#variant))),
            Block::Hidden => None,
        });

        bracketed!(words in input);
        let traits: Vec<_> = std::iter::from_fn(|| text(&words).ok()).collect();
        let has = |name| traits.iter().any(|own| own == name);
        let needs = match (has("state"), has("sleeps")) {
            (false, false) => Needs::of::<(), ()>(),
            (false, true) => Needs::of::<(), Progress>(),
            (true, false) => Needs::of::<u8, ()>(),
            (true, true) => Needs::of::<u8, Progress>(),
        };
        let (mut spec, mut settings) = (TaskSpec::new(&name, kind, ""), Vec::new());
        if kind == TaskKind::Instant && has("sure") {
            spec = spec.returning::<()>();
        }
        while !input.is_empty() {
            let setting;
            parenthesized!(setting in input);
            // The process is the compiler's, and a task's settings are few.
            let (name, form) = (text(&setting)?.leak(), SettingForm::of(&setting.parse::<LitStr>()?.parse()?));
            spec = form.declare(spec, name, setting.parse::<LitBool>()?.value);
            settings.push(form);
        }
        Ok(Self { spec, needs: if has("draws") { needs.drawing() } else { needs }, number, variant, settings })
    }

    /// A call with these settings, if it can be written as a constant.
    pub(crate) fn call(&self, values: &[Option<Value>]) -> Option<TokenStream> {
        let (group, variant) = self.variant.as_ref()?;
        let values = self.settings.iter().zip(values).map(|(form, value)| form.literal(value.as_ref()?));
        let values: Vec<_> = values.collect::<Option<_>>()?;
        let call = quote!(#variant(#(#values),*));
        Some(group.as_ref().map_or(call.clone(), |group| quote!(__Call::#group(#call))))
    }
}

impl SettingForm {
    fn of(written: &Type) -> Self {
        let last = if let Type::Path(written) = written { written.path.segments.last() } else { None };
        let held = last.map_or(String::new(), |last| last.ident.to_string());
        match last.map(|last| &last.arguments) {
            Some(PathArguments::AngleBracketed(inner))
                if let Some(GenericArgument::Type(inner)) = inner.args.first() =>
            {
                let inner = Self::of(inner);
                match (&*held, &*inner.held) {
                    ("Option", _) => Self { is_option: true, ..inner },
                    ("Arc", "str") => Self { held: "String".into(), is_option: false },
                    _ => Self { held, is_option: false },
                }
            }
            _ => Self { held, is_option: false },
        }
    }

    /// A default is an expression of the game's, so all that counts here is that the setting can be left out.
    fn declare(&self, spec: TaskSpec, name: &'static str, has_default: bool) -> TaskSpec {
        fn of<V: FromValue>(spec: TaskSpec, name: &'static str, is_optional: bool) -> TaskSpec {
            (if is_optional { Option::<V>::declare } else { V::declare })(spec, name, "", None)
        }

        let declare = match &*self.held {
            "bool" => of::<bool>,
            "i8" => of::<i8>,
            "i16" => of::<i16>,
            "i32" => of::<i32>,
            "i64" | "isize" => of::<i64>,
            "u8" => of::<u8>,
            "u16" => of::<u16>,
            "u32" => of::<u32>,
            "u64" | "usize" => of::<u64>,
            "f32" => of::<f32>,
            "f64" => of::<f64>,
            "Duration" => of::<Duration>,
            "String" => of::<Arc<str>>,
            "EntityId" => of::<EntityId>,
            _ => of::<Value>,
        };
        // Another name may stand for an `Option`.
        let is_known =
            self.held.starts_with(char::is_lowercase) || ["Duration", "String", "EntityId"].contains(&&*self.held);
        declare(spec, name, has_default || self.is_option || !is_known)
    }

    fn literal(&self, value: &Value) -> Option<TokenStream> {
        let is_whole =
            self.held.strip_prefix(['i', 'u']).is_some_and(|bits| ["8", "16", "32", "64", "size"].contains(&bits));
        let literal = match (value, &*self.held) {
            (Value::Bool(truth), "bool") => quote!(#truth),
            (&Value::Int(whole), _) if is_whole => Literal::i64_unsuffixed(whole).into_token_stream(),
            (&Value::Float(float), "f32") => Literal::f32_suffixed(float as f32).into_token_stream(),
            (&Value::Float(float), "f64") => Literal::f64_suffixed(float).into_token_stream(),
            (Value::Duration(span), "Duration") => {
                let (seconds, nanos) = (span.as_secs(), span.subsec_nanos());
                quote!(::core::time::Duration::new(#seconds, #nanos))
            }
            _ => return None,
        };
        Some(if self.is_option { quote!(Some(#literal)) } else { literal })
    }
}
