//! The standalone selector
//!
//! It picks among named options and runs nothing. A choice stays until its hold has passed and another option leads
//! it by more than the margin. A choice that scores zero gives way at once.

use std::{ffi::c_char, ptr::null};

use gumption::utility::{Choice, Selector, SelectorError};

use super::{
    handles::GumptionSelector,
    results::GumptionResult::{self, *},
};
use crate::{
    arguments::{RESERVED, check_reserved, duration, list, text},
    failure::{Failure, give, guard, null_pointer, put},
    pool::Pool,
    sort::Sort,
};

pub(crate) static SELECTORS: Pool<Selector> = Pool::new(Sort::Selector);

/// In place of an option's index: none is chosen.
pub const GUMPTION_NO_CHOICE: i32 = -1;

/// The options and settings of a selector.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionSelectorDef {
    /// The options' names, which are not empty and all differ.
    pub options: *const *const c_char,
    /// How many there are.
    pub option_count: usize,
    /// How far, from 0 to 1, another option must lead to take over. Default: 0.1.
    pub margin: f64,
    /// How many seconds a choice stays at least. Default: 0.25.
    pub hold: f64,
    /// Leave it as it is.
    pub reserved: [u64; 8],
}

/// A selector with no options yet.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_selector_def() -> GumptionSelectorDef {
    GumptionSelectorDef { options: null(), option_count: 0, margin: 0.1, hold: 0.25, reserved: RESERVED }
}

fn refusal(error: SelectorError) -> Failure {
    match error {
        SelectorError::EmptyName | SelectorError::RepeatedName(_) => GUMPTION_ERROR_BAD_DEF.because(error),
        _ => GUMPTION_ERROR_BAD_NUMBER.because(error),
    }
}

fn index_of(choice: Option<Choice<'_>>) -> i32 {
    choice.map_or(GUMPTION_NO_CHOICE, |choice| choice.index() as i32)
}

/// Makes a selector that has chosen nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_selector_create(
    def: *const GumptionSelectorDef,
    selector: *mut GumptionSelector,
) -> GumptionResult {
    // SAFETY: the caller promises that `def` is well-formed and `selector` can be written.
    unsafe {
        give(selector, "selector", || {
            let def = def.as_ref().ok_or_else(|| null_pointer("def"))?;
            check_reserved(&def.reserved, "gumption_default_selector_def")?;
            let mut builder = Selector::builder().margin(def.margin).hold(duration(def.hold, "hold")?);
            for &option in list(def.options, def.option_count, "options")? {
                builder = builder.option(text(option, "options")?);
            }
            Ok(GumptionSelector { id: SELECTORS.insert(builder.build().map_err(refusal)?) })
        })
    }
}

/// Destroys a selector.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_selector_destroy(selector: GumptionSelector) -> GumptionResult {
    guard(|| SELECTORS.remove(selector.id))
}

/// Lets time pass and chooses, given a score from 0 to 1 for each option. Zero means unavailable.
///
/// It gives the index of the choice, or GUMPTION_NO_CHOICE, as it does after an error. `choice` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_selector_update(
    selector: GumptionSelector,
    seconds: f64,
    scores: *const f64,
    score_count: usize,
    choice: *mut i32,
) -> GumptionResult {
    let mut index = GUMPTION_NO_CHOICE;
    let result = guard(|| {
        // SAFETY: the caller promises that `scores` has `score_count` items.
        let (dt, scores) = (duration(seconds, "seconds")?, unsafe { list(scores, score_count, "scores") }?);
        index = SELECTORS.lock(selector.id)?.update(dt, scores).map(index_of).map_err(refusal)?;
        Ok(())
    });
    // SAFETY: the caller promises that `choice` can be written.
    unsafe { put(choice, index) };
    result
}

/// Gives what the last update chose. After an error that is GUMPTION_NO_CHOICE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_selector_choice(selector: GumptionSelector, choice: *mut i32) -> GumptionResult {
    // SAFETY: the caller promises that `choice` can be written.
    let result = unsafe { give(choice, "choice", || Ok(index_of(SELECTORS.lock(selector.id)?.choice()))) };
    if result != GUMPTION_OK {
        // SAFETY: as above.
        unsafe { put(choice, GUMPTION_NO_CHOICE) };
    }
    result
}

/// Forgets the choice.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_selector_reset(selector: GumptionSelector) -> GumptionResult {
    guard(|| SELECTORS.lock(selector.id).map(|mut selector| selector.reset()))
}
