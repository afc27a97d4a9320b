//! Handles

/// Nodes and their settings, as plain data.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionTree {
    /// Zero if null.
    pub id: u64,
}

/// A tree file that is watched for changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionTreeFile {
    /// Zero if null.
    pub id: u64,
}

/// The game's tasks, by name.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionRegistry {
    /// Zero if null.
    pub id: u64,
}

/// A tree and its tasks, checked and compiled.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionBehavior {
    /// Zero if null.
    pub id: u64,
}

/// Many agents of one behavior, packed together.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionCrowd {
    /// Zero if null.
    pub id: u64,
}

/// The keys that several agents have in common.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionSharedBlackboard {
    /// Zero if null.
    pub id: u64,
}

/// The choice rule of the `utility` node, with no tree.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionSelector {
    /// Zero if null.
    pub id: u64,
}

/// The state of an agent, a crowd, a selector or a shared blackboard, for a save game.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionSave {
    /// Zero if null.
    pub id: u64,
}

/// The way by which the editor's debugger reaches the game.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionDebugLink {
    /// Zero if null.
    pub id: u64,
}

/// One character's progress through a behavior, on its own or in a crowd.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionAgent {
    /// Zero if null. No two agents of one crowd ever have the same.
    pub id: u64,
    /// Null for an agent on its own.
    pub crowd: GumptionCrowd,
}

/// A node of a tree that is being built. It lasts as long as its tree.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GumptionNode {
    /// Zero if null.
    pub id: u64,
    /// The tree that it is in.
    pub tree: GumptionTree,
}
