use super::ends::End;

/// Where control goes from an op.
#[derive(Clone, Copy, PartialEq)]
pub enum Go {
    /// To the following op, or where [`Draft::to`](super::layout::Draft::to) says.
    Next,
    /// Where [`Draft::or`](super::layout::Draft::or) says.
    Other,
    /// To this entry of the op's [menu](super::layout::Draft::menu).
    Pick(u32),
    /// Out of the node.
    End(End),
    /// The node is running, which ends its lane's turn.
    Running,
    /// The machine has moved on by itself.
    Moved,
}

impl From<bool> for Go {
    #[inline(always)]
    fn from(result: bool) -> Self {
        Self::End(result.into())
    }
}

#[derive(Clone, Copy)]
pub struct Steady {
    pub go: Go,
    pub until: u64,
}

impl Go {
    #[inline(always)]
    pub fn pick(entry: usize) -> Self {
        Self::Pick(entry as u32)
    }

    #[inline(always)]
    pub fn until(self, until: u64) -> Steady {
        Steady { go: self, until }
    }

    #[inline(always)]
    pub fn for_good(self) -> Steady {
        self.until(u64::MAX)
    }
}
