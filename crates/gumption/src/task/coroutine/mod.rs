//! Actions written as `async` functions.

mod background;
mod lend;
mod run;
mod timing;

pub use self::{background::Cancellation, run::Coroutine};
pub(super) use self::{
    background::on_thread,
    lend::{Loan, lend, with_context, with_loan},
    run::{Resume, go_on},
};
