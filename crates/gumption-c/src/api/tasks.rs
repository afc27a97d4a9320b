//! Tasks
//!
//! Binding a name again replaces the task of that name and kind. A name that is a keyword goes in backticks, as it
//! does in a tree. Each `def` may be NULL.

use std::{
    collections::BTreeSet,
    ffi::{c_char, c_void},
    mem::MaybeUninit,
    ptr::{null, null_mut},
};

use gumption::{DynamicBinding, Registry, Save, Setting, TaskKind, Value, ValueType};

use super::{
    calls::*,
    handles::GumptionRegistry,
    results::GumptionResult::{self, *},
    values::{
        GumptionType::{self, *},
        GumptionValue,
    },
};
use crate::{
    arguments::{
        self, RESERVED, UserData, check_reserved, flag, list, optional_text, reserved, text, unknown_option, up_to,
    },
    binding::{self, Action},
    callback::{Game, Task},
    failure::{Result, give, guard, not_found, null_pointer, refused_file},
    pool::Pool,
    sort::Sort,
    state::Bytes,
};

pub(crate) static REGISTRIES: Pool<Registry<Game>> = Pool::new(Sort::Registry);

/// The largest `state_size`.
pub const GUMPTION_MAX_STATE_SIZE: usize = 65536;

/// Declares a setting of a task. A tree that gives it a wrong value, or none, is refused with the line.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionSettingDef {
    /// The `name` of `name=value`.
    pub name: *const c_char,
    /// From GUMPTION_TYPE_BOOL to GUMPTION_TYPE_ENTITY, or GUMPTION_TYPE_ANY.
    pub r#type: MaybeUninit<GumptionType>,
    /// Whether a tree may leave it out although it has no default.
    pub is_optional: MaybeUninit<bool>,
    /// Whether it names a `$key` of this type, for `gumption_call_write`.
    pub is_output: MaybeUninit<bool>,
    /// Its value when a tree gives none.
    pub default_value: GumptionValue,
    /// The least that a number may be. Default: -INFINITY.
    pub min: f64,
    /// The most that a number may be. Default: INFINITY.
    pub max: f64,
    /// For text: the only words that it may be. The task gets the word as it is spelt here.
    pub choices: *const *const c_char,
    /// How many there are. Zero allows any text.
    pub choice_count: usize,
    /// What it is for, or NULL. The editor shows it.
    pub doc: *const c_char,
    /// Leave it as it is.
    pub reserved: [u64; 8],
}

/// A setting that every tree must give, with any value of this type.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_setting_def(
    name: *const c_char,
    r#type: MaybeUninit<GumptionType>,
) -> GumptionSettingDef {
    GumptionSettingDef {
        name,
        r#type,
        is_optional: MaybeUninit::new(false),
        is_output: MaybeUninit::new(false),
        default_value: GumptionValue::default(),
        min: f64::NEG_INFINITY,
        max: f64::INFINITY,
        choices: null(),
        choice_count: 0,
        doc: null(),
        reserved: RESERVED,
    }
}

