//! Checks what C passes in. Each `name` is the parameter's or the field's, for the message.

use std::{
    ffi::{CStr, c_char, c_int, c_void},
    mem::MaybeUninit,
    path::Path,
    time::Duration,
};

use crate::{
    api::results::GumptionResult::*,
    failure::{Failure, Result, null_pointer},
};

/// A pointer of the game's, which is only ever handed back.
#[derive(Clone, Copy, Default)]
pub(crate) struct UserData(pub *mut c_void);

// SAFETY: the library never reads through it. The header tells the game on which thread its callbacks run.
unsafe impl Send for UserData {}
// SAFETY: as for `Send`; sharing it only copies the address.
unsafe impl Sync for UserData {}

/// # Safety
///
/// `pointer` is null, or its bytes end in a zero and stay as they are for `'a`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: that function asks the same of `pointer` as this one.
    unsafe { optional_text(pointer, name) }?.ok_or_else(|| null_pointer(name))
}

/// # Safety
///
/// `pointer` is null, or its bytes end in a zero and stay as they are for `'a`.
pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    // SAFETY: it is not null, so the caller promises that it ends in a zero.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str()).transpose();
    text.map_err(|error| {
        GUMPTION_ERROR_BAD_TEXT.because(format_args!("`{name}` is not UTF-8 from byte {} on", error.valid_up_to()))
    })
}

/// On Unix a path is any bytes.
///
/// # Safety
///
/// `pointer` is null, or its bytes end in a zero and stay as they are for `'a`.
pub(crate) unsafe fn path<'a>(pointer: *const c_char) -> Result<&'a Path> {
    #[cfg(unix)]
    if !pointer.is_null() {
        use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
        // SAFETY: it is not null, so the caller promises that it ends in a zero.
        return Ok(Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(pointer) }.to_bytes())));
    }
    // SAFETY: that function asks the same of `pointer` as this one.
    unsafe { text(pointer, "path") }.map(Path::new)
}

/// # Safety
///
/// `pointer` is null, or leads to `count` aligned and initialized items that stay as they are for `'a`.
pub(crate) unsafe fn list<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null_pointer(name)),
        // This is what a negative count turns into.
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(GUMPTION_ERROR_BAD_NUMBER.because(format_args!("`{name}` cannot have {count} items")))
        }
        // SAFETY: it is not null and not too long, and the caller promises that the items are there.
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

#[inline]
pub(crate) fn duration(seconds: f64, name: &str) -> Result<Duration> {
    let nanos = seconds * 1e9 + 0.5;
    if seconds >= 0.0 && nanos < i64::MAX as f64 {
        return Ok(Duration::from_nanos(nanos as u64));
    }
    Err(GUMPTION_ERROR_BAD_NUMBER.because(format_args!("`{name}` is {seconds:?}, but a time is from 0 to 292 years")))
}

/// A number of steps, where -1 means none in particular.
pub(crate) fn budget<N: TryFrom<i64>>(steps: i64) -> Result<Option<N>> {
    let steps = (steps != -1).then(|| N::try_from(steps).map_err(|_| steps)).transpose();
    steps.map_err(|steps| GUMPTION_ERROR_BAD_NUMBER.because(format_args!("a budget cannot be {steps} steps")))
}

/// # Safety
///
/// `raw` is initialized, to any bits.
#[inline]
pub(crate) unsafe fn flag(raw: MaybeUninit<bool>) -> bool {
    // SAFETY: a `bool` is one byte, and any initialized byte is a `u8`.
    unsafe { raw.as_ptr().cast::<u8>().read() != 0 }
}

/// # Safety
///
/// `raw` is initialized, to any bits, and `E` is a `#[repr(C)]` enum.
#[inline]
pub(crate) unsafe fn number_of<E>(raw: MaybeUninit<E>) -> c_int {
    const { assert!(size_of::<E>() == size_of::<c_int>()) };
    // SAFETY: the enum is laid out as an `int`, which may have any initialized bits.
    unsafe { raw.as_ptr().cast::<c_int>().read() }
}

/// An enum whose values run from zero to `last`, with no gaps.
///
/// # Safety
///
/// `raw` is initialized, to any bits, and `E` is such a `#[repr(C)]` enum.
#[inline]
pub(crate) unsafe fn up_to<E: Copy>(last: E, raw: MaybeUninit<E>, name: &str) -> Result<E> {
    // SAFETY: `last` is initialized, and the caller promises that `raw` is.
    let (number, last) = unsafe { (number_of(raw), number_of(MaybeUninit::new(last))) };
    if !(0..=last).contains(&number) {
        return Err(GUMPTION_ERROR_BAD_ENUM.because(format_args!("{number} is not a {name}")));
    }
    // SAFETY: the enum has no gaps, so this number is one of its values.
    Ok(unsafe { raw.assume_init() })
}

/// The `reserved` field of a struct of options. Its last word marks it as coming from a defaults function.
pub(crate) const RESERVED: [u64; 8] = [0, 0, 0, 0, 0, 0, 0, u64::from_be_bytes(*b"gumption")];

/// What is left of that once new options have taken the first words.
pub(crate) fn reserved<const N: usize>() -> [u64; N] {
    std::array::from_fn(|index| RESERVED[RESERVED.len() - N + index])
}

pub(crate) fn unknown_option() -> Failure {
    GUMPTION_ERROR_BAD_DEF.because("an option is set that this version of the library does not have")
}

/// `maker` is the struct's defaults function.
#[inline]
pub(crate) fn check_reserved(reserved: &[u64], maker: &str) -> Result {
    match reserved {
        _ if RESERVED.ends_with(reserved) => Ok(()),
        [.., mark] if *mark == RESERVED[7] => Err(unknown_option()),
        _ => Err(GUMPTION_ERROR_BAD_DEF.because(format_args!("the options must start as `{maker}` gives them"))),
    }
}
