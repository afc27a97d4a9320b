//! What `#[tasks]` asks of a method's parameters, as traits whose errors say what to do.

use gumption_script::value::{FromValue, Value};

use super::{
    setting::{Arguments, Setting},
    spec::TaskSpec,
};

/// The type of a setting. The generated code does everything to one through this trait, so a wrong type is one error.
#[diagnostic::on_unimplemented(
    message = "a task's setting cannot be a `{Self}`",
    label = "a tree has no way to give this",
    note = "a setting is a number, `bool`, `&str`, `String`, `Duration`, `[f32; 3]`, `EntityId`, `Output`, `Value`, or an `Option` of one",
    note = "for an enum of words, add `#[derive(Clone, gumption::FromValue)]`; for any other type, implement `FromValue`, or take an `Arc` of it from a `$key`",
    note = "the game's own data belongs in the context, which the task has as `self`"
)]
pub trait SettingType: Sized {
    /// Adds a setting of this type to the task.
    fn declare(task: TaskSpec, name: &'static str, doc: &'static str, default: Option<Value>) -> TaskSpec;
    /// Takes the next argument.
    fn take(arguments: &mut Arguments<'_>) -> Option<Self>;
    /// Clones it.
    #[must_use]
    fn copy(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<V: FromValue> SettingType for V {
    fn declare(task: TaskSpec, name: &'static str, doc: &'static str, default: Option<Value>) -> TaskSpec {
        task.with(default.into_iter().fold(Setting::<V>::new(name).doc(doc), Setting::default))
    }

    #[inline]
    fn take(arguments: &mut Arguments<'_>) -> Option<Self> {
        arguments.take()
    }

    #[inline(always)]
    fn copy(&self) -> Self {
        self.clone()
    }
}

/// The type of a task's state.
#[diagnostic::on_unimplemented(
    message = "a task's state cannot be a `{Self}`",
    label = "a `&mut` parameter is the task's own state, which is new at each start and is cloned with the agent",
    note = "a state is `Default + Clone + Send + Sync`, so add `#[derive(Default, Clone)]`",
    note = "the game's own data belongs in the context, which the task has as `self`"
)]
pub trait State: Default + Clone + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<S: Default + Clone + Send + Sync + 'static> State for S {}
