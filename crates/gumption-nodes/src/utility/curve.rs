use alloc::{sync::Arc, vec::Vec};
use core::f64::consts::PI;

/// Shapes an input from 0 to 1 into a score from 0 to 1. Results are the same on every platform.
///
/// ```
/// # use gumption_nodes::Curve;
///
/// assert_eq!(Curve::Polynomial { exponent: 2.0 }.at(0.5), 0.25);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Curve {
    /// The input as it is.
    Linear,
    /// The input to a power.
    Polynomial {
        /// Above 1 the curve starts slowly; below 1, quickly.
        exponent: f64,
    },
    /// An S that is stretched to run from exactly 0 to exactly 1.
    Logistic {
        /// How sharply it turns.
        steepness: f64,
        /// The input at which it rises fastest.
        midpoint: f64,
    },
    /// The inverse of [`Logistic`](Self::Logistic): steep at both ends.
    Logit {
        /// How flat its middle is.
        steepness: f64,
        /// The score at which it is flattest.
        midpoint: f64,
    },
    /// A bell that peaks at 1.
    Bell {
        /// The input at the peak.
        midpoint: f64,
        /// Its standard deviation.
        width: f64,
    },
    /// Half a cosine wave, easing from 0 to 1.
    Sine,
    /// 0 below a threshold, and 1 from it on.
    Step {
        /// The threshold.
        midpoint: f64,
    },
    /// Straight lines through `[input, score]` points in rising order of input, and level beyond them.
    Points(Arc<[[f64; 2]]>),
}

impl Curve {
    /// With its name, and the settings that it takes.
    #[doc(hidden)]
    pub fn from_settings<'a>(
        text: impl Fn(&'static str) -> Option<&'a str>,
        number: impl Fn(&'static str) -> Option<f64>,
    ) -> Option<(&'a str, Self, &'static [&'static str])> {
        let number = |name, default| number(name).unwrap_or(default);
        let (steepness, midpoint) = (number("steepness", 10.0), number("midpoint", 0.5));
        let name = text("curve").unwrap_or(if text("points").is_some() { "points" } else { "linear" });
        let (curve, takes): (_, &[&str]) = match &*name.to_ascii_lowercase() {
            "polynomial" => (Self::Polynomial { exponent: number("exponent", 2.0) }, &["exponent"]),
            "logistic" => (Self::Logistic { steepness, midpoint }, &["steepness", "midpoint"]),
            "logit" => (Self::Logit { steepness, midpoint }, &["steepness", "midpoint"]),
            "bell" => (Self::Bell { midpoint, width: number("width", 0.15) }, &["midpoint", "width"]),
            "sine" => (Self::Sine, &[]),
            "step" => (Self::Step { midpoint }, &["midpoint"]),
            "points" => (Self::Points(points(text("points")?)?), &["points"]),
            _ => (Self::Linear, &[]),
        };
        Some((name, curve, takes))
    }

    /// The score for an input, which is first clamped to 0 to 1. NaN stays NaN.
    pub fn at(&self, input: f64) -> f64 {
        self.between(self.ends(), input)
    }

    /// For an S-shaped curve, its values at 0 and 1 before it is stretched to fit.
    #[doc(hidden)]
    pub fn ends(&self) -> [f64; 2] {
        match *self {
            Self::Logistic { steepness, midpoint } | Self::Logit { steepness, midpoint } => {
                [0.0, 1.0].map(|x| sigmoid(steepness * (x - midpoint)))
            }
            _ => [0.0, 1.0],
        }
    }

    /// [`at`](Self::at), given its [`ends`](Self::ends).
    #[inline(always)]
    #[doc(hidden)]
    pub fn between(&self, [low, high]: [f64; 2], input: f64) -> f64 {
        if input.is_nan() {
            return input;
        }
        let x = input.clamp(0.0, 1.0);
        let y = match *self {
            Self::Linear => x,
            Self::Polynomial { exponent: 2.0 } => x * x,
            Self::Polynomial { exponent } => libm::pow(x, exponent),
            Self::Logistic { steepness, midpoint } => (sigmoid(steepness * (x - midpoint)) - low) / (high - low),
            Self::Logit { .. } if x == 0.0 || x == 1.0 => x,
            Self::Logit { steepness, midpoint } => {
                let p = low + x * (high - low);
                midpoint + libm::log(p / (1.0 - p)) / steepness
            }
            Self::Bell { midpoint, width } => libm::exp(-0.5 * libm::pow((x - midpoint) / width, 2.0)),
            Self::Sine => 0.5 - 0.5 * libm::cos(PI * x),
            Self::Step { midpoint } => f64::from(u8::from(x >= midpoint)),
            Self::Points(ref points) => {
                let (before, after) = points.split_at(points.partition_point(|point| point[0] <= x));
                match (before.last(), after.first()) {
                    (Some(&[x0, y0]), Some(&[x1, y1])) => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
                    (before, after) => before.or(after).map_or(0.0, |point| point[1]),
                }
            }
        };
        // Adding zero turns the -0 at the start of a falling range into 0.
        y.clamp(0.0, 1.0) + 0.0
    }
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

fn points(text: &str) -> Option<Arc<[[f64; 2]]>> {
    let fraction = |text: &str| text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    let point =
        |pair: &str| pair.trim_end_matches(',').split_once(':').and_then(|(x, y)| Some([fraction(x)?, fraction(y)?]));
    let points: Vec<[f64; 2]> = text.split_whitespace().map(point).collect::<Option<_>>()?;
    (!points.is_empty() && points.is_sorted_by_key(|point| point[0])).then(|| points.into())
}
