#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { gumption_fuzz::exercise_if_opens_with(b"\x89BTB", bytes) });
