//! Results

use std::{ffi::c_char, mem::MaybeUninit};

use crate::{arguments::number_of, failure};

/// What a function returns. Later releases may add codes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GumptionResult {
    /// It worked.
    GUMPTION_OK = 0,
    /// A handle is all zeroes.
    GUMPTION_ERROR_NULL_HANDLE = 1,
    /// A handle's object was destroyed, never was or is of another type, or a `GumptionCall` is over.
    GUMPTION_ERROR_STALE_HANDLE = 2,
    /// A pointer that is needed is NULL.
    GUMPTION_ERROR_NULL_POINTER = 3,
    /// A number is NaN or out of range.
    GUMPTION_ERROR_BAD_NUMBER = 4,
    /// An enum has none of its values.
    GUMPTION_ERROR_BAD_ENUM = 5,
    /// Text is not UTF-8.
    GUMPTION_ERROR_BAD_TEXT = 6,
    /// A struct of options did not come from its defaults function, or does not make sense.
    GUMPTION_ERROR_BAD_DEF = 7,
    /// A buffer is too small. The count says how much is needed.
    GUMPTION_ERROR_SHORT_BUFFER = 8,
    /// Another thread is using the agent or the crowd.
    GUMPTION_ERROR_BUSY = 9,
    /// A callback used an agent or a crowd that is in the middle of calling it.
    GUMPTION_ERROR_REENTRY = 10,
    /// Only another kind of callback may do this: a condition has asked for a reset, say.
    GUMPTION_ERROR_WRONG_CALLBACK = 11,
    /// A callback returned what it must not. That counted as failure, and the tick went on.
    GUMPTION_ERROR_BAD_ANSWER = 12,
    /// There is no key, signal, label, subtree, variable or task of that name.
    GUMPTION_ERROR_NOT_FOUND = 13,
    /// A value does not fit its key.
    GUMPTION_ERROR_WRONG_TYPE = 14,
    /// The function is not for this agent, node or build, or the task was not bound with the option that it needs.
    GUMPTION_ERROR_UNSUPPORTED = 15,
    /// A tree has errors, or does not fit the tasks. The message lists them all, with their lines.
    GUMPTION_ERROR_BAD_TREE = 16,
    /// A save is damaged, too new, or of another kind of thing.
    GUMPTION_ERROR_BAD_SAVE = 17,
    /// The system refused a file or a socket.
    GUMPTION_ERROR_IO = 18,
    /// A bug in gumption, which stopped the call half-way. An agent that it struck can be reset or destroyed.
    GUMPTION_ERROR_PANIC = 19,
}

/// What went wrong in this thread's last call that failed, or "". It is lent until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_last_error() -> *const c_char {
    failure::last_message()
}

/// If that was GUMPTION_ERROR_BAD_TREE: the file that has the first error, or else "". It is lent as the message is.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_last_error_file() -> *const c_char {
    failure::last_place().0
}

/// The line of that error, from 1, or else zero.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_last_error_line() -> usize {
    failure::last_place().1
}

/// A result in a word or two, such as "stale handle". The text lasts for ever.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_result_name(result: MaybeUninit<GumptionResult>) -> *const c_char {
    #[rustfmt::skip]
    let names = [
        c"ok", c"null handle", c"stale handle", c"null pointer", c"bad number", c"bad enum", c"bad text", c"bad def",
        c"short buffer", c"busy", c"reentry", c"wrong callback", c"bad answer", c"not found", c"wrong type",
        c"unsupported", c"bad tree", c"bad save", c"io", c"panic",
    ];
    // SAFETY: the caller promises that `result` is initialized.
    names.get(unsafe { number_of(result) } as usize).unwrap_or(&c"unknown").as_ptr()
}

/// The library's version, such as "1.2.3". The text lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
