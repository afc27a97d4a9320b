//! Programs that check themselves. Each prints the name of a test before it runs it.

use crate::compiler::{Language, Program, output_of};

fn passes(name: &str) {
    for language in Language::all() {
        output_of(&mut Program::named(name, language).command());
    }
}

#[test]
fn tasks_of_every_kind_run() {
    passes("tasks");
}

#[test]
fn trees_are_built_and_reloaded_and_agents_and_crowds_are_saved() {
    passes("lifetimes");
}

#[test]
fn states_pauses_draws_and_traces_work() {
    passes("interruptions");
}

#[test]
fn squads_signal_each_other_and_take_turns() {
    passes("squads");
}

#[test]
fn plans_and_their_faults_can_be_read() {
    passes("planning");
}

#[test]
fn a_binding_has_what_it_needs() {
    passes("languages");
}

#[test]
fn bad_arguments_are_refused() {
    passes("arguments");
}

#[test]
fn misuse_from_a_callback_or_another_thread_is_refused() {
    passes("callbacks");
}

#[test]
#[ignore = "needs valgrind"]
fn all_are_clean_under_valgrind() {
    for name in ["tasks", "lifetimes", "arguments", "callbacks", "interruptions", "squads", "planning", "languages"] {
        output_of(&mut Program::named(name, Language::C99).under_valgrind());
    }
}
