//! The outline of a tree, from what is known of its tasks before the game is compiled.

use alloc::{collections::BTreeSet, string::String, vec::Vec};

use gumption_script::diagnostic::Error;

use crate::{
    check::{Purpose, Use, check},
    compile::{compile, default_budget},
    machine::{CallOutline, Engine, Outline},
    program::Limits,
    task::{Input, Manifest, Needs, Plain, TaskSpec, Unbound},
    tree::Tree,
};

/// It fails as building a behavior would.
pub fn outline(tree: &Tree, tasks: &[(TaskSpec, Needs)], per_agent: &BTreeSet<String>) -> Result<Outline, Error> {
    let manifest = Manifest { tasks: tasks.iter().map(|(spec, _)| spec.clone()).collect() };
    let mut tree = tree.for_game(Some(&manifest));
    tree.turn_parameters_into_keys(per_agent);
    let (plan, report) = check(&tree, Some(&manifest), Purpose::Build { allow_unbound: false });
    report.into_result()?;
    let calls = outline_calls(&plan.uses, &manifest);
    let needs: Vec<_> = calls
        .iter()
        .map(|call| &tasks[call.task])
        .map(|(spec, needs)| Needs { is_sure: spec.is_sure, ..*needs })
        .collect();
    let (program, costs) = compile(&tree, plan, &needs, Limits::USUAL, false);
    let callees = calls.iter().map(|_| Unbound::prepare::<Plain<()>>().callee).collect();
    Ok(Engine::new(program, callees, &needs, default_budget(costs)).outline(calls))
}

pub(crate) fn outline_calls(uses: &[Use], manifest: &Manifest) -> Vec<CallOutline> {
    let fixed = |input: &Input| if let Input::Fixed(value) = input { Some(value.clone()) } else { None };
    let outline = |Use { task, inputs, .. }: &Use| CallOutline {
        name: task.map_or("", |task| manifest.tasks[task].name()).into(),
        task: task.unwrap_or_default(),
        settings: inputs.iter().map(fixed).collect(),
    };
    uses.iter().map(outline).collect()
}
