use alloc::{collections::BTreeSet, string::String, sync::Arc, vec::Vec};
use core::{fmt, time::Duration};

use gumption_nodes::utility::rule::{HOLD, MARGIN, best, stays};

/// The choice rule of the `utility` node, with no tree: it picks among named options, and runs nothing.
///
/// A choice stays until its hold has passed and another option leads it by more than the margin.
/// A choice that scores zero gives way at once. Clones share their names, so one for each character is cheap.
///
/// ```
/// use gumption::utility::Selector;
/// use std::time::Duration;
///
/// let mut mood = Selector::builder().option("eat").option("sleep").build()?;
/// let second = Duration::from_secs(1);
/// assert_eq!(mood.update(second, &[0.5, 0.4])?.map(|choice| choice.name()), Some("eat"));
/// assert_eq!(mood.update(second, &[0.5, 0.55])?.map(|choice| choice.name()), Some("eat"));
/// assert_eq!(mood.update(second, &[0.5, 0.7])?.map(|choice| choice.name()), Some("sleep"));
/// # Ok::<(), gumption::utility::SelectorError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selector {
    names: Arc<[String]>,
    margin: f64,
    hold: Duration,
    /// The option, and how long it has been the choice.
    pub(crate) current: Option<(usize, Duration)>,
}

/// The option that a [`Selector`] has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice<'a> {
    index: usize,
    name: &'a str,
}

impl<'a> Choice<'a> {
    /// Its place among the options.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        self.name
    }
}

impl Selector {
    /// Starts a selector with a margin of 0.1 and a hold of 250 ms.
    pub fn builder() -> SelectorBuilder {
        SelectorBuilder { names: Vec::new(), margin: MARGIN, hold: HOLD }
    }

    /// Lets `dt` pass and chooses, given a score from 0 to 1 for each option in order. Zero means unavailable.
    ///
    /// It allocates nothing unless it fails, and after an error the selector is as it was.
    pub fn update(&mut self, dt: Duration, scores: &[f64]) -> Result<Option<Choice<'_>>, SelectorError> {
        if scores.len() != self.names.len() {
            return Err(SelectorError::ScoreCount { options: self.names.len(), scores: scores.len() });
        }
        if let Some((name, &score)) = self.names.iter().zip(scores).find(|(_, score)| !(0.0..=1.0).contains(*score)) {
            return Err(SelectorError::BadScore { option: name.clone(), score });
        }
        let current = self.current.map(|(option, held)| (option, held.saturating_add(dt)));
        self.current = best(scores.iter().copied()).map(|(leader, lead)| {
            let kept = current.filter(|&(option, held)| stays(scores[option], lead, held >= self.hold, self.margin));
            kept.unwrap_or((leader, Duration::ZERO))
        });
        Ok(self.choice())
    }

    /// What the last update chose.
    pub fn choice(&self) -> Option<Choice<'_>> {
        self.current.map(|(index, _)| Choice { index, name: &self.names[index] })
    }

    /// Forgets the choice.
    pub fn reset(&mut self) {
        self.current = None;
    }

    /// The options' names, in order.
    pub fn options(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}

/// The options and settings of a [`Selector`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SelectorBuilder {
    names: Vec<String>,
    margin: f64,
    hold: Duration,
}

impl SelectorBuilder {
    /// Adds an option. Names are not empty, differ from each other, and are case-sensitive.
    pub fn option(mut self, name: impl Into<String>) -> Self {
        self.names.push(name.into());
        self
    }

    /// How far, from 0 to 1, another option must lead to take over.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// How long a choice stays at least.
    pub fn hold(self, hold: Duration) -> Self {
        Self { hold, ..self }
    }

    /// Checks the settings, and fixes the options.
    pub fn build(self) -> Result<Selector, SelectorError> {
        if !(0.0..=1.0).contains(&self.margin) {
            return Err(SelectorError::BadMargin(self.margin));
        }
        let mut seen = BTreeSet::new();
        match self.names.iter().find(|&name| name.is_empty() || !seen.insert(name)) {
            Some(name) if name.is_empty() => Err(SelectorError::EmptyName),
            Some(name) => Err(SelectorError::RepeatedName(name.clone())),
            None => Ok(Selector { names: self.names.into(), margin: self.margin, hold: self.hold, current: None }),
        }
    }
}

/// Why a [`Selector`] could not be built or updated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SelectorError {
    /// An option's name is empty.
    EmptyName,
    /// Two options have this name.
    RepeatedName(String),
    /// The margin is NaN or outside 0 to 1.
    BadMargin(f64),
    /// There is not one score for each option.
    #[non_exhaustive]
    ScoreCount {
        /// The number of options.
        options: usize,
        /// The number of scores.
        scores: usize,
    },
    /// A score is NaN or outside 0 to 1.
    #[non_exhaustive]
    BadScore {
        /// The option's name.
        option: String,
        /// Its score.
        score: f64,
    },
}

impl fmt::Display for SelectorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EmptyName => f.write_str("an option's name cannot be empty"),
            Self::RepeatedName(name) => write!(f, "there is already an option `{name}`"),
            Self::BadMargin(margin) => write!(f, "the margin is {margin}, but must be from 0 to 1"),
            Self::ScoreCount { options, scores } => write!(f, "there are {options} options, but {scores} scores"),
            Self::BadScore { option, score } => {
                write!(f, "option `{option}` got the score {score}, but scores are from 0 to 1")
            }
        }
    }
}

impl core::error::Error for SelectorError {}
