//! The settings that shape a `consider`'s curve.

use std::collections::BTreeMap;

use gumption::{Node, Value, utility::Curve};
use serde::Serialize;

use super::words::Words;

const SHAPE_SETTINGS: [&str; 5] = ["exponent", "steepness", "midpoint", "width", "points"];
const FIRST_POINTS: &str = "0:0 0.5:0.8 1:1";

/// What a graph needs to put handles on a curve.
#[derive(Debug, Serialize)]
pub struct CurveShape {
    /// In lower case.
    pub name: String,
    /// Its settings with their defaults, but for those that are a key or a variable.
    pub numbers: BTreeMap<&'static str, f64>,
    /// Its corners, if it is made of those.
    pub points: Vec<[f64; 2]>,
    /// The inputs that count as 0 and 1, as they are written.
    pub ends: [String; 2],
}

impl CurveShape {
    pub(super) fn of(node: Node<'_>, words: &Words) -> Option<Self> {
        let (numbers, points): (&[_], _) = match node.curve()? {
            Curve::Linear => (&[("exponent", 1.0)], Vec::new()),
            Curve::Polynomial { exponent } => (&[("exponent", exponent)], Vec::new()),
            Curve::Logistic { steepness, midpoint } | Curve::Logit { steepness, midpoint } => {
                (&[("steepness", steepness), ("midpoint", midpoint)], Vec::new())
            }
            Curve::Bell { midpoint, width } => (&[("midpoint", midpoint), ("width", width)], Vec::new()),
            Curve::Step { midpoint } => (&[("midpoint", midpoint)], Vec::new()),
            Curve::Points(points) => (&[], points.to_vec()),
            _ => (&[], Vec::new()),
        };
        let is_fixed =
            |&(name, _): &(&str, f64)| node.setting(name).is_none_or(|value| value.unquoted().as_number().is_some());
        let ends = [("from", "0"), ("to", "1")].map(|(name, usual)| words.value(name).unwrap_or(usual).into());
        Some(Self { name: name_of(node), numbers: numbers.iter().copied().filter(is_fixed).collect(), points, ends })
    }
}

pub(super) fn name_of(node: Node<'_>) -> String {
    let usual = if node.setting("points").is_some() { "points" } else { "linear" };
    node.setting("curve").and_then(Value::as_text).unwrap_or(usual).to_ascii_lowercase()
}

/// Whether a setting is only for other curves than this one.
pub(super) fn is_for_others(setting: &str, curve: &str) -> bool {
    let text = |name| Some(if name == "curve" { curve } else { FIRST_POINTS });
    let takes = Curve::from_settings(text, |_| None).map_or(&[][..], |(_, _, takes)| takes);
    SHAPE_SETTINGS.contains(&setting) && !takes.contains(&setting)
}

/// Drops what only the old curve took, and adds what the new one needs.
pub(super) fn refit(words: &mut Words, curve: &str) {
    for setting in SHAPE_SETTINGS.into_iter().filter(|setting| is_for_others(setting, curve)) {
        words.unset(setting);
    }
    if !is_for_others("points", curve) && words.setting("points").is_none() {
        words.set("points", &Value::from(FIRST_POINTS).to_string(), false);
    }
}
