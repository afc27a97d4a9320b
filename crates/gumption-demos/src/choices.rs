use std::{collections::BTreeMap, fmt};

use gumption::{Activity, Kind};
use serde::{Deserialize, Serialize};

/// How often each option of a utility node has been chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices(BTreeMap<String, u64>);

impl Choices {
    /// Counts the option that an agent is running, if any.
    pub(crate) fn count(&mut self, activity: Activity<'_>) {
        let path = std::iter::successors(activity.active().next(), |place| place.parent());
        let Some(option) = path.map(|place| place.node()).find(|node| node.kind() == Kind::Option) else { return };
        match self.0.get_mut(option.name()) {
            Some(count) => *count += 1,
            None => _ = self.0.insert(option.name().into(), 1),
        }
    }

    /// An option's share of all choices, from 0 to 1.
    pub fn share(&self, option: &str) -> f64 {
        self.0.get(option).map_or(0.0, |&count| count as f64 / self.0.values().sum::<u64>() as f64)
    }
}

/// `battle 25%, idle 5%, raid 70%`
impl fmt::Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shares: Vec<_> = self.0.keys().map(|name| format!("{name} {:.0}%", 100.0 * self.share(name))).collect();
        if shares.is_empty() { f.write_str("none") } else { f.write_str(&shares.join(", ")) }
    }
}
