//! Keeps the text that a function has lent to C, until the thread next calls that function.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    ffi::{CString, c_char},
};

/// The text of one call.
#[derive(Default)]
pub(crate) struct LentText(Vec<CString>);

impl LentText {
    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        self.0.push_mut(c_text(text)).as_ptr()
    }
}

thread_local! {
    static LOANS: RefCell<BTreeMap<&'static str, LentText>> = const { RefCell::new(BTreeMap::new()) };
}

/// The function's earlier text goes only afterwards, since C may have passed it back in.
pub(crate) fn lend<R>(function: &'static str, body: impl FnOnce(&mut LentText) -> R) -> R {
    let mut loan = LentText::default();
    let result = body(&mut loan);
    if !loan.0.is_empty() {
        _ = LOANS.try_with(|loans| loans.borrow_mut().insert(function, std::mem::take(&mut loan)));
        // A thread that is ending has nowhere to keep it.
        std::mem::forget(loan);
    }
    result
}

/// A zero inside the text would cut it short unnoticed, so it becomes U+FFFD.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text).or_else(|_| CString::new(text.replace('\0', "\u{fffd}"))).unwrap_or_default()
}
