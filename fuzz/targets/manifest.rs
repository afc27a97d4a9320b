#![no_main]

use gumption::{Manifest, Tree};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Manifest::from_json(text) {
        Ok(manifest) => {
            assert_eq!(Manifest::from_json(&manifest.to_json()).unwrap().tasks().len(), manifest.tasks().len());
            gumption_fuzz::exercise(&Tree::parse(include_str!("../../examples/guard.bt")).unwrap(), Some(&manifest));
        }
        Err(error) => assert!(error.to_string().contains("error: ")),
    }
});
