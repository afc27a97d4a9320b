//! Reads the tasks out of an `impl` block, and takes this macro's attributes off it.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    mem::discriminant,
};

use syn::{
    Attribute, Error, Expr, FnArg, GenericArgument, Ident, ImplItem, ImplItemFn, ItemImpl, LitStr, Meta, Pat, PatType,
    PathArguments, PathSegment, Result, ReturnType, Token, Type, ext::IdentExt, parse_quote, punctuated::Punctuated,
    spanned::Spanned,
};

const FLOATS: &[&str] = &["f32", "f64"];
/// The results that can say "running".
const RUNNING: &[&str] = &["Status", "Progress"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Condition,
    Instant,
    Action,
    Scorer,
    Targets,
    Composite,
}

pub(crate) struct Task {
    pub name: String,
    pub kind: Kind,
    pub doc: String,
    pub method: Method,
    /// One of each at most, once `#[cfg]` has been applied.
    pub handlers: Vec<(Hook, Method)>,
}

impl Task {
    /// Stands for its name in compiled code. It is never zero.
    pub(crate) fn number(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.name) | 1
    }
}

/// What a handler hears of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hook {
    Abort,
    Pause,
}

impl Hook {
    /// Its attribute, and its name with an article.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Abort => ("abort", "an abort"),
            Self::Pause => ("pause", "a pause"),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Method {
    pub ident: Ident,
    pub parameters: Vec<Parameter>,
    pub output: Type,
    pub is_async: bool,
    pub may_write_keys: bool,
    /// Its `#[cfg]` attributes, which all that is generated for it must share.
    pub cfgs: Vec<Attribute>,
}

#[derive(Clone)]
pub(crate) enum Parameter {
    Tick,
    Blackboard,
    Question,
    Co,
    Random,
    /// The index of the target that is asked for.
    Index,
    State(Box<Type>),
    Setting(Box<Setting>),
}

#[derive(Clone)]
pub(crate) struct Setting {
    pub name: String,
    pub ident: Ident,
    /// As it is stored: `Arc<str>` for `&str`.
    pub owned: Type,
    pub passing: Passing,
    pub default: Option<Expr>,
    pub doc: String,
}

/// How a stored setting is handed to its method.
#[derive(Clone, Copy)]
pub(crate) enum Passing {
    Clone,
    Reference,
    OptionalStr,
}

impl Method {
    pub(crate) fn settings(&self) -> impl Iterator<Item = &Setting> {
        self.parameters
            .iter()
            .filter_map(|parameter| if let Parameter::Setting(setting) = parameter { Some(&**setting) } else { None })
    }

    pub(crate) fn state(&self) -> Option<&Type> {
        self.parameters
            .iter()
            .find_map(|parameter| if let Parameter::State(state) = parameter { Some(&**state) } else { None })
    }

