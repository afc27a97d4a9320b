//! Nothing that C does makes the library panic, so here a callback in Rust stands in for a bug.

#![allow(unsafe_code)]

use std::{
    ffi::CStr,
    mem::MaybeUninit,
    ptr::{null, null_mut},
};

use gumption_c::api::{agents::*, behaviors::*, calls::*, results::GumptionResult::*, results::*, tasks::*, trees::*};

unsafe extern "C-unwind" fn explode(_: *const GumptionCall) -> MaybeUninit<GumptionStatus> {
    panic!("out of luck")
}

unsafe extern "C-unwind" fn count_abort(call: *const GumptionCall) {
    // SAFETY: the library lends `call` for this callback, and the test gives a `u32` as the context of every abort.
    unsafe { *(*call).context.cast::<u32>() += 1 };
}

#[test]
fn a_panic_stops_at_the_boundary_and_the_action_still_gets_its_abort() {
    let (mut tree, mut registry, mut behavior, mut agent) = Default::default();
    let mut aborts = 0_u32;
    // SAFETY: each pointer is null, a C string or a local, and the callbacks are plain functions. The last error is
    // read before the next call.
    unsafe {
        gumption_tree_parse(c"tree main\n  explode".as_ptr(), &mut tree);
        gumption_registry_create(&mut registry);
        gumption_registry_bind_action(registry, c"explode".as_ptr(), Some(explode), Some(count_abort), null());
        gumption_behavior_create(tree, registry, null(), &mut behavior);
        assert_eq!(gumption_agent_create(behavior, null(), &mut agent), GUMPTION_OK);

        assert_eq!(gumption_agent_tick(agent, 1.0, null_mut(), null_mut()), GUMPTION_ERROR_PANIC);
        assert_eq!(CStr::from_ptr(gumption_last_error()), c"gumption panicked: out of luck");
    }
    assert_eq!(gumption_agent_reset(agent, (&raw mut aborts).cast()), GUMPTION_OK);
    assert_eq!(gumption_agent_destroy(agent, (&raw mut aborts).cast()), GUMPTION_OK);
    assert_eq!(aborts, 1);
}
