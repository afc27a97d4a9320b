//! The checker's plan, with what is not known about it made plain.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use gumption_nodes::{
    Kind, Rule, TaskKind,
    api::{Amount, NodeType, Span, Spread},
    check::Check,
    compat::{ImportedChain, ImportedIf, ImportedTimeout, ImportedWait, LOOSE},
    cooldown::Cooldown,
    every::Every,
    random::WEIGHT,
    task::Task,
    timeout::Timeout,
    unknown::Unknown,
    wait::Wait,
};
use gumption_script::{
    diagnostic::Excerpt,
    value::{Value, tokens},
};

use crate::{
    catalog,
    check::{Plan, Standing, Use},
    tree::{Node, Setting, Tree},
};

/// The settings that a lint may take from one call's arguments, or that it reads as keys anyway.
const DATA: [&str; 8] = ["duration", "expression", "input", "into", "key", "name", "of", "to"];

/// A time that is only known once its variable is resolved. It is never computed.
const SOME_TIME: Amount = Amount::Live { script: 0, setting: 0 };
const SOME_SPAN: Span = Span { shortest: SOME_TIME, spread: Spread(0) };

static UNKNOWN: Rule = Rule::Unknown(Unknown);

pub(super) struct Model<'a> {
    pub tree: &'a Tree,
    pub plan: Plan,
    /// By site.
    doubts: Vec<Doubts>,
}

#[derive(Clone, Copy)]
struct Doubts {
    /// It depends on a key, a parameter or a variable, so it may have a fault.
    is_live: bool,
    /// Its rule only stands in for one that the checker could not work out.
    is_unknown: bool,
    /// A parameter shapes it, so another caller could make anything of it.
    is_vague: bool,
}

impl<'a> Model<'a> {
    pub(super) fn new(tree: &'a Tree, mut plan: Plan) -> Self {
        let mut doubts = Vec::with_capacity(plan.nodes.len());
        for (planned, rule) in plan.nodes.iter().zip(&mut plan.rules) {
            let node = tree.node(planned.node);
            let is_unknown = matches!(rule, Rule::Unknown(_));
            if is_unknown {
                *rule = stand_in(node, &mut plan.uses);
            }
            let is_live = is_unknown || node.settings().any(|(_, value)| names_key(value));
            doubts.push(Doubts { is_live, is_unknown, is_vague: is_shaped_by_parameter(node) });
        }
        Self { tree, plan, doubts }
    }

    pub(super) fn sites(&self) -> Range<u32> {
        0..self.plan.nodes.len() as u32
    }

