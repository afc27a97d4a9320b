//! Files of each format and of any size, to see that loading grows linearly.

use gumption::{Format, Tree};

pub(crate) const FORMATS: [&str; 5] = ["bt", "postfix", "bytecode", "behavior3", "xml"];
pub(crate) const SHAPES: [&str; 2] = ["wide", "deep"];

/// A selector of chains, in which each level is a sequence of a condition and the next level.
pub(crate) fn file(format: &str, shape: &str, nodes: usize) -> Vec<u8> {
    let levels = match (shape, format) {
        ("wide", _) => 1,
        // Indents make a deeper `.bt` file larger by the square of its depth.
        (_, "bt") => 400,
        _ => nodes / 25,
    };
    let chain = format!(
        "{}<work k='1'/>{}",
        "<ReactiveSequence><is k='1'/>".repeat(levels),
        "</ReactiveSequence>".repeat(levels)
    );
    let chains = chain.repeat(nodes / (2 * levels + 1));
    let xml = format!("<root><BehaviorTree><ReactiveFallback>{chains}</ReactiveFallback></BehaviorTree></root>");
    let format = match format {
        "bt" => Format::Bt,
        "postfix" => Format::Postfix,
        "bytecode" => Format::Bytecode,
        "behavior3" => Format::Behavior3,
        _ => return xml.into(),
    };
    Tree::parse(&xml).and_then(|tree| tree.to_bytes(format)).expect("every format has these nodes")
}
