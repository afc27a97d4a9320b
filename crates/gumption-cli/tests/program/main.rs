//! Tests of the `gumption` program, all through its command line, and of the manual.

mod blackboard;
mod character;
mod chart;
mod check;
mod command_line;
mod conformance;
mod convert;
mod crowd;
mod demo;
mod demo_debug;
mod demo_files;
mod draw;
mod edit;
mod fmt;
mod harness;
mod manual;
mod old_files;
mod replay;
mod scenario_errors;
mod scenarios;
mod service;
mod squads;
mod stand_ins;
mod starting;
mod test_command;
mod trace;
