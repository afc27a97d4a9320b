//! XML files that lie in one folder but do not include each other. The library's hosts register whole folders.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};
use std::path::Path;

use gumption_nodes::Kind;
use gumption_script::diagnostic::{Diagnostic, NodeId};

use super::{
    uses::{Bytes, Reading},
    xml::Levels,
};
use crate::tree::{Tree, UseLine};

/// The most folders that are searched. A file may lie at the top of a whole disk.
const MOST_FOLDERS: usize = 1000;

/// Takes each tree that the file calls and lacks from the nearest file of its folder that has it.
pub(super) fn find_missing_trees(reading: &mut Reading, open: &mut impl FnMut(&Path) -> Bytes) {
    let data = reading.tree.data_mut();
    if !data.project.is_open || data.project.has_no_tree || data.lacks_file {
        return;
    }
    data.link();
    let (own_trees, own_files) = (data.subtrees.len(), reading.files.len());

    let folder = reading.files[0].path.with_file_name("");
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { &folder };
    let mut search = Search { folder: &folder, levels: Levels::new(listed), folders: 0, homes: BTreeMap::new() };
    let mut sought = BTreeSet::new();
    loop {
        let (files, (reached, missing)) = (reading.files.len(), reach(&reading.tree, own_trees));
        for (name, call) in missing.into_iter().filter(|(name, _)| sought.insert(name.clone())) {
            match search.find(&name, reading, open) {
                [(path, other)] if !reading.has_tried(&folder.join(path)) => {
                    // The entry is one of the file's own trees, unless it names another.
                    let project = &mut reading.tree.data_mut().project;
                    project.picks_entry = project.missing_entry.is_some();
                    let added = reading.add(&UseLine::new(path, None), folder.join(path), other.clone());
                    reading.follow_now(added, open);
                }
                [] | [_] => {}
                several => warn_of_choice(&mut reading.tree, call, &name, several.iter().map(|(path, _)| path.clone())),
            }
        }
        if reading.files.len() == files {
            // What else is in the files that were added is not this file's concern.
            let mut is_kept = (0..).map(|index| files == own_files || reached.contains(&index));
            return reading.tree.data_mut().subtrees.retain(|_| is_kept.next() == Some(true));
        }
        separate_namesakes(reading, |file| file >= own_files);
    }
}

/// The trees that the first few and the entry lead to, and the names that lead nowhere, each with a call of it.
fn reach(tree: &Tree, first: usize) -> (BTreeSet<usize>, BTreeMap<String, Option<NodeId>>) {
    let by_name: BTreeMap<_, _> = tree.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
    let (mut reached, mut missing) = (BTreeSet::from_iter(0..first), BTreeMap::new());
    let calls = |root| tree.node(root).descendants().filter(|node| node.kind() == Kind::Run);
    let own = tree.subtrees().take(first).flat_map(|subtree| calls(subtree.root().id()));
    let entry = tree.data().project.missing_entry.iter().map(|(name, _)| (name.as_str(), None));
    let mut pending: Vec<_> = own.map(|call| (call.name(), Some(call.id()))).chain(entry).collect();
    while let Some((name, call)) = pending.pop() {
        match by_name.get(name) {
            Some(callee) if reached.insert(callee.index()) => {
                pending.extend(calls(callee.root().id()).map(|call| (call.name(), Some(call.id()))));
            }
            Some(_) => {}
            None => _ = missing.insert(name.into(), call),
        }
    }
    (reached, missing)
}

/// Reads a folder's files, going down only as far as it must.
struct Search<'a> {
    folder: &'a Path,
    levels: Levels<'a>,
    folders: usize,
    /// By a tree's name: the nearest files that have it.
    homes: BTreeMap<String, Vec<(String, Tree)>>,
}

impl Search<'_> {
    fn find(&mut self, name: &str, reading: &Reading, open: &mut impl FnMut(&Path) -> Bytes) -> &[(String, Tree)] {
        while !self.homes.contains_key(name) && self.folders + self.levels.width() <= MOST_FOLDERS {
            self.folders += self.levels.width();
            let Some(paths) = self.levels.next() else { break };
            let mut homes = BTreeMap::<String, Vec<_>>::new();
            for path in paths.unwrap_or_default() {
                let whole = self.folder.join(&path);
                let Some(Ok(bytes)) = (!reading.has_tried(&whole)).then(|| open(&whole)) else { continue };
                let (tree, line) = (Tree::read(&whole.to_string_lossy(), &bytes), UseLine::new(&path, None));
                let project = &tree.data().project;
                for subtree in tree.subtrees().filter(|_| project.is_open && !project.has_no_tree) {
                    let name = if subtree.name() == "main" { line.name_for_main(tree.data()) } else { subtree.name() };
                    homes.entry(name.into()).or_default().push((path.clone(), tree.clone()));
                }
            }
            homes.append(&mut self.homes);
            self.homes = homes;
        }
        self.homes.get(name).map_or(&[], Vec::as_slice)
    }
}

/// Where files have trees of one name, puts the file's name before each that `may_rename`.
///
/// A call goes to the one in its own file, or else in a file that it includes. Failing that, it keeps the plain name.
pub(super) fn separate_namesakes(reading: &mut Reading, may_rename: impl Fn(usize) -> bool) {
    reading.tree.data_mut().apply_declarations();
    let Reading { tree, files, .. } = reading;
    let file_of = |node: NodeId| files.partition_point(|file| file.first_node <= node) - 1;
    let mut homes = BTreeMap::<String, BTreeSet<usize>>::new();
    for subtree in tree.subtrees() {
        homes.entry(subtree.name().into()).or_default().insert(file_of(subtree.root().id()));
    }
    homes.retain(|_, homes| homes.len() > 1);

    let folder = files[0].path.with_file_name("");
    let path_of = |file: usize| {
        let path = &files[file].path;
        path.strip_prefix(&folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
    };
    let name_in = |file, name: &str| if may_rename(file) { format!("{}/{name}", path_of(file)) } else { name.into() };
    let calls = tree.nodes().filter(|node| node.kind() == Kind::Run && homes.contains_key(node.name()));
    let calls: Vec<_> = calls.map(|call| (call.id(), String::from(call.name()))).collect();
    for (call, name) in calls {
        let (own, homes) = (file_of(call), &homes[&name]);
        let (mut seen, mut pending) = (BTreeSet::from([own]), alloc::vec![own]);
        while let Some(file) = pending.pop().filter(|_| !homes.contains(&own)) {
            pending.extend(files[file].uses.iter().filter(|&&used| seen.insert(used)));
        }
        match Vec::from_iter(homes.intersection(&seen))[..] {
            [&home] => tree.data_mut().nodes[call.index()].name = name_in(home, &name).into(),
            _ if homes.iter().all(|&home| may_rename(home)) => {
                warn_of_choice(tree, Some(call), &name, homes.iter().map(|&home| path_of(home)));
            }
            _ => {}
        }
    }
    for subtree in tree.data_mut().subtrees.iter_mut().filter(|subtree| homes.contains_key(&subtree.name)) {
        subtree.name = name_in(file_of(subtree.root), &subtree.name);
    }
}

/// The tree stays missing, which stops a build.
fn warn_of_choice(tree: &mut Tree, call: Option<NodeId>, name: &str, files: impl Iterator<Item = String>) {
    let files = files.take(3).collect::<Vec<_>>().join(" and ");
    let warning = Diagnostic::warning(format!("{files} each have a tree `{name}`"))
        .at(call.and_then(|call| tree.node(call).position()))
        .with_help("include the one that is meant");
    tree.data_mut().report.add(warning);
}
