//! Searches the squads and the waiting signals, and puts them into words.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::time::Duration;

use gumption_link::board::{ClaimInfo, Excerpt, SignalQueue, SquadInfo, SquadSearch, SquadsFound, WaitingSignal, Who};
use gumption_script::value::Value;

use super::{
    holders::{by_number, holder},
    members::{Members, Queue, Squad},
};
use crate::{claims::Held, hook::Page, link::words::Words, names::GameNames};

pub(in crate::link) fn search(page: &Page, wanted: &SquadSearch) -> SquadsFound {
    let mut all = Members::of(&page.agents);
    all.squads.sort_by_key(|squad| squad.members.iter().all(|member| Some(member.id) != wanted.first));
    all.queues.sort_by_key(|queue| Some(queue.receiver) != wanted.first);

    let (words, most) = (Words::new(&wanted.words), wanted.most);
    let squads = all.squads.iter().filter(|squad| words.are_in(|| SquadText::of(squad, &all, &page.names).whole()));
    let squads = Excerpt::of(squads, most, |squad| SquadText::of(squad, &all, &page.names).excerpt(&words, most));

    let signals = |queue: &Queue| -> Vec<_> {
        let signal = |(name, value, age): &(String, Option<Value>, u64)| WaitingSignal {
            name: name.clone(),
            value: value.as_ref().map(|value| page.names.spell(value)),
            seconds: Duration::from_nanos(*age).as_secs_f64(),
        };
        queue.signals.iter().map(signal).collect()
    };
    let text = |queue: &Queue| {
        let parts = signals(queue).into_iter().flat_map(|signal| [Some(signal.name), signal.value]).flatten();
        parts.fold(all.who(queue.receiver).name, |text, part| text + "\n" + &part)
    };
    let queues = Excerpt::of(all.queues.iter().filter(|queue| words.are_in(|| text(queue))), most, |queue| {
        SignalQueue { receiver: all.who(queue.receiver), signals: Excerpt::of(signals(queue), most, |signal| signal) }
    });
    SquadsFound { any: all.any, squads, queues }
}

/// All of one squad, in words.
struct SquadText {
    id: u64,
    name: String,
    members: Vec<Who>,
    keys: Vec<(String, Option<String>)>,
    cooldowns: Vec<(String, f64)>,
    claims: Vec<ClaimText>,
}

struct ClaimText {
    name: String,
    of: Option<String>,
    slots: u32,
    holders: Vec<Who>,
}

impl SquadText {
    fn of(squad: &Squad, all: &Members, names: &GameNames) -> Self {
        let mut members: Vec<_> = squad.members.iter().map(|member| all.who(member.id)).collect();
        members.dedup();
        let (keys, cooldowns) = squad.board.keys_and_cooldowns();
        let spell = |value: Option<Value>| value.map(|value| names.spell(&value));
        Self {
            id: squad.members[0].id,
            name: names.squad(&squad.board).unwrap_or_else(|| format!("{}'s squad", members[0].name)),
            members,
            keys: keys.into_iter().map(|(key, value)| (key, spell(value))).collect(),
            cooldowns: cooldowns.into_iter().map(|(name, age)| (name, age.as_secs_f64())).collect(),
            claims: claims(squad, all, names),
        }
    }

    fn whole(&self) -> String {
        let members = self.members.iter().map(|member| member.name.clone());
        let rest = self.keys.iter().map(key_text).chain(self.cooldowns.iter().map(cooldown_text));
        let parts = members.chain(rest).chain(self.claims.iter().map(ClaimText::whole));
        parts.fold(self.name.clone(), |text, part| text + "\n" + &part)
    }

    /// In a list that is too long, what has any of the words comes first.
    fn excerpt(self, words: &Words, most: usize) -> SquadInfo {
        fn first<R>(mut rows: Vec<R>, words: &Words, most: usize, text: impl Fn(&R) -> String) -> Excerpt<R> {
            if rows.len() > most {
                rows.sort_by_cached_key(|row| !words.any_is_in(|| text(row)));
            }
            Excerpt::of(rows, most, |row| row)
        }
        let people = |all| first(all, words, most, |who: &Who| who.name.clone());
        let Excerpt { rows, count } = first(self.claims, words, most, ClaimText::whole);
        let claim = |ClaimText { name, of, slots, holders }| ClaimInfo { name, of, slots, holders: people(holders) };
        SquadInfo {
            id: self.id,
            name: self.name,
            members: people(self.members),
            keys: first(self.keys, words, most, key_text),
            cooldowns: first(self.cooldowns, words, most, cooldown_text),
            claims: Excerpt { rows: rows.into_iter().map(claim).collect(), count },
        }
    }
}

fn key_text((key, value): &(String, Option<String>)) -> String {
    format!("${key} {}", value.as_deref().unwrap_or_default())
}

fn cooldown_text((name, _): &(String, f64)) -> String {
    format!("cooldown {name}")
}

impl ClaimText {
    fn whole(&self) -> String {
        let start = format!("claim {} {}", self.name, self.of.as_deref().unwrap_or_default());
        self.holders.iter().fold(start, |text, holder| text + "\n" + &holder.name)
    }
}

fn claims(squad: &Squad, all: &Members, names: &GameNames) -> Vec<ClaimText> {
    let (mut held, members) = (squad.board.0.holders.lock().held(), by_number(squad));
    held.sort_by_key(|place| place.number);
    // Two values may have one name, and are two claims all the same.
    let mut claims = BTreeMap::<_, Vec<Vec<Held>>>::new();
    for place in held {
        let (of, exact) = (place.of.as_ref().map(|of| names.spell(of)), place.of.as_ref().map(Value::to_string));
        let alike = claims.entry((place.name.to_string(), of, exact)).or_default();
        match alike.iter_mut().find(|places| places[0].of == place.of) {
            Some(places) => places.push(place),
            None => alike.push(alloc::vec![place]),
        }
    }
    let who = |place: &Held, earlier| match holder(&members, place, earlier) {
        Some(id) => all.who(id),
        None => Who { name: format!("#{}", place.number), agent: None },
    };
    let claims = claims.iter().flat_map(|(key, alike)| alike.iter().map(move |places| (key, places)));
    let claim = |((name, of, _), places): (&(String, Option<String>, _), &Vec<Held>)| {
        let numbered = places.chunk_by(|one, other| one.number == other.number).flat_map(|same| same.iter().zip(0..));
        ClaimText {
            name: name.clone(),
            of: of.clone(),
            slots: places.iter().map(|place| place.count).max().unwrap_or(1),
            holders: numbered.map(|(place, earlier)| who(place, earlier)).collect(),
        }
    };
    claims.map(claim).collect()
}
