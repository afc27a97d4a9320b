#![no_main]

use gumption::Tree;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gumption_fuzz::exercise(&Tree::read("fuzz", &[b"Action first\nEnd\n", bytes].concat()), None);
});
