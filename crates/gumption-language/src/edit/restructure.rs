//! The edits that rearrange the lines which are there.

use super::{
    file::{Branch, File},
    keywords::{self, first_children, is_part, starter},
    place::{Load, Place},
    request::{NewNode, Result, Side, Way},
    rewrite::{Line, Rewrite},
    snippet::Snippet,
    words::{Word, Words},
};

fn load<'f, 'a>(moving: &'f [&'f Branch<'a>]) -> Load<'f, 'a> {
    Load { keywords: moving.iter().map(|branch| branch.keyword).collect(), moving }
}

fn refuse_trees(branches: &[&Branch<'_>]) -> Result<()> {
    if branches.iter().all(|branch| branch.node.is_some()) {
        Ok(())
    } else {
        Err("A whole tree is moved in the text.".into())
    }
}

impl<'a> File<'a> {
    pub(super) fn drop(&self, branches: &[&Branch<'a>], target: &Branch<'a>, side: Side) -> Result<Rewrite> {
        refuse_trees(branches)?;
        Ok(self.move_to(branches, self.place_near(target, side, &load(branches))?))
    }

    pub(super) fn nudge(&self, branches: &[&Branch<'a>], way: Way) -> Result<Rewrite> {
        refuse_trees(branches)?;
        let parent = self.common_parent(branches).ok_or("Only siblings can be moved together.")?;
        let (siblings, load) = (self.children(parent), load(branches));
        let above = siblings.iter().rfind(|sibling| sibling.index < branches[0].index);
        let below = siblings.iter().find(|sibling| branches.iter().all(|own| sibling.index > own.index));
        let place = match way {
            Way::Up => self.place_at(above.ok_or("It is the first child already.")?, Side::Before, &load),
            Way::Down => self.place_at(below.ok_or("It is the last child already.")?, Side::After, &load),
            Way::In => self.place_at(above.ok_or("There is no sibling above it to go into.")?, Side::Inside, &load),
            Way::Out => self.place_at(parent, Side::After, &load),
        };
        Ok(self.move_to(branches, place?))
    }

    fn common_parent(&self, branches: &[&Branch<'a>]) -> Option<&Branch<'a>> {
        self.parent(branches[0]).filter(|&parent| branches.iter().all(|branch| self.parent(branch) == Some(parent)))
    }

    fn move_to(&self, branches: &[&Branch<'a>], place: Place<'_, 'a>) -> Rewrite {
        let mut rewrite = Rewrite::new(self);
        rewrite.focus(branches[0].index);
        self.fill(&mut rewrite, place, |rewrite, indent| {
            branches.iter().flat_map(|branch| rewrite.take_branch(self, branch, indent)).collect()
        });
        rewrite
    }

    pub(super) fn remove(&self, branches: &[&Branch<'a>]) -> Rewrite {
        let mut rewrite = Rewrite::new(self);
        for branch in branches {
            rewrite.take_branch(self, branch, "");
            // Of the blank lines on its two sides, one is enough. The last of the file is only its line end.
            let (extent, last) = (self.extent(branch), self.lines().len() - 1);
            let above = extent.start.checked_sub(1);
            if above.is_none_or(|above| self.is_blank(above)) && extent.end <= last && self.is_blank(extent.end) {
                let spare = if extent.end < last { Some(extent.end) } else { above };
                spare.map(|index| rewrite.take(index..index + 1));
            }
        }
        let parent = self.parent(branches[0]);
        let mut kept = parent.map_or_else(|| self.headings().collect(), |parent| self.children(parent));
        kept.retain(|sibling| !branches.contains(sibling));
        let next = kept.iter().find(|sibling| sibling.index > branches[0].index).or(kept.last()).copied();
        if let Some(next) = next.or(parent) {
            rewrite.focus(next.index);
        }
        rewrite
    }

    pub(super) fn wrap(&self, branches: &[&Branch<'a>], node: &NewNode) -> Result<Rewrite> {
        let snippet = Snippet::new(node);
        let ([keyword], [(_, wrapper)]) = (&snippet.keywords(self)[..], &snippet.lines[..]) else {
            return Err("It takes one node to wrap them in.".into());
        };
        self.check_wrap(branches, keyword)?;
        let (first, mut rewrite, mut wrapper) = (branches[0], Rewrite::new(self), wrapper.clone());
        if let ([_], Some((rest, share))) = (branches, self.without_share(first)) {
            rewrite.set(first.index, rest);
            give(&mut wrapper, share);
        }
        let mut indent = self.indent(first.index).to_string();
        let mut lines = vec![Line::new(format!("{indent}{wrapper}")).focused(true)];
        indent += self.unit();
        match (keywords::parts(keyword), first_children(keyword)) {
            (Some(parts), _) if !is_part(first.keyword) => {
                lines.push(Line::new(format!("{indent}{}", starter(parts[0]))));
                indent += self.unit();
            }
            (_, [ahead, _]) => lines.push(Line::new(format!("{indent}{ahead}"))),
            _ => {}
        }
        lines.extend(branches.iter().flat_map(|branch| rewrite.take_branch(self, branch, &indent)));
        rewrite.put(self.extent(first).start, lines);
        Ok(rewrite)
    }

    fn check_wrap(&self, branches: &[&Branch<'a>], keyword: &str) -> Result<()> {
        // A part leaves its whole for no other node, but one that has none may be given it.
        let is_fixed = |branch: &Branch<'a>| match (keywords::wholes(branch.keyword), self.parent(branch)) {
            (_, None) => true,
            (Some(wholes), Some(parent)) => wholes.contains(&parent.keyword) || !wholes.contains(&keyword),
            (None, _) => false,
        };
        let most = keywords::builtin(keyword).map_or(usize::MAX, |builtin| *builtin.children().end());
        let takes_one = matches!(keyword, "option" | "state")
            || first_children(keyword).len() > 1
            || (keywords::parts(keyword).is_some() && !is_part(branches[0].keyword));
        Err(match branches.iter().find(|branch| is_fixed(branch)) {
            Some(fixed) => format!("`{}` cannot be wrapped. Wrap the branch under it.", fixed.keyword),
            None if self.common_parent(branches).is_none() => "Only siblings can be wrapped together.".into(),
            None if keyword == "tree" || most == 0 => format!("`{keyword}` cannot wrap a node."),
            None if branches.len() > if takes_one { 1 } else { most } => {
                format!("`{keyword}` has no room for them all, so wrap them in a `sequence` first.")
            }
            None => return Ok(()),
        })
    }

    pub(super) fn unwrap(&self, branch: &Branch<'a>) -> Result<Rewrite> {
        let children = self.children(branch);
        let (Some(first), Some(_)) = (children.first(), branch.node) else {
            return Err("Only a node with children can be unwrapped.".into());
        };
        let (mut rewrite, indent) = (Rewrite::new(self), self.indent(branch.index));
        if let ([only], Some((_, share))) = (&children[..], self.without_share(branch)) {
            let mut words = self.words(only);
            give(&mut words, share);
            rewrite.set(only.index, words);
        }
        // As a description it would pass to the first child.
        for index in self.description(branch.index) {
            rewrite.set(index, self.lines()[index].replacen("##", "#", 1));
        }
        match self.words(branch).tail.trim() {
            "" => _ = rewrite.take(branch.index..branch.index + 1),
            comment => rewrite.set(branch.index, format!("{indent}#{}", comment.trim_start_matches('#'))),
        }
        rewrite.focus(first.index);
        let inner = rewrite.take(branch.index + 1..self.extent(branch).end);
        rewrite.put(branch.index + 1, inner.into_iter().map(|line| line.shifted(self.indent(first.index), indent)));
        Ok(rewrite)
    }

    /// Its line without its weight or its cost, and that, which stays with its place.
    fn without_share(&self, branch: &Branch<'a>) -> Option<(Words, Word)> {
        let mut words = self.words(branch);
        let share = words.unset(keywords::share(self.parent(branch)?.keyword)?.name())?;
        Some((words, share))
    }
}

fn give(words: &mut Words, share: Word) {
    if share.key.as_ref().is_some_and(|key| words.setting(key).is_none()) {
        words.put(None, share);
    }
}
