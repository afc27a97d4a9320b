//! The agents that the page has heard of.
//!
//! An agent tells of itself only when asked, and each search asks a bounded number, so that a frame costs about the
//! same with a million agents as with a thousand.

use alloc::{
    format,
    string::String,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

use gumption_link::message::{AgentInfo, BehaviorInfo, Found, Search};

use super::lock;

/// The agents that may join after each search.
const NEWCOMERS: usize = 10_000;
/// Those that it asks again, besides the ones that it found.
const REFRESHED: usize = 2_000;
/// The most that it lists, and that it maps.
const MOST_FOUND: usize = 5_000;

/// What the page wants of an agent.
pub(crate) const DOING: u8 = 1;
pub(crate) const BADGE: u8 = 2;
pub(crate) const WATCHED: u8 = 4;
/// If it is doing nothing, as between two actions, it is to tell again after its next tick.
pub(crate) const PATIENT: u8 = 8;

/// One agent. Its `AgentLink` owns it, so it goes when the agent does.
pub(crate) struct Entry {
    pub wanted: AtomicU8,
    pub info: Mutex<AgentInfo>,
}

#[derive(Default)]
pub(crate) struct AgentList {
    /// How many more may join.
    room: AtomicUsize,
    last_id: AtomicU64,
    /// Apart from the rest, so that the game never waits for a search.
    newcomers: Mutex<Vec<Weak<Entry>>>,
    /// With the index of the next to be asked again.
    entries: Mutex<(Vec<Weak<Entry>>, usize)>,
}

impl Entry {
    pub(crate) fn ask(&self) {
        self.wanted.fetch_or(DOING | BADGE | PATIENT, Relaxed);
    }
}

impl AgentList {
    #[inline]
    pub(crate) fn has_room(&self) -> bool {
        self.room.load(Relaxed) > 0
    }

    pub(crate) fn admit(&self, behavior: u64) -> Option<Arc<Entry>> {
        self.room.try_update(Relaxed, Relaxed, |room| room.checked_sub(1)).ok()?;
        let info = AgentInfo { id: self.last_id.fetch_add(1, Relaxed) + 1, behavior, ..AgentInfo::default() };
        let entry = Arc::new(Entry { wanted: AtomicU8::new(DOING | BADGE | PATIENT), info: Mutex::new(info) });
        lock(&self.newcomers).push(Arc::downgrade(&entry));
        Some(entry)
    }

    pub(crate) fn get(&self, id: u64) -> Option<Arc<Entry>> {
        lock(&self.entries).0.iter().filter_map(Weak::upgrade).find(|entry| lock(&entry.info).id == id)
    }

    pub(crate) fn find(&self, search: &Search, behaviors: &[BehaviorInfo]) -> Found {
        let (entries, next) = &mut *lock(&self.entries);
        let newcomers = core::mem::take(&mut *lock(&self.newcomers));
        entries.extend(newcomers);
        entries.retain(|entry| entry.strong_count() > 0);
        self.room.store(NEWCOMERS, Relaxed);

        let start = if *next < entries.len() { *next } else { 0 };
        entries[start..].iter().take(REFRESHED).filter_map(Weak::upgrade).for_each(|entry| entry.ask());
        *next = start + REFRESHED;

        let words = Words::new(&search.words, behaviors);
        let (mut found, mut listed, mut mapped) = (Found::default(), Vec::new(), Vec::new());
        let mut exact = None;
        for (index, entry) in entries.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.upgrade()?))) {
            let info = lock(&entry.info);
            found.known += 1;
            found.bounds = info.position.map(|position| grown(found.bounds, position)).or(found.bounds);
            if words.are_in(&info) {
                found.matching += 1;
                match exact {
                    None if !info.name.is_empty() && info.name == search.words => exact = Some(index),
                    _ => listed.extend((listed.len() < MOST_FOUND).then_some(index)),
                }
                let is_in_view = |position| search.area.is_none_or(|area| grown(Some(area), position) == area);
                mapped.extend(info.position.is_some_and(is_in_view).then_some((scrambled(info.id), index)));
            }
        }
        // The least scrambled ids are an even sample, and the same one from search to search.
        let most_mapped = search.most_mapped.min(MOST_FOUND);
        if mapped.len() > most_mapped {
            mapped.select_nth_unstable(most_mapped);
        }
        let tell =
            |index: usize| entries[index].upgrade().inspect(|entry| entry.ask()).map(|entry| lock(&entry.info).clone());
        found.listed = exact.into_iter().chain(listed).take(search.most_listed).filter_map(tell).collect();
        found.mapped = mapped.into_iter().take(most_mapped).filter_map(|(_, index)| tell(index)).collect();
        found
    }
}

struct Words<'a> {
    words: Vec<String>,
    behaviors: &'a [BehaviorInfo],
}

impl<'a> Words<'a> {
    fn new(text: &str, behaviors: &'a [BehaviorInfo]) -> Self {
        Self { words: text.split_whitespace().map(str::to_lowercase).collect(), behaviors }
    }

    fn are_in(&self, AgentInfo { id, behavior, name, doing, .. }: &AgentInfo) -> bool {
        self.words.is_empty() || {
            let behavior = self.behaviors.iter().find(|known| known.id == *behavior).map_or("", |known| &known.name);
            // One that has a name is not known by its number, which would only get in the way of `guard 12`.
            let text = if name.is_empty() {
                format!("#{id} {behavior} {doing}")
            } else {
                format!("{name} {behavior} {doing}")
            };
            let text = text.to_lowercase();
            self.words.iter().all(|word| text.contains(word))
        }
    }
}

fn grown(bounds: Option<[[f32; 2]; 2]>, [x, y]: [f32; 2]) -> [[f32; 2]; 2] {
    let [[left, bottom], [right, top]] = bounds.unwrap_or([[x, y]; 2]);
    [[left.min(x), bottom.min(y)], [right.max(x), top.max(y)]]
}

fn scrambled(mut id: u64) -> u64 {
    gumption_nodes::api::stream::next(&mut id)
}