impl GumptionSettingDef {
    /// # Safety
    ///
    /// The struct is [well-formed](crate#safety).
    unsafe fn declared_type(&self) -> Result<GumptionType> {
        check_reserved(&self.reserved, "gumption_default_setting_def")?;
        // SAFETY: a well-formed struct's `type` is initialized, and the types are numbered up to this one with no gaps.
        unsafe { up_to(GUMPTION_TYPE_ANY, self.r#type, "GumptionType") }
    }

    /// # Safety
    ///
    /// The struct is [well-formed](crate#safety).
    unsafe fn setting(&self, names: &mut BTreeSet<&str>) -> Result<Setting<Value>> {
        // SAFETY: the texts of a well-formed struct end in a zero.
        let name = unsafe { text(self.name, "settings.name") }?;
        if name.is_empty() || !names.insert(name) {
            return Err(GUMPTION_ERROR_BAD_DEF.because(format_args!("the setting name `{name}` is empty or repeated")));
        }
        // SAFETY: the caller promises that the struct is well-formed.
        let mut value_type = unsafe { self.value_type(name) }?;
        // SAFETY: the flags of a well-formed struct are initialized.
        if unsafe { flag(self.is_output) } {
            value_type = ValueType::Output((value_type != ValueType::Any).then(|| value_type.into()));
        }
        let mut setting = Setting::of_type(name.to_owned(), value_type);
        // SAFETY: as for `is_output`.
        if unsafe { flag(self.is_optional) } {
            setting = setting.optional();
        }
        // SAFETY: a well-formed struct has a well-formed value.
        setting = unsafe { self.default_value.for_key() }?.into_iter().fold(setting, Setting::default);
        // SAFETY: as for `name`.
        Ok(setting.doc(unsafe { optional_text(self.doc, "settings.doc") }?.unwrap_or_default().to_owned()))
    }

    /// # Safety
    ///
    /// The struct is [well-formed](crate#safety).
    unsafe fn value_type(&self, name: &str) -> Result<ValueType> {
        let (min, max) = (self.min, self.max);
        if min.is_nan() || max.is_nan() || min > max {
            return Err(GUMPTION_ERROR_BAD_NUMBER.because(format_args!("`{name}` cannot be from {min} to {max}")));
        }
        // SAFETY: the caller promises that the struct is well-formed.
        let value_type = unsafe { self.declared_type() }?;
        // SAFETY: a well-formed struct has `choice_count` choices.
        let choices = unsafe { list(self.choices, self.choice_count, "settings.choices") }?;
        let is_bounded = (min, max) != (f64::NEG_INFINITY, f64::INFINITY);
        if (is_bounded && !matches!(value_type, GUMPTION_TYPE_INT | GUMPTION_TYPE_FLOAT))
            || (!choices.is_empty() && value_type != GUMPTION_TYPE_TEXT)
        {
            let why =
                format_args!("`{name}` is of {value_type:?}; only numbers have bounds, and only text has choices");
            return Err(GUMPTION_ERROR_BAD_DEF.because(why));
        }
        Ok(match value_type {
            GUMPTION_TYPE_BOOL => ValueType::Bool,
            GUMPTION_TYPE_INT => ValueType::Int(min.ceil() as i64, max.floor() as i64),
            GUMPTION_TYPE_FLOAT => ValueType::Float(min.max(f64::MIN), max.min(f64::MAX)),
            GUMPTION_TYPE_TEXT if choices.is_empty() => ValueType::Text,
            GUMPTION_TYPE_TEXT => {
                // SAFETY: each choice of a well-formed struct ends in a zero.
                let words =
                    choices.iter().map(|&word| Ok(unsafe { text(word, "settings.choices") }?.to_owned().into()));
                ValueType::Choice(words.collect::<Result<_>>()?)
            }
            GUMPTION_TYPE_DURATION => ValueType::Duration,
            GUMPTION_TYPE_VECTOR => ValueType::Vector,
            GUMPTION_TYPE_ENTITY => ValueType::Entity,
            GUMPTION_TYPE_ANY => ValueType::Any,
            other => return Err(GUMPTION_ERROR_BAD_ENUM.because(format_args!("`{name}` cannot be of {other:?}"))),
        })
    }
}

/// The options of a task.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionTaskDef {
    /// Handed to its callbacks as `task_data`, for as long as any agent can call it.
    pub user_data: *mut c_void,
    /// Its settings, in the order in which bare values fill them.
    pub settings: *const GumptionSettingDef,
    /// How many there are.
    pub setting_count: usize,
    /// The bytes that each agent keeps for one run of an action, or for a composite until a reset. They start as
    /// zeroes and are aligned to 16. They are copied and saved as they are, so keep pointers out of them.
    /// More than 32 are allocated at each start.
    pub state_size: usize,
    /// Whether an action may call `gumption_call_sleep`.
    pub may_sleep: MaybeUninit<bool>,
    /// Whether a condition, an instant or an action may call `gumption_call_explain`.
    pub gives_reasons: MaybeUninit<bool>,
    /// Whether a task with no settings lets trees give any, as a stand-in must.
    pub ignores_settings: MaybeUninit<bool>,
    /// What it does, or NULL. The editor shows it.
    pub doc: *const c_char,
    /// Whether a condition, an instant or an action's tick may call the `gumption_call_draw_` functions.
    pub may_draw: MaybeUninit<bool>,
    /// Whether its callbacks may call `gumption_call_fault`.
    pub may_fault: MaybeUninit<bool>,
    /// Leave it as it is.
    pub reserved_flags: [u8; 6],
    /// Leave it as it is.
    pub reserved: [u64; 7],
}

/// A task with no data, settings or state.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_task_def() -> GumptionTaskDef {
    GumptionTaskDef {
        user_data: null_mut(),
        settings: null(),
        setting_count: 0,
        state_size: 0,
        may_sleep: MaybeUninit::new(false),
        gives_reasons: MaybeUninit::new(false),
        ignores_settings: MaybeUninit::new(false),
        doc: null(),
        may_draw: MaybeUninit::new(false),
        may_fault: MaybeUninit::new(false),
        reserved_flags: [0; 6],
        reserved: reserved(),
    }
}

