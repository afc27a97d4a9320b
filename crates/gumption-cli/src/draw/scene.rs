//! Places cards, states and arrows for an SVG, so that no box or label covers another.
//!
//! A chart is one large box in its tree. Its states stand in a column, each around a tree of its own. An arrow leaves its
//! state to the right, under its label, and joins the other arrows to its target in a vertical track.

use gumption_picture::{Arrow, COLUMN_GAP, Card, Item, Part, Picture, Role};

pub(super) const LINE: usize = 16;
pub(super) const PADDING: usize = 6;
/// Left of a card's text, where the sign stands.
pub(super) const GUTTER: usize = 28;
/// The radius of a line's bend, and the depth of a hexagon's point.
pub(super) const BEND: usize = 8;
/// Left of the states, for the mark of the first.
pub(super) const START: usize = 36;
/// Between a state and the labels of its arrows.
pub(super) const LABEL_GAP: usize = 12;
/// Between a frame and what is in it.
const INSET: usize = 12;
const STATE_GAP: usize = 14;
const TRACK_GAP: usize = 14;
/// What an arrow takes of its state's edge besides its label.
const ARROW_ROOM: usize = 10;
/// How far below the top of a state the arrows to it end.
pub(super) const ENTRY: usize = 14;

#[derive(Clone, Copy, Default)]
pub(super) struct Rect {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    pub(super) fn right(self) -> usize {
        self.left + self.width
    }

    pub(super) fn middle(self) -> usize {
        self.top + self.height / 2
    }
}

pub(super) struct Scene {
    /// For each card.
    pub boxes: Vec<Rect>,
    /// For each state: how far right of it the track of the arrows to it runs.
    pub tracks: Vec<usize>,
}

impl Scene {
    pub(super) fn of(picture: &Picture) -> Self {
        let count = picture.cards.len();
        let mut scene = Self { boxes: picture.cards.iter().map(measure).collect(), tracks: vec![0; count] };
        // The chart or the state that each card is directly in, and those that are in each. The last is the page.
        let (mut frames, mut contents) = (Vec::new(), vec![Vec::new(); count + 1]);
        for (index, card) in picture.cards.iter().enumerate() {
            frames.push(
                card.parent.map_or(count, |parent| if picture.is_linked(index) { frames[parent] } else { parent }),
            );
            contents[frames[index]].push(index);
        }
        // Sizes are known from the inside out, and places from the outside in.
        for index in (0..count).rev() {
            match picture.roles[index] {
                Role::Node => {}
                Role::Chart => scene.fill_chart(picture, index, &contents[index]),
                _ => scene.fill_state(picture, index, &contents[index]),
            }
        }
        scene.place_trees(picture, &contents[count], None);
        for (index, &frame) in frames.iter().enumerate().filter(|&(_, &frame)| frame < count) {
            let Rect { left, top, .. } = scene.boxes[frame];
            scene.boxes[index].left += left;
            scene.boxes[index].top += top;
        }
        scene
    }

    /// Places cards as trees. In a state they are one group, which starts below its heading.
    fn place_trees(&mut self, picture: &Picture, cards: &[usize], heading: Option<usize>) {
        let group = heading.map(|_| Item::default());
        let first = usize::from(group.is_some());
        let item = |&card: &usize| {
            let parent =
                picture.cards[card].parent.map(|parent| cards.binary_search(&parent).map_or(0, |at| at + first));
            Item { parent, width: self.boxes[card].width, height: self.boxes[card].height, overhang: 0 }
        };
        let items: Vec<_> = group.into_iter().chain(cards.iter().map(item)).collect();
        for (&card, place) in cards.iter().zip(&gumption_picture::place(&items)[first..]) {
            let own = &mut self.boxes[card];
            own.left = if heading.is_some() { place.left - COLUMN_GAP + INSET } else { place.left };
            own.top = heading.map_or(0, |height| height + INSET) + place.middle - own.height / 2;
        }
    }

    fn fill_state(&mut self, picture: &Picture, state: usize, cards: &[usize]) {
        let Rect { mut width, mut height, .. } = self.boxes[state];
        self.place_trees(picture, cards, Some(height));
        for own in cards.iter().map(|&card| self.boxes[card]) {
            (width, height) = (width.max(own.right() + INSET), height.max(own.top + own.height + INSET));
        }
        let arrows = exits(&picture.arrows[state]).last().map_or(0, |lowest| lowest + ARROW_ROOM);
        self.boxes[state] = Rect { left: 0, top: 0, width, height: height.max(arrows) };
    }

    fn fill_chart(&mut self, picture: &Picture, chart: usize, states: &[usize]) {
        let width = states.iter().map(|&state| self.boxes[state].width).max().unwrap_or(0);
        let mut top = self.boxes[chart].height + PADDING;
        for &state in states {
            self.boxes[state] = Rect { left: START, top, width, ..self.boxes[state] };
            top += self.boxes[state].height + STATE_GAP;
        }
        let labels = states.iter().flat_map(|&state| &picture.arrows[state]).flat_map(Arrow::lines);
        let labels = labels.map(|line| Part::Settings.width_of(line) + 2 * LABEL_GAP).max().unwrap_or(0);
        self.lay_tracks(picture, states, labels + BEND);
        let tracks = states.iter().map(|&state| self.tracks[state]).max().unwrap_or(0);
        let own = &mut self.boxes[chart];
        (own.width, own.height) = (own.width.max(START + width + tracks + STATE_GAP), top);
    }

    /// Gives each target the first track that is free, so that a chain of states needs only two or three.
    fn lay_tracks(&mut self, picture: &Picture, states: &[usize], first: usize) {
        let mut spans = vec![None; states.len()];
        for &state in states {
            for (arrow, exit) in picture.arrows[state].iter().zip(exits(&picture.arrows[state])) {
                let (from, to) = (self.boxes[state].top + exit, self.boxes[arrow.to].top + ENTRY);
                let (top, bottom) = spans[states.partition_point(|&other| other < arrow.to)].get_or_insert((to, to));
                (*top, *bottom) = (from.min(*top), from.max(*bottom));
            }
        }
        let mut spans: Vec<_> =
            spans.into_iter().zip(states).filter_map(|(span, &state)| Some((span?, state))).collect();
        spans.sort_unstable_by_key(|&((_, bottom), _)| bottom);
        // Where each track is free from.
        let mut ends = Vec::new();
        for ((top, bottom), state) in spans {
            let track = ends.iter().position(|&end| end < top).unwrap_or(ends.len());
            ends.resize(ends.len().max(track + 1), 0);
            (ends[track], self.tracks[state]) = (bottom, first + track * TRACK_GAP);
        }
    }
}

/// The size of a card's own text.
pub(super) fn measure(card: &Card) -> Rect {
    let (width, height) = (GUTTER + card.text_width() + BEND + PADDING, card.lines().count() * LINE + 2 * PADDING);
    Rect { left: 0, top: 0, width, height }
}

/// How far below the top of their state these arrows leave it.
pub(super) fn exits(arrows: &[Arrow]) -> impl Iterator<Item = usize> {
    arrows.iter().scan(ENTRY, |down, arrow| {
        *down += arrow.lines().count() * LINE + ARROW_ROOM;
        Some(*down)
    })
}
