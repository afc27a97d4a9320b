use gumption_script::value::Value;

use super::{node::Kind, view::Node};
use crate::utility::Curve;

impl Curve {
    /// The curve of a `consider` node. `None` for any other node, and if its points are malformed.
    ///
    /// A setting that has no value yet, such as a `<variable>`, counts as its default.
    #[doc(hidden)]
    pub fn of(node: Node<'_>) -> Option<Self> {
        let text = |name: &str| node.setting(name).and_then(Value::as_text);
        let (_, curve, _) = Self::from_settings(text, |name| node.setting(name)?.unquoted().as_number())?;
        (node.kind() == Kind::Consider).then_some(curve)
    }
}
