//! Where a node may go.

use gumption::{Kind, TaskKind};

use super::{
    file::{Branch, File},
    keywords::{self, HOOKS, comes_ahead, is_part},
    request::{Result, Side},
    rewrite::{Line, Rewrite},
};

pub(super) const THERE_ALREADY: &str = "It is there already.";

/// What is to be put somewhere.
pub(super) struct Load<'f, 'a> {
    /// Of each branch.
    pub keywords: Vec<&'static str>,
    /// The branches themselves, if they are in the file now.
    pub moving: &'f [&'f Branch<'a>],
}

#[derive(Clone, Copy)]
pub(super) enum Place<'f, 'a> {
    /// Among a node's children, before one of them or else as the last.
    Child(&'f Branch<'a>, Option<&'f Branch<'a>>),
    /// Instead of a child that only holds the place for a real one.
    Instead(&'f Branch<'a>),
    /// Beside a node whose parent is full, so that a new `sequence` takes both.
    Shared(&'f Branch<'a>, Side),
}

impl<'a> File<'a> {
    /// The place on that side of a node, or the nearest one that the load can take.
    pub(super) fn place_near<'f>(
        &'f self,
        target: &'f Branch<'a>,
        side: Side,
        load: &Load<'_, 'a>,
    ) -> Result<Place<'f, 'a>> {
        if load.moving.contains(&target) {
            return Err(THERE_ALREADY.into());
        }
        if self.ancestry(target).any(|above| load.moving.contains(&above)) {
            return Err("A node cannot go inside itself.".into());
        }
        let nearby = |sides: &[Side]| sides.iter().find_map(|&side| self.place_at(target, side, load).ok());
        if load.keywords.iter().copied().any(is_part) {
            let further = || self.ancestry(target).find_map(|above| self.place_at(above, Side::After, load).ok());
            // A hook that its own state has no room for must not end up in the state around that.
            if let Some(state) = self.ancestry(target).find(|above| above.keyword == "state")
                && load.keywords.iter().any(|keyword| HOOKS.contains(keyword))
            {
                self.check_room(state, load)?;
            }
            return nearby(&[side, Side::Inside, Side::After])
                .or_else(further)
                .map_or_else(|| self.place_at(target, Side::Inside, load), Ok);
        }
        let is_root = self.ancestry(target).count() <= 2;
        let is_exact = side != Side::Inside && !is_root && !is_part(target.keyword);
        if let Some(place) = if is_exact { nearby(&[side]) } else { nearby(&[side, Side::Inside, Side::After]) } {
            return Ok(place);
        }
        if target.node.is_some() && !is_part(target.keyword) {
            return Ok(Place::Shared(target, if side == Side::Before { side } else { Side::After }));
        }
        let holder = self.parent(target).filter(|_| matches!(target.keyword, "key" | "consider")).unwrap_or(target);
        match self.children(holder).into_iter().find(|child| !is_part(child.keyword)) {
            Some(body) => self.place_near(body, Side::Inside, load),
            None => self.place_at(holder, Side::Inside, load),
        }
    }

    /// The place on that side of a node, and no other.
    pub(super) fn place_at<'f>(
        &'f self,
        target: &'f Branch<'a>,
        side: Side,
        load: &Load<'_, 'a>,
    ) -> Result<Place<'f, 'a>> {
        let parent = if side == Side::Inside { Some(target) } else { self.parent(target) };
        let parent = parent.ok_or("A node has to be in a tree.")?;
        let children = self.children(parent);
        let is_newcomer = load.moving.iter().all(|branch| !children.contains(branch));
        if let [keyword] = load.keywords[..]
            && side == Side::Inside
            && is_newcomer
            && !is_part(keyword)
            && let Some(placeholder) = self.placeholder(parent)
        {
            return Ok(Place::Instead(placeholder));
        }
        self.check_room(parent, load)?;
        let before = match side {
            Side::Inside => None,
            Side::Before => Some(target),
            Side::After => children.iter().copied().find(|child| child.index > target.index),
        };
        let body = children.iter().copied().find(|child| !comes_ahead(child.keyword));
        let before = match load.keywords[0] {
            keyword if comes_ahead(keyword) => before.or(body),
            keyword if keyword != "state" && before.is_some_and(|before| comes_ahead(before.keyword)) => body,
            _ => before,
        };
        Ok(Place::Child(parent, before))
    }

    fn placeholder(&self, parent: &Branch<'a>) -> Option<&Branch<'a>> {
        let mut children = self.children(parent).into_iter().zip(keywords::first_children(parent.keyword));
        let is_untouched =
            |child: &Branch<'a>, first: &str| self.lines()[child.index].trim() == first && !child.has_children();
        children.find(|(child, first)| !is_part(child.keyword) && is_untouched(child, first)).map(|(child, _)| child)
    }

    fn check_room(&self, parent: &Branch<'a>, load: &Load<'_, 'a>) -> Result<()> {
        let (head, mut staying) = (parent.head(), self.children(parent));
        staying.retain(|child| !load.moving.contains(child));
        for &keyword in &load.keywords {
            match (keywords::wholes(keyword), keywords::parts(parent.keyword)) {
                _ if keyword == "tree" => return Err("A tree cannot stand in another. Move it in the text.".into()),
                (Some(wholes), _) if !wholes.contains(&parent.keyword) => {
                    return Err(keywords::goes_under(keyword, wholes));
                }
                (None, Some(parts)) => return Err(format!("Only `{}` goes under `{head}`.", parts.join("` or `"))),
                _ if HOOKS.contains(&keyword) && staying.iter().any(|child| child.keyword == keyword) => {
                    return Err(format!("This state has its `{keyword}` already."));
                }
                _ => {}
            }
        }
        let arriving = load.keywords.iter().filter(|keyword| !is_part(keyword)).count();
        let count = arriving + staying.iter().filter(|child| !is_part(child.keyword)).count();
        match self.most_children(parent) {
            most if arriving == 0 || count <= most => Ok(()),
            0 => Err(format!("`{head}` takes no children.")),
            1 => Err(format!("`{head}` has room for only one branch.")),
            most => Err(format!("`{head}` has room for only {most} branches.")),
        }
    }

    /// Without its parts.
    fn most_children(&self, branch: &Branch<'a>) -> usize {
        let is_custom = branch.node.is_some_and(|node| node.kind() == Kind::Custom)
            || self.task(branch).is_some_and(|task| task.kind() == TaskKind::Composite);
        match self.builtin(branch) {
            _ if matches!(branch.keyword, "tree" | "option" | "state") => 1,
            Some(builtin) => *builtin.children().end(),
            None if is_custom => usize::MAX,
            None => 0,
        }
    }

    /// Fills a place with the lines that `lines` makes for its indent.
    pub(super) fn fill(
        &self,
        rewrite: &mut Rewrite,
        place: Place<'_, 'a>,
        lines: impl FnOnce(&mut Rewrite, &str) -> Vec<Line>,
    ) {
        let deeper = |branch: &Branch<'a>| format!("{}{}", self.indent(branch.index), self.unit());
        let (by, side) = match place {
            Place::Child(_, Some(before)) => (before, Side::Before),
            Place::Child(parent, None) => {
                self.children(parent).last().map_or((parent, Side::Inside), |last| (last, Side::After))
            }
            Place::Instead(placeholder) => (placeholder, Side::Inside),
            Place::Shared(sibling, side) => (sibling, side),
        };
        let is_deeper = matches!((place, side), (Place::Shared(..), _) | (Place::Child(..), Side::Inside));
        let indent = if is_deeper { deeper(by) } else { self.indent(by.index).into() };
        let lines = lines(rewrite, &indent);
        match (place, side) {
            (Place::Shared(..), _) => {
                let sibling = rewrite.take_branch(self, by, &indent);
                let both = if side == Side::Before { [lines, sibling] } else { [sibling, lines] };
                let sequence = Line::new(format!("{}sequence", self.indent(by.index)));
                rewrite.put(self.extent(by).start, [sequence].into_iter().chain(both.into_iter().flatten()));
            }
            (Place::Instead(_), _) => {
                rewrite.take(by.index..by.index + 1);
                rewrite.put(by.index, lines);
            }
            (_, Side::Before) => rewrite.put(self.extent(by).start, lines),
            (_, Side::After) => rewrite.put(self.extent(by).end, lines),
            (_, Side::Inside) => rewrite.put(by.index + 1, lines),
        }
        rewrite.place = Some(match place {
            Place::Child(parent, None) => (parent.index + 1, Side::Inside),
            _ => (by.index + 1, side),
        });
    }
}
