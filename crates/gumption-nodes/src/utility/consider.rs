//! `consider`

use alloc::{boxed::Box, format};

use gumption_script::{script::Operator, value::Sort};

use super::{curve::Curve, rule::multiply};
use crate::api::*;

const POSITIVE: ValueType = ValueType::Float(0.001, 1000.0);

pub(crate) static CONSIDER: Spec = Spec {
    head: Head::NameOrValue,
    positional: Some("input"),
    settings: &[
        optional("input", ValueType::Any, "A key or an expression, in place of a scorer."),
        optional("from", NUMBER, "The input that counts as 0. Default: 0."),
        optional("to", NUMBER, "The input that counts as 1. Default: 1."),
        optional(
            "curve",
            one_of!("linear", "polynomial", "logistic", "logit", "bell", "sine", "step", "points"),
            "Shapes the input. Default: linear.",
        ),
        optional("exponent", POSITIVE, "Of a polynomial. Default: 2."),
        optional("steepness", POSITIVE, "Of a logistic or a logit. Default: 10."),
        optional("midpoint", FRACTION, "Of a logistic, a logit, a bell or a step. Default: 0.5."),
        optional("width", POSITIVE, "Of a bell. Default: 0.15."),
        optional("points", ValueType::Text, "The curve's corners as `input:score` pairs, such as \"0:0 0.5:1 1:0\"."),
    ],
    only_under: Some((&["option"], "`consider` belongs directly under an `option`")),
    ..Spec::new(
        "consider",
        Children::None,
        Effect::Lasts,
        "Multiplies its option's score by a scorer's, a key's or an expression's.",
    )
};

#[derive(Clone)]
pub struct Consider {
    pub source: Source,
    pub shape: Box<Shape>,
    /// If its input is only a key: the slot, and whether that is known to hold whole numbers.
    key: Option<(u32, bool)>,
}

#[derive(Clone, Copy)]
pub enum Source {
    Scorer(u32),
    Script(u32),
}

#[derive(Clone)]
pub struct Shape {
    /// The inputs that count as 0 and as 1. Without them, an input outside 0 to 1 is a fault.
    pub range: Option<[f64; 2]>,
    pub curve: Curve,
    /// The curve's, worked out once.
    pub ends: [f64; 2],
}

/// A consideration at its site.
#[derive(Clone)]
pub(super) struct Factor {
    source: Source,
    site: u32,
    /// As in its [`Consider`].
    pub key: Option<(u32, bool)>,
    pub shape: Shape,
    /// The strength of the compensation.
    pub boost: f64,
}

/// It multiplies a score, which is a list of one.
pub struct Multiply(pub(super) Box<Factor>, pub(super) ScratchList);

impl NodeType for Consider {
    type Step = Multiply;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let (curve, range) = (curve(reader, &settings), [settings.number("from"), settings.number("to")]);
        let range = range.iter().any(Option::is_some).then(|| [range[0].unwrap_or(0.0), range[1].unwrap_or(1.0)]);
        if range.is_some_and(|[from, to]| from == to || !(to - from).is_finite()) {
            reader.refuse::<()>("`from` and `to` must differ, by less than the largest number");
        }
        let mut key = None;
        let source = match (reader.has_task(), settings.given("input")) {
            // With no manifest there is no call.
            (true, None) => Source::Scorer(reader.task().map_or(0, |(_, call)| call)),
            (false, Some(input)) => {
                let input = input.fixed().map_or_else(|| input.clone(), |value| Given::Fixed(value.unquoted()));
                if !matches!(input.sort(), None | Some(Sort::Bool | Sort::Int | Sort::Float | Sort::Duration)) {
                    reader.refuse::<()>("a consideration's input must be a number, a duration, or `true` or `false`");
                }
                if let Given::Live(script) = &input {
                    key = script.as_key().map(|slot| (slot, script.sort == Some(Sort::Int)));
                }
                Source::Script(reader.script(&input))
            }
            _ => return reader.refuse("`consider` takes either a scorer's name or a `$key`"),
        };
        Some(Self { key, ..Self::new(source, range, curve?) })
    }

    /// Its op is listed with its option's scoring.
    fn lay_out(&self, _: &mut impl Layout) {}

    fn may_end(&self, _: &mut Outlook<'_>) -> Ends {
        Ends::NONE
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Nothing
    }
}