impl GumptionTaskDef {
    /// # Safety
    ///
    /// The struct is [well-formed](crate#safety).
    unsafe fn task(&self, kind: TaskKind) -> Result<Task> {
        check_reserved(&self.reserved, "gumption_default_task_def")?;
        if self.reserved_flags != [0; 6] {
            return Err(unknown_option());
        }
        let &Self { setting_count, state_size, .. } = self;
        if state_size > GUMPTION_MAX_STATE_SIZE {
            let why = format_args!("`state_size` is {state_size}, but the most is {GUMPTION_MAX_STATE_SIZE}");
            return Err(GUMPTION_ERROR_BAD_NUMBER.because(why));
        }
        // SAFETY: the flags of a well-formed struct are initialized.
        let (may_sleep, gives_reasons) = unsafe { (flag(self.may_sleep), flag(self.gives_reasons)) };
        // SAFETY: as for those.
        let (may_draw, may_fault) = unsafe { (flag(self.may_draw), flag(self.may_fault)) };
        let misplaced = match kind {
            TaskKind::Action => None,
            _ if may_sleep => Some("may_sleep"),
            TaskKind::Scorer | TaskKind::Targets | TaskKind::Composite if gives_reasons => Some("gives_reasons"),
            TaskKind::Scorer | TaskKind::Targets | TaskKind::Composite if may_draw => Some("may_draw"),
            TaskKind::Composite => None,
            _ => (state_size > 0).then_some("state_size"),
        };
        match misplaced {
            Some(option) => Err(GUMPTION_ERROR_BAD_DEF.because(format_args!("no {kind} task can have `{option}`"))),
            None => {
                // SAFETY: the caller promises that the struct is well-formed.
                let (user_data, outputs) = (UserData(self.user_data), unsafe { self.typed_outputs() }?.into());
                Ok(Task {
                    user_data,
                    setting_count,
                    outputs,
                    state_size,
                    may_sleep,
                    gives_reasons,
                    may_draw,
                    may_fault,
                })
            }
        }
    }

    /// # Safety
    ///
    /// The struct is [well-formed](crate#safety).
    unsafe fn typed_outputs(&self) -> Result<Vec<(usize, GumptionType)>> {
        let mut outputs = Vec::new();
        // SAFETY: a well-formed struct has `setting_count` settings.
        for (index, setting) in unsafe { list(self.settings, self.setting_count, "settings") }?.iter().enumerate() {
            // SAFETY: each of them is well-formed.
            let declared = unsafe { setting.declared_type() }?;
            // SAFETY: the flags of a well-formed struct are initialized.
            if unsafe { flag(setting.is_output) } && declared != GUMPTION_TYPE_ANY {
                outputs.push((index, declared));
            }
        }
        Ok(outputs)
    }
}

/// # Safety
///
/// `name` is null or ends in a zero, and `def` is null or [well-formed](crate#safety).
unsafe fn bind<F>(
    (registry, name, def): (GumptionRegistry, *const c_char, *const GumptionTaskDef),
    kind: TaskKind,
    function: Option<F>,
    finish: impl FnOnce(DynamicBinding<'_, Game>, Task, F),
) -> GumptionResult {
    guard(|| {
        let mut registry = REGISTRIES.lock(registry.id)?;
        // SAFETY: the caller promises that `name` ends in a zero.
        let (name, function) = (unsafe { text(name, "name") }?, function.ok_or_else(|| null_pointer("function"))?);
        // SAFETY: the caller promises that `def` is null or can be read.
        let def = unsafe { def.as_ref() }.copied().unwrap_or_else(|| gumption_default_task_def());
        // SAFETY: the caller's `def` is well-formed, and so is the default.
        let (task, mut names) = (unsafe { def.task(kind) }?, BTreeSet::new());
        // SAFETY: a well-formed `def` has `setting_count` settings.
        let settings = unsafe { list(def.settings, def.setting_count, "settings") }?.iter();
        // SAFETY: each of them is well-formed.
        let settings = settings.map(|setting| unsafe { setting.setting(&mut names) }).collect::<Result<Vec<_>>>()?;
        // SAFETY: the texts of a well-formed `def` end in a zero.
        let mut binding = registry.bind(name).doc(unsafe { optional_text(def.doc, "doc") }?.unwrap_or_default());
        // SAFETY: the flags of a well-formed `def` are initialized.
        if unsafe { flag(def.ignores_settings) } {
            binding = binding.ignore_settings();
        }
        let size = task.state_size;
        let binding = binding.dynamic(settings).check_saved_state(move |state: &Bytes| state.check_size(size));
        let binding = if task.may_fault { binding.may_fault() } else { binding };
        finish(if task.may_draw { binding.draws() } else { binding }, task, function);
        Ok(())
    })
}

/// Makes a registry with nothing bound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_create(registry: *mut GumptionRegistry) -> GumptionResult {
    // SAFETY: the caller promises that `registry` can be written.
    unsafe {
        give(registry, "registry", || {
            Save::register::<Bytes>(Bytes::NAME);
            Ok(GumptionRegistry { id: REGISTRIES.insert(Registry::new()) })
        })
    }
}