    pub(super) fn node(&self, site: u32) -> Node<'a> {
        self.tree.node(self.plan.nodes[site as usize].node)
    }

    pub(super) fn parent(&self, site: u32) -> Option<u32> {
        self.plan.nodes[site as usize].parent
    }

    pub(super) fn children(&self, site: u32) -> impl Iterator<Item = u32> + Clone {
        self.plan.children(site)
    }

    pub(super) fn kind(&self, site: u32) -> Kind {
        self.node(site).kind()
    }

    /// The site and all under it.
    pub(super) fn branch(&self, site: u32) -> Range<u32> {
        site..self.plan.nodes[site as usize].end
    }

    /// [`Unknown`] stands for a node that might do anything.
    pub(super) fn rule(&self, site: u32) -> &Rule {
        if self.doubts[site as usize].is_vague { &UNKNOWN } else { self.plan.rule(site) }
    }

    pub(super) fn get<N: NodeType>(&self, site: u32) -> Option<&N> {
        self.rule(site).get()
    }

    /// Whether it is a `run` whose tree follows as its child.
    pub(super) fn runs_in_place(&self, site: u32) -> bool {
        matches!(self.plan.rule(site), Rule::Run(_)) && self.branch(site).len() > 1
    }

    /// Whether a plan goes straight through it.
    pub(super) fn is_planned(&self, site: u32) -> bool {
        matches!(self.plan.nodes[site as usize].standing, Standing::Structure(_))
    }

    pub(super) fn is_late(&self, site: u32) -> bool {
        matches!(
            self.rule(site),
            Rule::ImportedChain(ImportedChain { is_late: true, .. })
                | Rule::ImportedIf(ImportedIf { is_late: true, .. })
        )
    }

    pub(super) fn keeps_place(&self, site: u32) -> bool {
        matches!(self.rule(site), Rule::ImportedChain(ImportedChain { keeps_place: true, .. }))
    }

    pub(super) fn counts_from_tick_end(&self, site: u32) -> bool {
        matches!(
            self.rule(site),
            Rule::ImportedWait(ImportedWait { tick_end: true, .. })
                | Rule::ImportedTimeout(ImportedTimeout { tick_end: true, .. })
        )
    }

    pub(super) fn is_live(&self, site: u32) -> bool {
        self.doubts[site as usize].is_live
    }

    pub(super) fn is_resolved(&self, site: u32) -> bool {
        !self.doubts[site as usize].is_unknown
    }

    pub(super) fn is_in_routine(&self, site: u32) -> bool {
        let routines = self.plan.routines.first().zip(self.plan.routines.last());
        routines.is_some_and(|(first, last)| (first.root..self.branch(last.root).end).contains(&site))
    }

    /// Whether the manifest vouches for this use of a task.
    pub(super) fn is_bound(&self, call: u32) -> bool {
        self.plan.uses[call as usize].task.is_some()
    }

    /// The kind of a leaf's task. An imported one has none until it is bound.
    pub(super) fn task_kind(&self, site: u32) -> Option<TaskKind> {
        let Task { kind, call } = *self.get(site)?;
        (self.is_bound(call) || !self.node(site).has_flag(LOOSE.name())).then_some(kind)
    }

    /// The node as a message names it.
    pub(super) fn name(&self, site: u32) -> String {
        let node = self.node(site);
        let name = Excerpt(node.name());
        match node.kind() {
            Kind::Run => format!("`run {name}`"),
            Kind::On => format!("`on {name}`"),
            Kind::Condition => format!("`{name}?`"),
            Kind::Instant => format!("`{name}!`"),
            Kind::Action | Kind::Custom | Kind::Option => format!("`{name}`"),
            _ if let Some(subject) = node.subject() => format!("`{name} {}`", Excerpt(subject)),
            _ => format!("the `{name}`"),
        }
    }
}

/// What can be said of a node that the checker could not resolve, for want of a manifest or a variable.
fn stand_in(node: Node<'_>, uses: &mut Vec<Use>) -> Rule {
    let mut unbound = || {
        uses.push(Use { node: node.id(), task: None, inputs: Vec::new() });
        uses.len() as u32 - 1
    };
    let tick_end = node.has_flag("compat.tick_end");
    match (node.task(), node.kind()) {
        (Some((_, kind)), _) if kind.is_leaf() => Rule::Task(Task { kind, call: unbound() }),
        (_, Kind::Wait) => {
            Rule::ImportedWait(ImportedWait { plain: Wait { shortest: SOME_TIME, spread: 0 }, tick_end })
        }
        (_, Kind::Timeout) => {
            Rule::ImportedTimeout(ImportedTimeout { plain: Timeout { limit: SOME_TIME, spread: Spread(0) }, tick_end })
        }
        (_, Kind::Cooldown) => Rule::Cooldown(Cooldown { length: SOME_SPAN, after_any: true, timer: None }),
        (_, Kind::Every) => Rule::Every(Every { length: SOME_SPAN }),
        (_, Kind::Check) => Rule::Check(Check { script: 0, is_signal: false }),
        _ => Rule::Unknown(Unknown),
    }
}

fn names_key(value: &Value) -> bool {
    match value {
        Value::Expression(text) => tokens::keys(text).next().is_some(),
        value => matches!(value, Value::Key(_)),
    }
}

fn is_shaped_by_parameter(node: Node<'_>) -> bool {
    let specs = catalog::settings_of(node.kind());
    let is_data = |name| DATA.contains(&name) || (name == "value" && node.kind() == Kind::Send);
    let shapes = |setting| specs.iter().any(|spec| Setting::is(setting, spec) && !is_data(spec.name()));
    let has_share =
        |child: Node<'_>| child.data().settings.iter().any(|setting| setting.is(&WEIGHT) && names_key(&setting.value));
    node.data().settings.iter().any(|setting| names_key(&setting.value) && shapes(setting))
        || (node.kind() == Kind::Random && node.children().any(has_share))
}
