//! Postfix programs and written files. What is in this file also runs with no features.

#[cfg(all(feature = "text", feature = "json"))]
mod formats;
#[cfg(all(feature = "text", feature = "json"))]
#[expect(dead_code, reason = "only the text of its trees is needed here")]
#[path = "../execution/generate/mod.rs"]
mod generate;

use std::time::Duration;

use gumption::{Behavior, Branch, Format, Plain, Registry, Status, Tree};

#[test]
fn bytecode_loads_and_runs_with_no_parser() {
    let second = Duration::from_secs(1);
    let bytes =
        Tree::new(Branch::sequence([Branch::check("1 < 2"), Branch::wait(second * 2)])).to_bytes(Format::Bytecode);
    let tree = Tree::read("nap.btb", &bytes.unwrap());
    let mut agent = Behavior::builder(&tree).registry(&Registry::<Plain<()>>::new()).build().unwrap().spawn();
    assert_eq!([(); 2].map(|()| agent.tick(second, &mut ())), [Status::Running, Status::Success]);
}
