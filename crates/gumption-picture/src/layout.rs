//! Places boxes as trees that grow from left to right, in linear time.
//!
//! Names are wide and short, so this way round a large tree is a page to scroll down. Each branch has
//! a horizontal band to itself, which is why no boxes overlap and no lines cross.

/// Between a column and the next.
pub const COLUMN_GAP: usize = 36;
const SIBLING_GAP: usize = 8;
/// Added beside a sibling that has children, so that branches read as groups.
const BRANCH_GAP: usize = 8;
const TREE_GAP: usize = 48;

/// A box to be placed. Boxes come in document order, and one with no parent starts a new tree.
#[derive(Default)]
pub struct Item {
    /// An earlier item.
    pub parent: Option<usize>,
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// What hangs under it, as a chart does under its heading. Only a leaf may have any.
    pub overhang: usize,
}

/// Where a box goes.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// Its left edge.
    pub left: usize,
    /// Halfway between its top and its bottom.
    pub middle: usize,
}

/// A place for each item.
pub fn place(items: &[Item]) -> Vec<Place> {
    lefts(items).into_iter().zip(middles(items)).map(|(left, middle)| Place { left, middle }).collect()
}

/// A column is as wide as its widest parent. A leaf may jut out, as its band is empty beyond it.
fn lefts(items: &[Item]) -> Vec<usize> {
    let (mut columns, mut widths) = (Vec::<usize>::new(), Vec::new());
    let mut left = 0;
    for item in items {
        let column = item.parent.map_or(widths.len(), |parent| columns[parent] + 1);
        widths.resize(widths.len().max(column + 1), None);
        if let Some(parent) = item.parent {
            widths[column - 1] = widths[column - 1].max(Some(items[parent].width));
        }
        columns.push(column);
    }
    // The last column of a tree has only leaves, and so no width.
    let mut starts = Vec::new();
    for width in widths {
        starts.push(left);
        left = width.map_or(0, |width| left + width + COLUMN_GAP);
    }
    columns.into_iter().map(|column| starts[column]).collect()
}

/// The rows that a branch takes. All but `top` are measured from its own top.
#[derive(Clone, Copy, Default)]
struct Band {
    /// From the top of its first sibling, until the last pass makes it absolute.
    top: usize,
    height: usize,
    middle: usize,
    /// Room above the children, where the box is taller than they are.
    padding: usize,
}

fn middles(items: &[Item]) -> Vec<usize> {
    let mut children = vec![Vec::new(); items.len()];
    for (index, item) in items.iter().enumerate() {
        item.parent.inspect(|&parent| children[parent].push(index));
    }

    let mut bands = vec![Band::default(); items.len()];
    for (index, item) in items.iter().enumerate().rev() {
        let (own, mut bottom) = (&children[index], 0);
        for (at, &child) in own.iter().enumerate() {
            if let Some(&above) = own[..at].last() {
                let are_leaves = children[above].is_empty() && children[child].is_empty();
                bottom += SIBLING_GAP + if are_leaves { 0 } else { BRANCH_GAP };
            }
            bands[child].top = bottom;
            bottom += bands[child].height;
        }
        let middle_of = |child: Option<&usize>| child.map_or(0, |&child| bands[child].top + bands[child].middle);
        let (centre, half) = (middle_of(own.first()).midpoint(middle_of(own.last())), item.height.div_ceil(2));
        let padding = half.saturating_sub(centre);
        let height = padding + bottom.max(centre + half + item.overhang);
        bands[index] = Band { top: 0, height, middle: padding + centre, padding };
    }

    let mut next_tree = 0;
    for (index, item) in items.iter().enumerate() {
        bands[index].top += item.parent.map_or(next_tree, |parent| bands[parent].top + bands[parent].padding);
        if item.parent.is_none() {
            next_tree += bands[index].height + TREE_GAP;
        }
    }
    bands.into_iter().map(|band| band.top + band.middle).collect()
}