/// Destroys a registry. Behaviors have their own copies.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_registry_destroy(registry: GumptionRegistry) -> GumptionResult {
    guard(|| REGISTRIES.remove(registry.id))
}

/// Binds the condition `name?`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_condition(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionTestFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `function` stays callable and `def` is well-formed.
    unsafe {
        bind((registry, name, def), TaskKind::Condition, function, |to, task, test| {
            binding::test(to, task, false, test)
        })
    }
}

/// Binds the instant `name!`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_instant(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionTestFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `function` stays callable and `def` is well-formed.
    unsafe {
        bind((registry, name, def), TaskKind::Instant, function, |to, task, test| binding::test(to, task, true, test))
    }
}

/// Binds the instant `name!`, which cannot fail. An action that is sure to be replaced is then aborted before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_sure_instant(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionSureFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `function` stays callable and `def` is well-formed.
    unsafe {
        bind((registry, name, def), TaskKind::Instant, function, |to, task, sure| binding::sure_instant(to, task, sure))
    }
}

/// Binds the action `name`. `on_abort` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_action(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionActionFn,
    on_abort: GumptionAbortFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: that function asks the same of its arguments as this one, and `on_pause` may be null.
    unsafe { gumption_registry_bind_pausable_action(registry, name, function, on_abort, None, def) }
}

/// Binds the action `name`, with a callback for when a `pause` makes it stand still. Either handler may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_pausable_action(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionActionFn,
    on_abort: GumptionAbortFn,
    on_pause: GumptionPauseFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, all three functions stay callable and `def` is
    // well-formed.
    unsafe {
        bind((registry, name, def), TaskKind::Action, function, |to, task, tick| {
            Action { task, tick, abort: on_abort, pause: on_pause }.bind(to);
        })
    }
}

/// Binds the scorer of `consider name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_scorer(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionScorerFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `function` stays callable and `def` is well-formed.
    unsafe {
        bind((registry, name, def), TaskKind::Scorer, function, |to, task, score| binding::scorer(to, task, score))
    }
}

/// Binds the targets of `option ... each=name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_targets(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionTargetsFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `function` stays callable and `def` is well-formed.
    unsafe {
        bind((registry, name, def), TaskKind::Targets, function, |to, task, offer| binding::targets(to, task, offer))
    }
}

/// Binds `name` with children: a composite or decorator. The engine keeps the aborts, the time and the budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_bind_composite(
    registry: GumptionRegistry,
    name: *const c_char,
    function: GumptionCompositeFn,
    def: *const GumptionTaskDef,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `function` stays callable and `def` is well-formed.
    unsafe {
        bind((registry, name, def), TaskKind::Composite, function, |to, task, ask| binding::composite(to, task, ask))
    }
}

/// Removes the tasks of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_unbind(registry: GumptionRegistry, name: *const c_char) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero.
        let name = unsafe { text(name, "name") }?;
        if REGISTRIES.lock(registry.id)?.unbind(name) { Ok(()) } else { Err(not_found("task", name)) }
    })
}

/// Writes the list of its tasks that `gumption check --tasks` and the editor read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_registry_write_manifest(
    registry: GumptionRegistry,
    path: *const c_char,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `path` ends in a zero.
        let (manifest, path) = (REGISTRIES.lock(registry.id)?.manifest(), unsafe { arguments::path(path) }?);
        manifest.write(path).map_err(|cause| refused_file("write", path, cause))
    })
}
