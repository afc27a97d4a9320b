//! The two nodes' settings and ops.

use alloc::{boxed::Box, format, sync::Arc};

use super::{
    follow::{Phase, PlanStep},
    graph::Graph,
    think::{Planning, Thinker},
};
use crate::{api::*, set::Set};

const MEMORY: SettingSpec = flag("memory", "Keep to the plan when keys change.");
const EFFORT: SettingSpec =
    preset("effort", ValueType::Int(1, 100_000_000), Value::Int(10_000), "The most states to visit in one tick.");
const LIMIT: SettingSpec =
    preset("limit", ValueType::Int(1, 100_000_000), Value::Int(1_000_000), "The states after which a search gives up.");

pub(crate) static PLAN: Spec = Spec {
    settings: &[MEMORY, EFFORT, LIMIT],
    ..Spec::new("plan", Children::One, Effect::Lasts, "Looks ahead for the first way through its child, and runs that.")
};

pub(crate) static ACHIEVE: Spec = Spec {
    head: Head::Expression,
    positional: Some("expression"),
    settings: &[required("expression", ValueType::Bool, "The goal."), MEMORY, EFFORT, LIMIT],
    ..Spec::new(
        "achieve",
        Children::Some,
        Effect::Lasts,
        "Runs the cheapest list of its children that makes a goal true.",
    )
};

/// For any child of `achieve`.
pub static COST: SettingSpec = optional("cost", NUMBER, "What a plan pays for it.");

pub struct Planner {
    /// For `achieve`: the scripts of its goal, and of each child's cost.
    pub goal: Option<(u32, Box<[u32]>)>,
    is_reactive: bool,
    effort: u64,
    pub limit: u64,
    /// Empty until it is [linked](Self::graph_at).
    pub graph: Arc<Graph>,
}

impl Planner {
    /// Its graph, once all under it has been checked.
    pub fn graph_at(&self, site: u32, sites: &dyn Sites) -> Arc<Graph> {
        Graph::new(sites, site, self.goal.as_ref().map(|(goal, costs)| (*goal, &**costs))).into()
    }
}

impl NodeType for Planner {
    type Step = PlanStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let (settings, has_goal) = (reader.settings(), reader.keyword() == ACHIEVE.keyword);
        let costs: Box<[_]> = (0..reader.children()).filter(|_| has_goal).map(|index| cost(reader, index)).collect();
        let (settings, costs) = (settings?, costs.into_iter().collect::<Option<_>>()?);
        Some(Self {
            goal: settings.given("expression").map(|goal| (reader.script(goal), costs)),
            is_reactive: !settings.flag("memory"),
            effort: settings.whole("effort")?,
            limit: settings.whole("limit")?,
            graph: Arc::default(),
        })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (graph, site, effort, limit) = (Arc::clone(&self.graph), layout.site(), self.effort, self.limit);
        let thinker = Arc::new(Thinker { graph, site, slot: layout.state(), ticks: layout.ticks(), effort, limit });
        let (labels, ended, start) = (layout.labels(), layout.labels(), layout.here());
        let ([next, think, rethink, abort, body], menu) = (labels, layout.menu(&labels));
        let step = |phase| PlanStep::Of(Arc::clone(&thinker), phase);
        layout.plans::<Planning>(start);
        layout.step("start", step(Phase::Start)).menu(menu).role(Role::Guard).costs(3);

        let retry = layout.retry(self.is_reactive);
        layout.step("again", step(Phase::Look)).menu(menu).role(Role::Guard);
        for (label, name, phase) in
            [(rethink, "rethink", Phase::Rethink), (abort, "abort", Phase::Abort), (body, "body", Phase::Body)]
        {
            layout.place(label);
            layout.step(name, step(phase)).menu(menu);
        }
        for index in 0..layout.children() {
            let child = layout.child(index, by_result(ended));
            (child.watch, child.listener) = (Some((retry, body)), Some(start));
        }
        for (label, (name, phase)) in
            ended.into_iter().zip([("failed", Phase::Failed), ("succeeded", Phase::Succeeded)])
        {
            layout.place(label);
            layout.step(name, step(phase)).menu(menu);
        }
        // Enough for a tick's search, and for a long plan whose steps take no time.
        layout.place(next);
        layout
            .step("next", step(Phase::Next))
            .menu(menu)
            .costs((self.graph.moves.len() as u32).saturating_mul(2) + 10_000);
        layout.place(think);
        layout.step("think", step(Phase::Think)).menu(menu).or(start).role(Role::Running).costs(effort as u32 + 1);
        layout.place(retry.end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        // After a failure it plans again, and may then think.
        let any = Ends::RESULT | Ends::RUNNING;
        let has_goal = self.goal.is_some();
        let ends = outlook.lead_all(|end| if end.result() && !has_goal { Ends::SUCCESS } else { any });
        outlook.go_on_after(Ends::FINISHED);
        if has_goal || outlook.assuming == Assuming::NoCommit { any } else { ends | Ends::FAILURE | Ends::RUNNING }
    }

    fn explain(&self, why: Why, _: &dyn LastRun) -> Reason {
        match why {
            Why::Ended(End::Failure) => Reason::own("found no plan"),
            Why::Ended(_) if self.goal.is_some() => Reason::own("reached its goal"),
            _ => Reason::Usual,
        }
    }

    /// Under another planner, `plan` adds nothing to what that does.
    fn ahead(&self) -> Ahead<'_> {
        if self.goal.is_some() { Ahead::step(Shape::Opaque) } else { Ahead::followed(Shape::Through(0)) }
    }

    fn order(&self) -> Order {
        Order::Picked
    }

    fn passes(&self) -> Passes {
        Passes::Unknown
    }
}

fn cost(reader: &mut dyn Reader, index: usize) -> Option<u32> {
    let given = reader.child_setting(index, &COST)?.unwrap_or(Given::Fixed(1.0.into()));
    if let Some(cost) = given.fixed().and_then(Value::as_number).filter(|&cost| cost <= 0.0) {
        reader.report(Some(index), Diagnostic::error(format!("`cost` must be more than 0, but is {cost}")));
        return None;
    }
    Some(reader.script(&given))
}

/// In place of the `lay_out` of a node that a plan goes straight through. All under it ends at the planner's own ops.
pub fn lay_out_structure(ahead: Ahead<'_>, restart: Label, layout: &mut impl Layout) {
    layout.step("restart", PlanStep::Restart).to(restart).costs(0);
    let edges = by_result(layout.exits());
    (0..layout.children()).for_each(|index| _ = layout.child(index, edges));
    if let Shape::Effect { script, is_expected } = ahead.shape {
        Set { script, is_effect: true, is_expected }.list_assignments(layout);
    }
}
