//! A node's state, declared once. Its place in an agent's row, resets, hashes, saves and reloads follow from that.
//!
//! All zeroes is a fresh state. The names are in saves: to change one takes a migration, but their order is free.

use core::{marker::PhantomData, ops::Range};

/// Declares a state.
///
/// ```text
/// state! {
///     struct Cooling as "cooldown" {
///         remembered last_used: Option<u64>,
///     }
/// }
/// ```
///
/// A `run` field goes with a reload while its node runs, and a `remembered` one always. A state may end with
/// `each_child NAME: TYPE`, a [`List`] that no reload copies.
///
/// A state of `scratch` fields lasts for one tick, and takes no room in an agent's row. A tick finds in it whatever an
/// earlier one has left, maybe another agent's.
macro_rules! state {
    (
        $(#[$doc:meta])*
        struct $name:ident as $saved:literal { $($(#[$field_doc:meta])* $lifetime:ident $field:ident: $type:ty,)* }
        $(each_child $list:ident: $item:ty)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        #[allow(unreachable_pub)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl State for $name {
            const SPEC: &'static StateSpec = &StateSpec::new(
                $saved,
                &[$(FieldSpec::$lifetime(stringify!($field), <$type as Field>::TYPE)),*],
                &[$(FieldSpec::run(stringify!($list), <$item as Field>::TYPE))?],
            );

            #[inline(always)]
            fn load(_words: &[u64]) -> Self {
                let _next = &mut Bits::FIRST.clone();
                Self { $($field: Field::from_bits(_next.take(<$type as Field>::TYPE).read(_words)),)* }
            }

            #[inline(always)]
            fn store(self, words: &mut [u64]) {
                let (_next, _packed) = (&mut Bits::FIRST.clone(), &mut [0; <$name>::SPEC.words]);
                $(_next.take(<$type as Field>::TYPE).write(_packed, Field::to_bits(self.$field));)*
                words[.._packed.len()].copy_from_slice(_packed);
            }
        }
    };
}
pub(crate) use state;

pub trait State: Copy + Default {
    const SPEC: &'static StateSpec;

    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
}

/// Where a node's state is in an agent's row. Only a [`Layout`](super::layout::Layout) hands one out.
#[derive(Clone, Copy)]
pub struct Slot<S>(pub u32, pub PhantomData<S>);

impl<S: State> Slot<S> {
    #[inline(always)]
    pub fn get(self, row: &[u64]) -> S {
        S::load(&row[self.0 as usize..][..S::SPEC.words])
    }

    #[inline(always)]
    pub fn set(self, row: &mut [u64], state: S) {
        state.store(&mut row[self.0 as usize..]);
    }

    /// The state's `each_child` list.
    pub fn list<const IS_SCRATCH: bool>(self, children: usize) -> List<IS_SCRATCH> {
        const { assert!(IS_SCRATCH == S::SPEC.is_scratch) };
        List { start: self.0 + S::SPEC.words as u32, length: children as u32 }
    }
}

/// A word for each child.
#[derive(Clone, Copy)]
pub struct List<const IS_SCRATCH: bool = false> {
    pub start: u32,
    pub length: u32,
}

pub type ScratchList = List<true>;

impl<const IS_SCRATCH: bool> List<IS_SCRATCH> {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

pub struct StateSpec {
    pub name: &'static str,
    fields: &'static [FieldSpec],
    pub list: Option<&'static FieldSpec>,
    /// Without the list.
    pub words: usize,
    pub is_scratch: bool,
}

impl StateSpec {
    pub const fn new(name: &'static str, fields: &'static [FieldSpec], list: &'static [FieldSpec]) -> Self {
        let (mut next, mut index, is_scratch) = (Bits::FIRST, 0, !fields.is_empty() && fields[0].is_scratch);
        while index < fields.len() {
            assert!(fields[index].is_scratch == is_scratch, "scratch fields have a state to themselves");
            next.take(fields[index].field_type);
            index += 1;
        }
        Self { name, fields, list: list.first(), words: next.word + (next.shift > 0) as usize, is_scratch }
    }

    /// Whether it has a field or a list of this name.
    pub fn has(&self, name: &str) -> bool {
        self.fields.iter().chain(self.list).any(|field| field.name == name)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'static FieldSpec, Bits)> + use<> {
        let mut next = Bits::FIRST;
        self.fields.iter().map(move |field| (field, next.take(field.field_type)))
    }

    /// Whether what runs under its node is tied to it, and so goes on after a reload only under the same node.
    pub fn ties_runs(&self) -> bool {
        self.fields.is_empty() || self.fields.iter().any(|field| !field.is_remembered)
    }

    pub fn remembers(&self) -> bool {
        self.fields.iter().any(|field| field.is_remembered)
    }
}

pub struct FieldSpec {
    pub name: &'static str,
    pub field_type: FieldType,
    pub is_remembered: bool,
    is_scratch: bool,
}

impl FieldSpec {
    pub const fn run(name: &'static str, field_type: FieldType) -> Self {
        Self { name, field_type, is_remembered: false, is_scratch: false }
    }

    pub const fn remembered(name: &'static str, field_type: FieldType) -> Self {
        Self { is_remembered: true, ..Self::run(name, field_type) }
    }

    pub const fn scratch(name: &'static str, field_type: FieldType) -> Self {
        Self { is_scratch: true, ..Self::run(name, field_type) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum FieldType {
    Flag,
    /// Of so many bits.
    Number(u32),
    /// Stored plus one.
    OptionalNumber,
    Float,
    /// A number below that of the children.
    Index,
    /// Stored plus one. After a reload a remembered one is the same child, and a `run` one the child that runs.
    Child,
    /// A time on the clock of its lane, which is moved on by as long as that stands still.
    Moment,
    /// An index into these.
    Named(&'static [&'static str]),
}

impl FieldType {
    #[inline(always)]
    const fn width(self) -> u32 {
        match self {
            Self::Flag => 1,
            Self::Named(_) => 8,
            Self::Index | Self::Child => 24,
            Self::Number(width) => width,
            Self::OptionalNumber | Self::Float | Self::Moment => 64,
        }
    }
}

/// Where a field is in its state's words. Small fields in a row share one.
#[derive(Clone, Copy)]
pub struct Bits {
    pub word: usize,
    shift: u32,
    mask: u64,
}

impl Bits {
    pub const FIRST: Self = Self { word: 0, shift: 0, mask: 0 };

    /// The next place at or after this one, which moves past it.
    #[inline(always)]
    pub const fn take(&mut self, field_type: FieldType) -> Self {
        let width = field_type.width();
        if self.shift + width > u64::BITS {
            (self.word, self.shift) = (self.word + 1, 0);
        }
        self.shift += width;
        Self { word: self.word, shift: self.shift - width, mask: u64::MAX >> (u64::BITS - width) }
    }

    /// Its bits in its word.
    pub(super) fn in_place(self) -> u64 {
        self.mask << self.shift
    }

    #[inline(always)]
    pub fn read(self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn write(self, words: &mut [u64], bits: u64) {
        words[self.word] = words[self.word] & !(self.mask << self.shift) | (bits & self.mask) << self.shift;
    }
}

/// A type that a state can hold. Its default is all zeroes.
pub trait Field: Copy {
    const TYPE: FieldType;

    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
}

/// One of a node's children, by its index.
#[derive(Clone, Copy, PartialEq)]
pub struct Child(pub usize);

/// For a scratch field. All that it tells is whether that tick is the present one.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TickNumber(pub u64);

/// See [`FieldType::Moment`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Moment(pub u64);

macro_rules! fields {
    ($($type:ty: $field_type:expr, $from:expr, $to:expr;)*) => {$(
        impl Field for $type {
            const TYPE: FieldType = $field_type;

            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }

            #[inline(always)]
            fn to_bits(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

fields! {
    bool: FieldType::Flag, |bits| bits != 0, u64::from;
    u32: FieldType::Number(32), |bits| bits as u32, u64::from;
    u64: FieldType::Number(64), u64::from, u64::from;
    usize: FieldType::Index, |bits| bits as usize, |index| index as u64;
    f64: FieldType::Float, f64::from_bits, f64::to_bits;
    TickNumber: FieldType::Number(64), TickNumber, |tick: Self| tick.0;
    Moment: FieldType::Moment, Moment, |moment: Self| moment.0;
    Option<u64>: FieldType::OptionalNumber,
        |bits: u64| bits.checked_sub(1),
        |number: Self| number.map_or(0, |number| number.saturating_add(1));
    Option<Child>: FieldType::Child,
        |bits| (bits as usize).checked_sub(1).map(Child),
        |child: Self| child.map_or(0, |child| child.0 as u64 + 1);
    Stage: FieldType::Named(&["outside", "body", "failed", "succeeded", "skipped", "aborted", "entering"]),
        |bits| Stage::ALL[bits as usize],
        |stage| stage as u64;
}

// The machine keeps aborts, time and frames, so it reads the states below for whichever node has them.

state! {
    /// The time that a branch is allowed.
    struct Deadline as "deadline" {
        run deadline: u64,
        /// The time past which nothing in the branch may go.
        run ceiling: u64,
    }
}

state! {
    /// The present pass of a loop that yields.
    struct Pass as "pass" {
        /// Those of the tick in which it began.
        scratch passes: u64,
        scratch began_in: TickNumber,
        scratch began_at: u64,
    }
}

state! {
    /// How one tick's time is shared out among lanes.
    struct Turns as "turns" {
        /// The time at which each starts.
        scratch start: u64,
        /// The latest time that one has reached.
        scratch latest: u64,
    }
}

state! {
    /// A body whose clean-up runs once, however it ends.
    struct CleanUp as "clean_up" {
        run stage: Stage,
    }
}

state! {
    /// An action that can sleep. Those that never run at once share one.
    struct Sleep as "sleep" {
        run wake_at: Option<u64>,
        run last_ticked: u64,
    }
}

impl Sleep {
    /// For an action that was ticked at `now`, and has asked not to be for `span`.
    #[inline(always)]
    pub fn after(now: u64, span: u64) -> Self {
        Self { wake_at: (span > 0).then(|| now.saturating_add(span)), last_ticked: now }
    }

    #[inline(always)]
    pub fn lasts(self, now: u64) -> bool {
        self.wake_at.is_some_and(|due| now < due)
    }
}

state! {
    /// A recursive call, until its frame has a leaf. From then on the frame is its lane's leaf time.
    struct Calling as "calling" {
        run frame: u32,
    }
}

state! {
    /// A lane that can stand still.
    struct Pausing as "pause" {
        run is_still: bool,
        /// The time up to which the lane has had its share.
        run since: Moment,
    }
}

state! {
    /// A place on the shared blackboard.
    struct Holding as "claim" {
        run is_held: bool,
    }
}

/// After `Body`, something is running that a reset must first see to its end: the clean-up, by how the body ended, or
/// what opens the body.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Stage {
    #[default]
    Outside,
    Body,
    Failed,
    Succeeded,
    Skipped,
    Aborted,
    Entering,
}

impl Stage {
    const ALL: [Self; 7] =
        [Self::Outside, Self::Body, Self::Failed, Self::Succeeded, Self::Skipped, Self::Aborted, Self::Entering];
    /// By [`End`](super::ends::End).
    pub const ENDED: [Self; 3] = [Self::Failed, Self::Succeeded, Self::Skipped];
}
