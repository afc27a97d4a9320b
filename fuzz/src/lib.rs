//! What must hold of any bytes at all.

use std::time::Duration;

use gumption::{Behavior, Format, Manifest, Plain, Tree, lint::Linter};
use libfuzzer_sys::Corpus;

/// [`exercise`], for a file that opens with `mark`. Any other would only reach another target's reader.
pub fn exercise_if_opens_with(mark: &[u8], bytes: &[u8]) -> Corpus {
    if !bytes.trim_ascii_start().starts_with(mark) {
        return Corpus::Reject;
    }
    exercise(&Tree::read("fuzz", bytes), None);
    Corpus::Keep
}

/// A tree is refused with an error that prints, or else survives each format that takes it, and runs.
pub fn exercise(tree: &Tree, manifest: Option<&Manifest>) {
    if let Err(error) = tree.check(manifest) {
        assert!(error.to_string().contains("error: "));
        return;
    }
    assert!(Linter::new().review(tree).diagnostics().iter().all(|found| !found.to_string().is_empty()));
    for format in [Format::Bt, Format::Postfix, Format::Bytecode, Format::Behavior3] {
        let Ok(bytes) = tree.to_bytes(format) else { continue };
        let copy = Tree::read("copy", &bytes);
        let again = copy.to_bytes(format).unwrap_or_else(|error| panic!("{format:?}: {error}"));
        assert_eq!(copy.nodes().count(), tree.nodes().count(), "{format:?}");
        assert_eq!(Tree::read("again", &again).to_string(), copy.to_string(), "{format:?}");
        // Behavior3's node ids mean nothing, and may differ.
        assert!(format == Format::Behavior3 || again == bytes, "{format:?}");
    }
    if let Ok(behavior) = Behavior::<Plain<()>>::builder(tree).allow_unbound().build() {
        let mut agent = behavior.spawn();
        for _ in 0..4 {
            agent.tick(Duration::from_millis(100), &mut ());
            assert!(agent.take_fault().is_none_or(|fault| !fault.to_string().is_empty()));
        }
        agent.despawn(&mut ());
    }
}