    pub(crate) fn takes(&self, wanted: &Parameter) -> bool {
        self.parameters.iter().any(|parameter| discriminant(parameter) == discriminant(wanted))
    }
}

enum Role {
    Task(Box<Task>),
    Handler(Vec<(Hook, Ident)>, Box<Method>),
    None,
}

pub(crate) fn read(block: &mut ItemImpl) -> (Vec<Task>, Vec<Error>) {
    let (mut tasks, mut handlers, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for item in &mut block.items {
        let ImplItem::Fn(function) = item else { continue };
        match role(function) {
            Ok(Role::Task(task)) => tasks.push(*task),
            Ok(Role::Handler(actions, method)) => {
                handlers.extend(actions.into_iter().map(|action| (action, method.clone())))
            }
            Ok(Role::None) => {}
            Err(error) => errors.push(error),
        }
    }
    // A method that was refused is not among the tasks, and its handler would only say so.
    if errors.is_empty() {
        errors.extend(
            handlers.iter().filter_map(|((hook, action), handler)| attach(&mut tasks, *hook, action, handler).err()),
        );
    }
    (tasks, errors)
}

fn role(function: &mut ImplItemFn) -> Result<Role> {
    let of_hook =
        |hook: Hook| take(&mut function.attrs, hook.words().0).into_iter().map(move |attribute| (hook, attribute));
    let hooks: Vec<_> = [Hook::Abort, Hook::Pause].into_iter().flat_map(of_hook).collect();
    let options = Options::read(&take(&mut function.attrs, "task"));
    let takes_co =
        |input: &FnArg| matches!(input, FnArg::Typed(typed) if names(&typed.ty, &["Co"]) || is_shared(&typed.ty, "Co"));
    let is_candidate = function.sig.receiver().is_some() || function.sig.inputs.iter().any(takes_co);
    if !is_candidate || options.as_ref().is_ok_and(|options| options.skip) {
        return match hooks.first() {
            Some((hook, attribute)) => {
                Err(Error::new_spanned(attribute, format!("{} handler takes `&mut self`", hook.words().1)))
            }
            None => Ok(Role::None),
        };
    }
    let (mut method, options) = (method(function)?, options?);
    if !hooks.is_empty() {
        let mut actions = Vec::new();
        for (hook, attribute) in hooks {
            let names = attribute.parse_args_with(Punctuated::<Ident, Token![,]>::parse_separated_nonempty)?;
            actions.extend(names.into_iter().map(|action| (hook, action)));
        }
        return Ok(Role::Handler(actions, Box::new(method)));
    }

    let kind = options.kind.unwrap_or_else(|| infer_kind(function, &method));
    check_parameters(kind, &mut method).map_err(|message| Error::new_spanned(&function.sig, message))?;
    if let Some(message) = wrong_output(kind, &method) {
        return Err(Error::new_spanned(&method.output, message));
    }
    let reads_only = |input: &FnArg| matches!(input, FnArg::Typed(typed) if is_shared(&typed.ty, "Blackboard"));
    if options.kind.is_none() && !changes_self(function) && function.sig.inputs.iter().any(reads_only) {
        let message =
            "a condition reads keys as settings, as in `is_low? level=$health`; an instant takes `&mut Blackboard`";
        return Err(Error::new_spanned(&function.sig, message));
    }
    let name = options.name.unwrap_or_else(|| method.ident.unraw().to_string());
    Ok(Role::Task(Box::new(Task { name, kind, doc: doc(&function.attrs), method, handlers: Vec::new() })))
}

fn infer_kind(function: &ImplItemFn, method: &Method) -> Kind {
    let may_run = names(first_argument(&method.output).unwrap_or(&method.output), RUNNING);
    if method.takes(&Parameter::Question) {
        Kind::Composite
    } else if may_run || method.is_async || method.takes(&Parameter::Tick) || method.state().is_some() {
        Kind::Action
    } else if method.takes(&Parameter::Blackboard) || changes_self(function) {
        Kind::Instant
    } else if names(&method.output, FLOATS) {
        Kind::Scorer
    } else {
        Kind::Condition
    }
}

fn changes_self(function: &ImplItemFn) -> bool {
    function.sig.receiver().is_some_and(|receiver| receiver.mutability.is_some())
}

/// Knows the usual mistakes by their spelling, and so what was meant. The traits' bounds refuse the rest.
fn wrong_output(kind: Kind, method: &Method) -> Option<&'static str> {
    const INTEGERS: &[&str] = &["i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];
    let output = &method.output;
    let inner = first_argument(output).filter(|_| names(output, &["Option", "Result"])).unwrap_or(output);
    let is_number = names(inner, INTEGERS) || names(inner, FLOATS);
    Some(match kind {
        Kind::Scorer | Kind::Targets | Kind::Composite => return None,
        _ if method.is_async && names(inner, RUNNING) => {
            "a coroutine is running until it returns, so it returns `()`, `bool`, or a `Result` of one"
        }
        Kind::Instant if names(output, FLOATS) => {
            "a scorer changes nothing, so it takes `&self`; mark one that must `#[task(scorer)]`, and an ordinary method `#[task(skip)]`"
        }
        _ if names(output, &["Option"]) => {
            "a task returns `bool`, `Status` or a `Result`, and a scorer `f32`; mark one that offers targets `#[task(targets)]`, and an ordinary method `#[task(skip)]`"
        }
        _ if is_number => {
            "only a scorer returns a number: it takes `&self` and settings, and returns a plain `f32` or `f64`; mark an ordinary method `#[task(skip)]`"
        }
        _ => return None,
    })
}

fn check_parameters(kind: Kind, method: &mut Method) -> std::result::Result<(), &'static str> {
    let has_state = method.state().is_some();
    if kind != Kind::Action && method.is_async {
        return Err("a coroutine is always an action");
    }
    if kind != Kind::Action && (method.takes(&Parameter::Tick) || (has_state && kind != Kind::Composite)) {
        return Err("only an action can take a `Tick` or a state");
    }
    if method.is_async && (has_state || method.takes(&Parameter::Tick)) {
        return Err("a coroutine keeps its state in its locals, and has its `Co` in place of a `Tick`");
    }
    if kind != Kind::Instant && method.takes(&Parameter::Blackboard) {
        return Err(
            "only an instant takes a `Blackboard`; an action has `tick.blackboard()`, and any task can take keys as settings",
        );
    }
    if !matches!(kind, Kind::Condition | Kind::Instant | Kind::Action) && method.takes(&Parameter::Random) {
        return Err("only a condition, an instant or an action takes a `Random`");
    }
    if (kind == Kind::Composite) != method.takes(&Parameter::Question) {
        return Err("a composite takes a `&Question`, and no other task does");
    }
    if kind == Kind::Targets {
        let is_index =
            |first: &&mut Parameter| matches!(first, Parameter::Setting(index) if names(&index.owned, &["usize"]));
        *method
            .parameters
            .first_mut()
            .filter(is_index)
            .ok_or("targets are asked for one by one, so this takes `index: usize` first")? = Parameter::Index;
    }
    Ok(())
}

#[derive(Default)]
struct Options {
    kind: Option<Kind>,
    name: Option<String>,
    skip: bool,
}

impl Options {
    fn read(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes {
            attribute.parse_nested_meta(|meta| {
                match meta.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("condition") => options.kind = Some(Kind::Condition),
                    Some("instant") => options.kind = Some(Kind::Instant),
                    Some("action") => options.kind = Some(Kind::Action),
                    Some("scorer") => options.kind = Some(Kind::Scorer),
                    Some("targets") => options.kind = Some(Kind::Targets),
                    Some("skip") => options.skip = true,
                    Some("name") => options.name = Some(meta.value()?.parse::<LitStr>()?.value()),
                    _ => {
                        return Err(meta
                            .error("expected `condition`, `instant`, `action`, `scorer`, `targets`, `skip` or `name = \"...\"`"));
                    }
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

fn method(function: &mut ImplItemFn) -> Result<Method> {
    let signature = &mut function.sig;
    let typed = signature
        .inputs
        .iter_mut()
        .filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
    // Collected first, so that every parameter loses its attributes even if one is wrong.
    let parameters = typed.map(parameter).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
    let refuse = |message| {
        Err(Error::new(signature.ident.span(), format!("{message}; mark an ordinary method `#[task(skip)]`")))
    };
    if signature.receiver().is_some_and(|receiver| receiver.reference.is_none()) {
        return refuse("a task takes `&self` or `&mut self`");
    }
    let is_async = signature.asyncness.is_some();
    let takes_co = parameters.iter().any(|parameter| matches!(parameter, Parameter::Co));
    if (is_async || takes_co) && !(is_async && takes_co && signature.receiver().is_none()) {
        return refuse(
            "a coroutine is an `async fn` that takes `co: Co<Self>` in place of `self`, since it outlives each tick's borrows",
        );
    }
    if signature.generics.type_params().next().is_some() || signature.generics.const_params().next().is_some() {
        return refuse("a task cannot be generic");
    }
    if parameters.iter().filter(|parameter| matches!(parameter, Parameter::State(_))).count() > 1 {
        return refuse("an action has one state, so put these `&mut` parameters in one struct");
    }
    let output = match &signature.output {
        ReturnType::Default => parse_quote!(()),
        ReturnType::Type(_, output) => (**output).clone(),
    };
    let cfgs = function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect();
    let leads_to_keys =
        |parameter: &Parameter| matches!(parameter, Parameter::Tick | Parameter::Co | Parameter::Blackboard);
    let may_write_keys = crate::keys::may_write(function, parameters.iter().map(leads_to_keys));
    Ok(Method { ident: function.sig.ident.clone(), parameters, output, is_async, may_write_keys, cfgs })
}

fn parameter(input: &mut PatType) -> Result<Parameter> {
    let doc = doc(&take(&mut input.attrs, "doc"));
    let default: Option<Expr> = take(&mut input.attrs, "default").last().map(Attribute::parse_args).transpose()?;
    let string: Type = parse_quote!(::gumption::__private::Arc<str>);
    let (owned, passing) = match ungrouped(&input.ty) {
        co if names(co, &["Co"]) => return Ok(Parameter::Co),
        random if names(random, &["Random"]) => return Ok(Parameter::Random),
        lent if names(lent, &["Tick"]) => return Err(Error::new_spanned(lent, "take this as `&mut Tick`")),
        lent if names(lent, &["Blackboard"]) => return Err(Error::new_spanned(lent, "take this as `&mut Blackboard`")),
        lent if names(lent, &["Question"]) => return Err(Error::new_spanned(lent, "take this as `&Question`")),
        Type::Reference(reference) if names(&reference.elem, &["Co"]) => {
            return Err(Error::new_spanned(reference, "take this by value, as `Co<Self>`"));
        }
        Type::Reference(reference) if names(&reference.elem, &["Blackboard"]) => return Ok(Parameter::Blackboard),
        Type::Reference(reference) if names(&reference.elem, &["Question"]) => return Ok(Parameter::Question),
        Type::Reference(reference) if reference.mutability.is_some() || names(&reference.elem, &["Tick"]) => {
            if let Some(default) = default {
                return Err(Error::new_spanned(
                    default,
                    "only a setting takes `#[default]`; a state starts as its type's `Default`",
                ));
            }
            let is_tick = names(&reference.elem, &["Tick"]);
            return Ok(if is_tick { Parameter::Tick } else { Parameter::State(reference.elem.clone()) });
        }
        text if is_str(text) => (string, Passing::Reference),
        Type::Reference(reference) => ((*reference.elem).clone(), Passing::Reference),
        option if names(option, &["Option"]) && first_argument(option).is_some_and(is_str) => {
            (parse_quote!(::core::option::Option<#string>), Passing::OptionalStr)
        }
        owned => (owned.clone(), Passing::Clone),
    };
    let Pat::Ident(pattern) = &*input.pat else {
        return Err(Error::new(input.pat.span(), "a setting needs a name, by which trees give it"));
    };
    let name = pattern.ident.unraw().to_string().trim_start_matches('_').to_owned();
    Ok(Parameter::Setting(Box::new(Setting { name, ident: pattern.ident.clone(), owned, passing, default, doc })))
}

/// Gives the handler to each method of that name: under `#[cfg]` there may be several.
fn attach(tasks: &mut [Task], hook: Hook, action: &Ident, handler: &Method) -> Result<()> {
    let mut named = tasks.iter_mut().filter(|task| task.method.ident == *action).peekable();
    if named.peek().is_none() {
        let attribute = hook.words().0;
        return Err(Error::new(
            action.span(),
            format!("there is no task `{action}` in this block; `#[{attribute}]` names the action's method"),
        ));
    }
    named.try_for_each(|task| attach_to(task, hook, action, handler))
}

fn attach_to(task: &mut Task, hook: Hook, action: &Ident, handler: &Method) -> Result<()> {
    let (refuse, (word, event)) = (|message: String| Err(Error::new(action.span(), message)), hook.words());
    if task.kind != Kind::Action {
        let stem = word.trim_end_matches('e');
        return refuse(format!(
            "`{action}` is not an action, so it is never {stem}ed; an action returns `Status` or takes a `Tick`"
        ));
    }
    if task.handlers.iter().any(|(heard, other)| *heard == hook && (other.cfgs.is_empty() || handler.cfgs.is_empty())) {
        return refuse(format!("`{action}` has {event} handler already"));
    }
    if handler.is_async {
        return refuse(format!("{event} handler ends at once, so it takes `&mut self` and is not `async`"));
    }
    if handler.takes(&Parameter::Tick) {
        return refuse(format!("{event} handler takes no `Tick`; keep what it needs in the action's state"));
    }
    if names(&handler.output, RUNNING) || names(&handler.output, &["bool", "Option", "Result"]) {
        return Err(Error::new_spanned(
            &handler.output,
            format!("{event} cannot be refused, so its handler returns nothing"),
        ));
    }
    if handler.parameters.iter().any(|parameter| !matches!(parameter, Parameter::State(_) | Parameter::Setting(_))) {
        return refuse(format!("{event} handler takes only its action's state and settings"));
    }
    if handler.state().is_some() && task.method.state().is_none() {
        return refuse(format!("`{action}` has no state for its {word} handler to take"));
    }
    if let Some(unknown) =
        handler.settings().find(|wanted| task.method.settings().all(|setting| setting.name != wanted.name))
    {
        return Err(Error::new(unknown.ident.span(), format!("`{action}` has no setting `{}`", unknown.name)));
    }
    task.handlers.push((hook, handler.clone()));
    Ok(())
}

fn take(attributes: &mut Vec<Attribute>, name: &str) -> Vec<Attribute> {
    attributes.extract_if(.., |attribute| attribute.path().is_ident(name)).collect()
}

fn doc(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The type without the invisible brackets that `macro_rules!` puts around a `$ty`.
fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    if let Type::Path(path) = ungrouped(ty) { path.path.segments.last() } else { None }
}

/// Whether the type's last path segment is one of these.
fn names(ty: &Type, candidates: &[&str]) -> bool {
    last_segment(ty).is_some_and(|last| candidates.iter().any(|name| last.ident == name))
}

fn is_str(ty: &Type) -> bool {
    is_shared(ty, "str")
}

fn is_shared(ty: &Type, name: &str) -> bool {
    matches!(ungrouped(ty), Type::Reference(reference) if reference.mutability.is_none() && names(&reference.elem, &[name]))
}

/// The `T` of `Result<T, E>` or `Option<T>`.
fn first_argument(ty: &Type) -> Option<&Type> {
    let PathArguments::AngleBracketed(arguments) = &last_segment(ty)?.arguments else { return None };
    if let GenericArgument::Type(first) = arguments.args.first()? { Some(first) } else { None }
}
