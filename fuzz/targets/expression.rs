#![no_main]

use gumption::{Branch, Tree};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let keys = || Branch::set("$a = 3; $b = 0.5; $c = 'text'; $d = 2s; $e = vec(1, 2, 3)");
    for branch in [Branch::check(text), Branch::set(text)] {
        gumption_fuzz::exercise(&Tree::new(Branch::sequence([keys(), branch])), None);
    }
});
