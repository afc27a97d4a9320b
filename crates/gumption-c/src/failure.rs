//! The boundary: turns errors and panics into a code and a message.

use std::{
    any::Any,
    cell::RefCell,
    ffi::{CString, c_char},
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

use gumption::Position;

use crate::{
    api::results::GumptionResult::{self, *},
    lending::c_text,
};

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// Boxed, so that success is returned in registers.
pub(crate) struct Failure(Box<(GumptionResult, String, Option<Position>)>);

impl Failure {
    pub(crate) fn message(&self) -> &str {
        &self.0.1
    }
}

impl GumptionResult {
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure(Box::new((self, message.to_string(), None)))
    }
}

thread_local! {
    /// It is gone by the time that `atexit` handlers and C++'s static destructors run, and those may call too.
    static MESSAGE: RefCell<CString> = RefCell::default();
    /// The file and the line of the first error in a tree.
    static PLACE: RefCell<(CString, usize)> = RefCell::default();
}

pub(crate) fn last_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"the thread is ending".as_ptr())
}

pub(crate) fn last_place() -> (*const c_char, usize) {
    PLACE.try_with(|place| (place.borrow().0.as_ptr(), place.borrow().1)).unwrap_or((c"".as_ptr(), 0))
}

/// The body of every function that can fail.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> GumptionResult {
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(from_panic(&*panic))) {
        Ok(()) => GUMPTION_OK,
        Err(failure) => keep(failure),
    }
}

#[cold]
fn keep(failure: Failure) -> GumptionResult {
    let (result, message, position) = *failure.0;
    _ = MESSAGE.try_with(|kept| kept.replace(c_text(&message)));
    _ = PLACE.try_with(|kept| kept.replace(position.map(|at| (c_text(at.file()), at.line())).unwrap_or_default()));
    result
}

fn from_panic(panic: &(dyn Any + Send)) -> Failure {
    let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    GUMPTION_ERROR_PANIC.because(format_args!("gumption panicked: {}", text.unwrap_or("no reason was given")))
}

/// [`guard`] for a function that gives a value through the pointer called `name`.
///
/// # Safety
///
/// `out` is null or can be written.
pub(crate) unsafe fn give<T: Default>(out: *mut T, name: &str, body: impl FnOnce() -> Result<T>) -> GumptionResult {
    // SAFETY: that function asks the same of `out` as this one.
    unsafe { give_if_wanted(out, || if out.is_null() { Err(null_pointer(name)) } else { body() }) }
}

/// [`give`] for a pointer that may be null.
///
/// # Safety
///
/// `out` is null or can be written.
#[inline]
pub(crate) unsafe fn give_if_wanted<T: Default>(out: *mut T, body: impl FnOnce() -> Result<T>) -> GumptionResult {
    let mut value = T::default();
    let result = guard(|| body().map(|given| value = given));
    // SAFETY: the caller promises that `out` is null or can be written.
    unsafe { put(out, value) };
    result
}

/// [`guard`] for a function that fills a buffer.
///
/// # Safety
///
/// `buffer` is null or has room for `capacity` items, and `count` is null or can be written.
pub(crate) unsafe fn fill<T: Copy>(
    buffer: *mut T,
    capacity: usize,
    count: *mut usize,
    body: impl FnOnce() -> Result<Vec<T>>,
) -> GumptionResult {
    // SAFETY: the caller promises that `count` is null or can be written.
    unsafe { put(count, 0) };
    guard(|| {
        if count.is_null() || (buffer.is_null() && capacity > 0) {
            return Err(null_pointer(if count.is_null() { "count" } else { "buffer" }));
        }
        let items = body()?;
        // SAFETY: it is not null, so it can be written.
        unsafe { count.write(items.len()) };
        if buffer.is_null() {
            return Ok(());
        }
        // SAFETY: it is not null, so it has room for `capacity` items. It cannot overlap a vector that was made just
        // now.
        unsafe { buffer.copy_from_nonoverlapping(items.as_ptr(), items.len().min(capacity)) };
        if items.len() > capacity {
            let why = format_args!("the buffer has room for {capacity}, but needs room for {}", items.len());
            return Err(GUMPTION_ERROR_SHORT_BUFFER.because(why));
        }
        Ok(())
    })
}

/// Writes through a pointer that may be null.
///
/// # Safety
///
/// `out` is null or can be written.
pub(crate) unsafe fn put<T>(out: *mut T, value: T) {
    if !out.is_null() {
        // SAFETY: it is not null, so the caller promises that it can be written.
        unsafe { out.write(value) };
    }
}

pub(crate) fn null_pointer(name: &str) -> Failure {
    GUMPTION_ERROR_NULL_POINTER.because(format_args!("`{name}` is NULL"))
}

pub(crate) fn bad_tree(error: gumption::Error) -> Failure {
    let position =
        error.diagnostics().iter().find(|found| found.is_error()).and_then(|found| found.position()).cloned();
    Failure(Box::new((GUMPTION_ERROR_BAD_TREE, error.to_string(), position)))
}

pub(crate) fn bad_save(error: gumption::Error) -> Failure {
    GUMPTION_ERROR_BAD_SAVE.because(error)
}

pub(crate) fn not_found(what: &str, name: &str) -> Failure {
    GUMPTION_ERROR_NOT_FOUND.because(format_args!("there is no {what} `{}`", name.escape_debug()))
}

pub(crate) fn refused_file(verb: &str, path: &std::path::Path, cause: std::io::Error) -> Failure {
    GUMPTION_ERROR_IO.because(format_args!("cannot {verb} {}: {cause}", path.display()))
}
