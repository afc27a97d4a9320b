//! Calls GDScript, and learns whether it has run into an error.
//!
//! GDScript has no exceptions: a method that goes wrong logs that, and returns its type's default. So the addon has a
//! `Logger`, which passes scripts' errors on to [`note_error`].

use std::cell::{Cell, RefCell};

use godot::{classes::Os, prelude::*, sys};

thread_local! {
    /// The first error since the innermost call began.
    static ERROR: Cell<Option<String>> = const { Cell::new(None) };
    static LOGGER: RefCell<Option<Variant>> = const { RefCell::new(None) };
}

pub(crate) fn listen(logger: Variant) {
    stop_listening();
    Os::singleton().call("add_logger", std::slice::from_ref(&logger));
    LOGGER.set(Some(logger));
}

pub(crate) fn stop_listening() {
    if let Some(logger) = LOGGER.take() {
        Os::singleton().call("remove_logger", &[logger]);
    }
}

pub(crate) fn note_error(message: String) {
    ERROR.set(ERROR.take().or(Some(message)));
}

/// Calls a method of an object that is alive. The result comes even with an error, since it may be a coroutine.
pub(crate) fn call(object: &Variant, method: &StringName, arguments: &[Variant]) -> (Variant, Option<String>) {
    let outer = ERROR.take();
    let (result, refusal) = call_unchecked(object, method, arguments);
    let error = ERROR.replace(outer);
    let refusal = match refusal.error {
        sys::GDEXTENSION_CALL_OK => None,
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
            let given = arguments.get(refusal.argument as usize).map(crate::value::type_name).unwrap_or_default();
            Some(format!("argument {} of `{method}` cannot be {given}", refusal.argument + 1))
        }
        _ => Some(format!("`{method}` is no longer the method that it was when the tree was built")),
    };
    (result, error.or(refusal))
}

/// `Variant::call` panics if the arguments do not fit, and allocates.
#[expect(unsafe_code, reason = "the bindings have no call that does neither")]
fn call_unchecked(
    object: &Variant,
    method: &StringName,
    arguments: &[Variant],
) -> (Variant, sys::GDExtensionCallError) {
    let pointers: smallvec::SmallVec<[_; 8]> = arguments.iter().map(Variant::var_sys).collect();
    let (mut result, mut error) = (Variant::nil(), sys::default_call_error());
    // SAFETY: All the pointers outlive the call. Godot does not change a variant that holds an object by calling it,
    // and the nil that it writes over owns nothing.
    unsafe {
        sys::interface_fn!(variant_call)(
            object.var_sys().cast_mut(),
            method.string_sys(),
            pointers.as_ptr(),
            pointers.len() as i64,
            result.var_sys_mut().cast(),
            &raw mut error,
        );
    }
    (result, error)
}
