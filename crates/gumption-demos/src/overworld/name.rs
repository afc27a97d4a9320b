use std::fmt;

use serde::{Deserialize, Serialize};

/// The first and the second halves of names.
type Halves = [&'static str; 2];

const CITIES: Halves = [
    "Ash Bel Cold Dun Elm Fair Glen High Iron King Mill North Oak Rose Stan Wen",
    "ford haven ton wick bury gate mere stead holm bridge field by well march cross dale",
];
const DUNGEONS: Halves = [
    "Grim Black Lost Bone Ash Dread Mossy Old Dark Rust Deep Foul Pale Bat Sunk Thorn",
    "Crypt Pit Cave Keep Mine Tomb Den Vault Lair Maze Tower Hall Well Ruin Warren Barrow",
];
const PARTIES: Halves = [
    "Red Bold Iron Grey Wild Lucky Last Gold Merry Swift Blue True Stray Proud Sly Green",
    "Foxes Blades Owls Hounds Lances Crows Bears Cloaks Hawks Boots Stags Fists Hares Axes Lions Pikes",
];
const WORDS: u32 = 16;

/// A name, by its number. Any 256 numbers in a row give different ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Name {
    /// Such as Ashford.
    City(u32),
    /// Such as Grim Crypt.
    Dungeon(u32),
    /// Such as Red Foxes.
    Party(u32),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([firsts, seconds], gap, number) = match *self {
            Self::City(number) => (CITIES, "", number),
            Self::Dungeon(number) => (DUNGEONS, " ", number),
            Self::Party(number) => (PARTIES, " ", number),
        };
        let word = |words: &'static str, index: u32| words.split(' ').nth((index % WORDS) as usize).unwrap_or_default();
        // Both halves change from one number to the next.
        write!(f, "{}{gap}{}", word(firsts, number), word(seconds, number % WORDS * 7 + number / WORDS))
    }
}
