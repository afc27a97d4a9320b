//! Finds faults of meaning: what a tree that builds will do, and its author probably did not intend.
//!
//! Start at [`Linter`]. No lint runs when a behavior is built.

mod allow;
mod claims;
mod findings;
mod flow;
mod holds;
mod keys;
mod loops;
mod model;
mod planning;
mod reactivity;
mod recursion;
mod signals;
mod slips;
mod states;
mod steps;
mod timeouts;
mod unknown_lint;
mod unreachable;
mod unused;
mod usage;
mod utility;
mod values;
mod writes;

use alloc::vec::Vec;

use gumption_nodes::api::Assuming;
pub use gumption_script::Lint;
use gumption_script::diagnostic::{Diagnostic, Report, Severity};

pub use self::steps::Steps;
use self::{
    allow::{Allowances, LintSet},
    findings::Findings,
    flow::Flow,
    model::Model,
    usage::Usage,
};
use crate::{check::check_for_lints, task::Manifest, tree::Tree};

/// Checks a tree as [`Tree::check`] does, and then looks for faults of meaning: the [`Lint`]s.
///
/// ```
/// use gumption::{Tree, lint::{Lint, Linter}};
///
/// let tree = Tree::parse("
/// tree main
///   sequence
///     repeat
///       patrol
///     go_home @home
/// ")?;
/// let review = Linter::new().review(&tree);
/// let found = &review.diagnostics()[0];
/// assert_eq!(found.lint(), Some(Lint::Unreachable));
/// assert_eq!(found.node(), tree.find("home").map(|node| node.id()));
/// # Ok::<(), gumption::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Linter<'a> {
    manifest: Option<&'a Manifest>,
    allowed: LintSet,
}

impl<'a> Linter<'a> {
    /// A linter with every lint on, which takes the game's tasks on trust.
    pub fn new() -> Self {
        Self::default()
    }

    /// Holds tasks to the game's manifest, which also tells the lints the kinds of imported tasks.
    pub fn manifest(self, manifest: &'a Manifest) -> Self {
        Self { manifest: Some(manifest), ..self }
    }

    /// Turns a lint off everywhere. The property `meta.allow=NAME` does so for one branch or tree.
    pub fn allow(self, lint: Lint) -> Self {
        Self { allowed: self.allowed.with(lint), ..self }
    }

    /// Everything that is wrong or doubtful. A tree with errors has no meaning yet, so only those are told.
    pub fn review(&self, tree: &Tree) -> Review {
        self.run(tree, |model| Some(Steps::of(model)))
    }

    /// Only the diagnostics of a [`review`](Self::review), which need nothing compiled.
    #[doc(hidden)]
    pub fn diagnostics(&self, tree: &Tree) -> Vec<Diagnostic> {
        self.run(tree, |_| None).diagnostics
    }

    fn run(&self, tree: &Tree, count_steps: fn(Model<'_>) -> Option<Steps>) -> Review {
        let tree = &tree.for_game(self.manifest);
        let allowances = Allowances::new(tree, self.allowed);
        let (plan, report) = check_for_lints(tree, self.manifest, &|node, lint| allowances.at(node).has(lint));
        if report.has_errors() || plan.nodes.is_empty() {
            return Review::new(report, None);
        }

        let model = Model::new(tree, plan);
        let usual = Flow::new(&model, Assuming::Usual);
        let mut findings = Findings::new(&model, &allowances, report);
        unknown_lint::check(tree, &mut findings);
        let any = Flow::new(&model, Assuming::Anything);
        unreachable::check(&model, &any, &mut findings);
        states::check(&model, &any, &mut findings);
        holds::check(&model, &usual, &mut findings);
        signals::check(&model, &usual, &mut findings);
        claims::check(&model, &mut findings);
        loops::check(&model, &usual, &mut findings);
        recursion::check(&model, &usual, &mut findings);
        reactivity::check(&model, &usual, &mut findings);
        utility::check(&model, &mut findings);
        let usage = Usage::new(&model);
        keys::check(&model, &usage, &mut findings);
        writes::check(&model, &usage, &mut findings);
        values::check(&model, &usage, &mut findings);
        planning::check(&model, &usage, &mut findings);
        timeouts::check(&model, &mut findings);
        unused::check(tree, &allowances, &mut findings);
        Review::new(findings.into_report(), count_steps(model))
    }
}

/// What a [`Linter`] made of a tree.
#[derive(Clone, Debug)]
pub struct Review {
    diagnostics: Vec<Diagnostic>,
    /// By severity.
    counts: [usize; 3],
    steps: Option<Steps>,
}

impl Review {
    fn new(report: Report, steps: Option<Steps>) -> Self {
        Self { counts: report.counts(), diagnostics: report.into_diagnostics(), steps }
    }

    /// The errors, warnings and hints, in file order. Past 200 of a kind, one last says how many are left out.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many there are of one kind, with those that are left out.
    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }

    /// The severity of the worst diagnostic, if there is any.
    pub fn worst(&self) -> Option<Severity> {
        self.diagnostics.iter().map(Diagnostic::severity).max()
    }

    /// The most work that one tick of the entry can take, unless there are errors or there is no tree.
    pub fn steps(&self) -> Option<Steps> {
        self.steps
    }
}
