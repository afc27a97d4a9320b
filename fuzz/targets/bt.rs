#![no_main]

use gumption::Tree;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gumption_fuzz::exercise(&Tree::read("fuzz", bytes), None);
    if let Ok(text) = Tree::reformat("fuzz", bytes) {
        assert_eq!(Tree::reformat("again", text.as_bytes()).unwrap(), text);
    }
});
