//! Pairs the nodes of two versions of a behavior, so that agents can move from one to the other.
//!
//! Labels are matched first. The rest is matched by what nodes are and not by where they stand:
//! first among the children of matched nodes, then anywhere. Twins match in order.

use alloc::{collections::BTreeMap, vec::Vec};
use core::fmt::{self, Write};

use super::{Code, Kept, NONE, Program, Routine};

/// What becomes of each site and key of an older program in a newer one.
pub(crate) struct Matching {
    /// By old site: the new one with the same state, or [`NONE`].
    twins: Vec<u32>,
    /// By old site: whether its stateful ancestors are its twin's, so that a run of it can go on there.
    carries: Vec<bool>,
    /// By old routine: the new one for the same tree, if that has the same parameters.
    pub routines: Vec<Option<u32>>,
    /// The slots of each key that both have, in the order of the old ones.
    pub keys: Vec<(u32, u32)>,
    /// The old sites that keep something between runs.
    pub lasting: Vec<u32>,
}

impl Matching {
    pub(crate) fn new(old: &Program, new: &Program) -> Self {
        let routines: Vec<_> = old.routines.iter().map(|routine| same_routine(old, routine, new)).collect();
        let mut matcher = Matcher::new(old, new);
        matcher.pair_trees(0, 0);
        for (routine, twin) in old.routines.iter().zip(&routines).filter_map(|(routine, &twin)| Some((routine, twin?)))
        {
            matcher.pair_trees(routine.root, new.routines[twin as usize].root);
        }
        let mut twins = matcher.twins;
        for (site, twin) in (0..).zip(&mut twins) {
            if *twin != NONE && !are_compatible(old, site, new, *twin) {
                *twin = NONE;
            }
        }
        let (old_holders, new_holders) = (holders(old), holders(new));
        let mut carries = alloc::vec![false; twins.len()];
        for (site, &twin) in twins.iter().enumerate().filter(|&(_, &twin)| twin != NONE) {
            let (holder, new_holder) = (old_holders[site], new_holders[twin as usize]);
            carries[site] = if holder == NONE {
                new_holder == NONE
            } else {
                carries[holder as usize] && twins[holder as usize] == new_holder
            };
        }

        let slots: BTreeMap<_, _> =
            (0..).zip(&new.keys.keys).map(|(slot, key)| ((key.owner, &key.name), slot)).collect();
        // A routine's own keys belong to its root, which need not have a twin.
        let roots: BTreeMap<_, _> = old
            .routines
            .iter()
            .zip(&routines)
            .filter_map(|(routine, &twin)| Some((routine.root, new.routines[twin? as usize].root)))
            .collect();
        let heir = |owner: u32| roots.get(&owner).copied().unwrap_or(twins[owner as usize]);
        let keys = (0..)
            .zip(&old.keys.keys)
            .filter_map(|(slot, key)| Some((slot, *slots.get(&(key.owner.map(heir), &key.name))?)))
            .collect();
        let lasts = |&site: &u32| {
            twins[site as usize] != NONE
                && matches!(old.site(site).kept, Kept::Lasting { .. } | Kept::Utility(_) | Kept::Custom { .. })
        };
        let lasting = (0..old.sites.len() as u32).filter(lasts).collect();
        Self { twins, carries, routines, keys, lasting }
    }

    pub(crate) fn key(&self, slot: u32) -> Option<u32> {
        self.keys.binary_search_by_key(&slot, |&(old, _)| old).ok().map(|index| self.keys[index].1)
    }

    pub(crate) fn twin(&self, site: u32) -> Option<u32> {
        Some(self.twins[site as usize]).filter(|&twin| twin != NONE)
    }

    /// The twin, if a run can go on in it.
    pub(crate) fn heir(&self, site: u32) -> Option<u32> {
        self.twin(site).filter(|_| self.carries[site as usize])
    }
}

fn same_routine(old: &Program, routine: &Routine, new: &Program) -> Option<u32> {
    fn signature<'a>(program: &'a Program, routine: &Routine) -> Option<(&'a str, Vec<&'a str>)> {
        let subtree = program.tree.subtrees().find(|subtree| subtree.root().id() == program.site(routine.root).node)?;
        Some((subtree.name(), subtree.parameters().map(|(name, _)| name).collect()))
    }
    let wanted = signature(old, routine);
    (0..).zip(&new.routines).find(|(_, other)| signature(new, other) == wanted).map(|(index, _)| index)
}

/// By site: the nearest ancestor whose run has state.
fn holders(program: &Program) -> Vec<u32> {
    let mut holders = Vec::with_capacity(program.sites.len());
    for site in &program.sites {
        holders.push(match program.sites.get(site.parent as usize).map(|parent| parent.kept) {
            None => NONE,
            Some(Kept::Nothing | Kept::Lasting { .. }) => holders[site.parent as usize],
            Some(_) => site.parent,
        });
    }
    holders
}

/// Whether one node's state means the same to the other. A label can pair nodes that have nothing else in common.
fn are_compatible(old: &Program, old_site: u32, new: &Program, new_site: u32) -> bool {
    let describe = |program: &Program, site: u32| {
        let site = program.site(site);
        let last_op = site.ops.clone().next_back().filter(|_| site.task.is_some()).map(|pc| program.op(pc).code);
        let (words, call) = match (site.kept, last_op) {
            (Kept::Run { words, .. } | Kept::Lasting { words, .. }, _) => (words, NONE),
            (Kept::Custom { call, .. }, _) | (_, Some(Code::Action { call, .. })) => (0, call),
            _ => (0, NONE),
        };
        (
            program.tree.node(site.node).kind(),
            core::mem::discriminant(&site.kept),
            words,
            program.identities.get(call as usize).copied(),
        )
    };
    describe(old, old_site) == describe(new, new_site)
}

