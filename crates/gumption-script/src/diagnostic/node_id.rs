/// Names a node in its `Tree`, in that tree's clones, and in behaviors built from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(#[doc(hidden)] pub u32);

impl NodeId {
    #[inline]
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