impl Consider {
    pub fn new(source: Source, range: Option<[f64; 2]>, curve: Curve) -> Self {
        Self { source, shape: Box::new(Shape { range, ends: curve.ends(), curve }), key: None }
    }

    pub(super) fn factor(self, site: u32, boost: f64) -> Factor {
        Factor { source: self.source, key: self.key, site, shape: *self.shape, boost }
    }
}

fn curve(reader: &mut dyn Reader, settings: &Settings) -> Option<Curve> {
    let Some((name, curve, takes)) = Curve::from_settings(|name| settings.word(name), |name| settings.number(name))
    else {
        let problem = Diagnostic::error("`points` must be `input:score` pairs from 0 to 1, in rising order of input");
        reader.report(None, problem.with_help("write points=\"0:0 0.5:1 1:0\""));
        return None;
    };
    for stray in ["exponent", "steepness", "midpoint", "width", "points"] {
        if settings.get(stray).is_some() && !takes.contains(&stray) {
            reader.refuse::<()>(format!("a {name} curve has no `{stray}`"));
        }
    }
    Some(curve)
}

impl Step for Multiply {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let score = f64::from_bits(machine.scratch_list(self.1)[0]);
        machine.scratch_list(self.1)[0] = self.0.multiply(machine, score).to_bits();
        Ok(Go::Next)
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}

impl Factor {
    #[inline(always)]
    pub(super) fn multiply(&self, machine: &mut impl Weigher, score: f64) -> f64 {
        let value = match self.value(machine) {
            Ok(value) => value,
            Err((shown, fault)) => return self.strike_out(machine, shown, fault),
        };
        machine.report(Report::Scored(value));
        multiply(score, value, self.boost)
    }

    /// If it has no good one: what a trace shows, and the fault.
    #[inline(always)]
    fn value(&self, machine: &mut impl Weigher) -> Result<f64, (f64, Option<FaultCause>)> {
        let input = match self.source {
            Source::Scorer(call) => machine.call_scorer(self.site, call).ok_or((0.0, None))?,
            Source::Script(script) => number(machine, script).map_err(|error| (0.0, Some(error.into())))?,
        };
        self.shape.at(input).ok_or((input, Some(FaultCause::BadScore(input))))
    }

    /// A consideration with no good value counts as zero.
    #[cold]
    fn strike_out(&self, machine: &mut impl Weigher, shown: f64, fault: Option<FaultCause>) -> f64 {
        machine.report(Report::Scored(shown));
        fault.into_iter().for_each(|cause| machine.fault_at(self.site, cause));
        0.0
    }
}

impl Shape {
    /// `None` if the input is out of range.
    #[inline(always)]
    pub(super) fn at(&self, input: f64) -> Option<f64> {
        let scaled = self.range.map_or(input, |[from, to]| ((input - from) / (to - from)).clamp(0.0, 1.0));
        match self.curve {
            _ if !(0.0..=1.0).contains(&scaled) => None,
            // Most are, and this spares them the jump and the clamps. Adding zero turns -0 into 0.
            Curve::Linear => Some(scaled + 0.0),
            _ => Some(self.curved(scaled)),
        }
    }

    #[inline(never)]
    fn curved(&self, scaled: f64) -> f64 {
        self.curve.between(self.ends, scaled)
    }
}

#[inline(never)]
fn number(agent: &mut impl Readings, script: u32) -> Result<f64, ScriptError> {
    let (scripts, _, mut keys) = agent.scripts();
    scripts[script as usize].with_value(&mut keys, |value| value.as_number().map_or_else(|| converted(value), Ok))
}

#[inline(never)]
fn converted(value: &Value) -> Result<f64, ScriptError> {
    let number = Operator::ToNumber.apply(core::slice::from_ref(value)).ok().filter(|_| value.as_text().is_none());
    number.and_then(|number| number.as_number()).ok_or_else(|| ScriptError::unexpected(value, Sort::Float))
}