/// Ways to tell nodes apart, the most exacting first.
#[derive(Clone, Copy, Default)]
struct Prints {
    /// The node and all under it, with their settings.
    exact: u64,
    /// The same without settings.
    deep: u64,
    /// The node, and the first leaf under it.
    opening: u64,
    /// Its kind, name and title.
    own: u64,
    first_leaf: u64,
    label: Option<u64>,
}

struct Matcher<'a> {
    programs: [&'a Program; 2],
    prints: [Vec<Prints>; 2],
    twins: Vec<u32>,
    is_taken: Vec<bool>,
    /// Pairs whose children are still to be matched.
    pending: Vec<(u32, u32)>,
}

type Print = fn(&Prints) -> Option<u64>;

const BY_CONTENT: [Print; 4] =
    [|prints| Some(prints.exact), |prints| Some(prints.deep), |prints| Some(prints.opening), |prints| Some(prints.own)];

impl<'a> Matcher<'a> {
    fn new(old: &'a Program, new: &'a Program) -> Self {
        let (twins, is_taken) = (alloc::vec![NONE; old.sites.len()], alloc::vec![false; new.sites.len()]);
        Self { programs: [old, new], prints: [old, new].map(prints), twins, is_taken, pending: Vec::new() }
    }

    /// Matches the entry trees, or two routines.
    fn pair_trees(&mut self, old_root: u32, new_root: u32) {
        let (old, new) = (old_root..self.programs[0].site(old_root).end, new_root..self.programs[1].site(new_root).end);
        self.pair(old.clone(), new.clone(), |prints| prints.label);
        self.pair(old.clone().take(1), new.clone().take(1), |prints| Some(prints.own));
        for print in BY_CONTENT {
            self.pair_children();
            self.pair(old.clone(), new.clone(), print);
        }
    }

    fn pair_children(&mut self) {
        let [old, new] = self.programs;
        while let Some((site, twin)) = self.pending.pop() {
            for print in BY_CONTENT {
                self.pair(old.children(site), new.children(twin), print);
            }
        }
    }

    /// Pairs, in order, the unmatched sites that have the same print.
    fn pair(&mut self, old: impl Iterator<Item = u32>, new: impl Iterator<Item = u32>, print: Print) {
        let mut candidates = BTreeMap::<u64, alloc::collections::VecDeque<u32>>::new();
        for site in new.filter(|&site| !self.is_taken[site as usize]) {
            print(&self.prints[1][site as usize])
                .into_iter()
                .for_each(|print| candidates.entry(print).or_default().push_back(site));
        }
        for site in old {
            let print = print(&self.prints[0][site as usize]).filter(|_| self.twins[site as usize] == NONE);
            if let Some(twin) = print.and_then(|print| candidates.get_mut(&print)?.pop_front()) {
                (self.twins[site as usize], self.is_taken[twin as usize]) = (twin, true);
                self.pending.push((site, twin));
            }
        }
    }
}

fn prints(program: &Program) -> Vec<Prints> {
    // A label is only unique in its own call of its own tree, which the `run` nodes above it tell.
    let mut scopes: Vec<u64> = Vec::with_capacity(program.sites.len());
    for site in &program.sites {
        let parent = program
            .sites
            .get(site.parent as usize)
            .map(|parent| (program.tree.node(parent.node), scopes[site.parent as usize]));
        scopes.push(match parent {
            Some((run, outer)) if run.kind() == crate::tree::Kind::Run => {
                hash(format_args!("{outer} {} {:?}", run.name(), run.label()))
            }
            parent => parent.map_or(0, |(_, scope)| scope),
        });
    }
    let mut all = alloc::vec![Prints::default(); program.sites.len()];
    for (index, site) in program.sites.iter().enumerate().rev() {
        let (node, children) =
            (program.tree.node(site.node), program.children(index as u32).map(|child| all[child as usize]));
        let own =
            hash(format_args!("{:?} {:?} {:?} {:?}", node.kind(), node.name(), node.title(), node.setting("value")));
        let first_leaf = children.clone().next().map_or(own, |first| first.first_leaf);
        all[index] = Prints {
            exact: children.clone().fold(hash(format_args!("{node}")), |sum, child| mix(sum, child.exact)),
            deep: children.fold(own, |sum, child| mix(sum, child.deep)),
            opening: mix(own, first_leaf),
            own,
            first_leaf,
            label: node.label().map(|label| hash(format_args!("{} {label}", scopes[index]))),
        };
    }
    all
}

fn mix(sum: u64, more: u64) -> u64 {
    crate::random::next(&mut (sum.rotate_left(5) ^ more))
}

/// A collision could only pair two nodes that are not alike, and those must still be compatible.
fn hash(text: fmt::Arguments<'_>) -> u64 {
    struct Hasher(u64);

    impl Write for Hasher {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.bytes().fold(self.0, |sum, byte| mix(sum, byte.into()));
            Ok(())
        }
    }

    let mut hasher = Hasher(0);
    _ = hasher.write_fmt(text);
    hasher.0
}
