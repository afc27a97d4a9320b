//! Names the parts of a program by the tree's nodes, so that a save does not depend on how they are numbered.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Code, Kept, NONE, Pc, Program, Utility};

/// An op: its site, its name, and how many of that name come before it there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Spot(pub u32, pub String, pub u32);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WordUse {
    Plain,
    /// Half of a lane.
    Lane,
    /// The number of a tick. Only some ticks are counted, so all that it tells is whether that is the present one.
    Tick,
}

pub(crate) struct Atlas {
    pub spots: Vec<Spot>,
    pub ops: BTreeMap<Spot, Pc>,
    /// By site: the words that are its own, and not those of what is under it.
    pub own_words: Vec<Range<usize>>,
    /// For each of the nodes' words.
    pub uses: Vec<WordUse>,
    /// The site and the column of each custom node that has a state.
    pub custom_cells: Vec<(u32, u32)>,
    /// The slot of each key, by its owner and its name.
    pub keys: BTreeMap<(Option<u32>, String), u32>,
    /// The part of the tree that runs, as bytecode; or why it cannot be written.
    pub bytecode: Result<Vec<u8>, gumption_script::diagnostic::Diagnostic>,
}

impl Program {
    pub(crate) fn atlas(&self) -> &Atlas {
        self.atlas.get_or_init(|| {
            let spots = self.spots();
            let key_names = self.keys.keys.iter().map(|key| (key.owner, String::from(&*key.name)));
            let custom_cell = |(site, cell): (u32, Kept)| match cell {
                Kept::Custom { cell, .. } if cell != NONE => Some((site, cell)),
                _ => None,
            };
            Atlas {
                ops: spots.iter().cloned().zip(0..).collect(),
                spots,
                own_words: (0..self.sites.len() as u32).map(|site| self.own_words(site)).collect(),
                uses: self.word_uses(),
                custom_cells: (0..).zip(self.sites.iter().map(|site| site.kept)).filter_map(custom_cell).collect(),
                keys: key_names.zip(0..).collect(),
                bytecode: self.tree.write_part(self.sites.iter().map(|site| site.node).collect()),
            }
        })
    }

    fn spots(&self) -> Vec<Spot> {
        let mut counts = BTreeMap::new();
        let spot = |op: &super::Op| {
            let name: String = format!("{:?}", op.code).chars().take_while(char::is_ascii_alphabetic).collect();
            let count = counts.entry((op.site, name.clone())).or_insert(0);
            *count += 1;
            Spot(op.site, name, *count - 1)
        };
        self.ops.iter().map(spot).collect()
    }

    fn own_words(&self, site: u32) -> Range<usize> {
        // A consideration is laid out with its utility node, and has no stretch of its own.
        let first_child = self.children(site).map(|child| self.site(child)).find(|child| !child.ops.is_empty());
        let words = &self.site(site).words;
        words.start as usize..first_child.map_or(words.end, |child| child.words.start) as usize
    }

    fn word_uses(&self) -> Vec<WordUse> {
        let mut uses = alloc::vec![WordUse::Plain; self.node_words];
        for lane in &self.lanes[2..] {
            uses[lane.slot as usize..][..2].fill(WordUse::Lane);
        }
        let loops =
            self.ops.iter().filter_map(|op| if let Code::StartLoop { slot } = op.code { Some(slot + 1) } else { None });
        for slot in loops.chain(self.utilities.iter().map(|utility| utility.slot + Utility::SCORES - 1)) {
            uses[slot as usize] = WordUse::Tick;
        }
        uses
    }
}
