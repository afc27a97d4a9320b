//! Binding tasks, and building behaviors.

use gumption::{Behavior, Registry, Tree};

use super::{tree::task, unknown};
use crate::{
    bindings::{Bindings, Branch},
    data::{Arguments, Data, Fields, fields},
    failure::Result,
    runtime::Runtime,
    script::{OwnTask, Scripted},
    things::Thing,
};

/// A change gives its `result`, the numbers of the `tasks` that came with it, and those of all that are `live` now.
pub(super) fn request(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    let things = &runtime.things;
    if what == "new" {
        return Ok(things.insert(Thing::Tasks(Box::default())).into());
    }
    let number = arguments.take("the behavior")?;
    if what == "is_taken_up" {
        return things.cast(number, |cast| cast.body.try_borrow().is_ok_and(|body| body.is_up_to_date()).into());
    } else if what == "take_up" {
        return runtime.take_up(number).map(Data::from);
    }
    let (old, mut behavior) = things.tasks(number, |tasks| (tasks.bindings.clone(), tasks.behavior.clone()))?;
    let tree = |number| things.tree(number, |tree| tree.clone());
    // A tree that has been read comes as its number.
    let branch = |data: Data| match data {
        Data::Value(gumption::Value::Int(_)) => tree(data.read("the tree")?).map(Branch::Read),
        written => Ok(Branch::Written(written)),
    };
    let (mut bindings, mut tasks) = (old.clone(), Vec::new());
    let result = match what {
        "bind" => {
            for (name, bound) in arguments.take::<Vec<(String, Data)>>("the tasks")? {
                let bound = match bound {
                    Data::Map(fields) => bindings.bind_task(&name, Fields(fields), &mut tasks).map(|_| ()),
                    other => bindings.bind_subtree(&name, branch(other)?, &mut tasks),
                };
                bound.map_err(|failure| format!("`{name}` cannot be bound: {}", failure.message))?;
            }
            Data::Nil
        }
        "unbind" => bindings.unbind(&arguments.take::<String>("the name")?).into(),
        "add" => {
            let (parent, is_first): (String, _) = (arguments.take("the name")?, arguments.take("the end")?);
            let add = |child| bindings.add(parent.trim_start_matches('@'), is_first, branch(child)?, &mut tasks);
            Data::list(arguments.take::<Vec<Data>>("the children")?.into_iter().map(add).collect::<Result<Vec<_>>>()?)
        }
        "remove" => {
            arguments.take::<Vec<u32>>("the children")?.into_iter().for_each(|child| bindings.remove(child));
            Data::Nil
        }
        "build" => {
            behavior = Some(build(&tree(arguments.take("the tree")?)?, &old, arguments.take("the options")?)?);
            Data::Nil
        }
        "reload" => {
            let mut reloaded = things.behavior(number)?;
            reloaded.reload(&tree(arguments.take("the tree")?)?)?;
            behavior = Some(reloaded);
            Data::Nil
        }
        _ => return look(&old, behavior, what, |tree| things.insert(Thing::Tree(tree))),
    };
    if let Some(behavior) = behavior.as_mut().filter(|_| !bindings.is_same_as(&old)) {
        behavior.update(|registry| {
            bindings.apply(&old, registry, OwnTask);
            Ok(())
        })?;
    }
    let live = Data::list(bindings.task_numbers());
    things.tasks(number, |own| (own.bindings, own.behavior) = (bindings, behavior))?;
    Ok(fields! { result: result, tasks: Data::list(tasks), live: live })
}

fn registry(bindings: &Bindings) -> Registry<Scripted> {
    let mut registry = Registry::new();
    bindings.apply(&Bindings::default(), &mut registry, OwnTask);
    registry
}

fn build(tree: &Tree, bindings: &Bindings, mut options: Fields) -> Result<Behavior<Scripted>> {
    let mut builder = Behavior::builder(tree).registry(&registry(bindings));
    builder = builder.per_agent(options.take::<Vec<String>>("per_agent")?);
    if options.flag("allow_unbound")? {
        builder = builder.allow_unbound();
    }
    if let Some(steps) = options.take("budget")? {
        builder = builder.budget(steps);
    }
    options.finish()?;
    Ok(builder.build()?)
}

fn look(
    bindings: &Bindings,
    behavior: Option<Behavior<Scripted>>,
    what: &str,
    keep: impl FnOnce(Tree) -> u32,
) -> Result<Data> {
    // The debugger may have reloaded it.
    let newest = behavior.map(|behavior| behavior.successor().unwrap_or(behavior));
    let (tree, mut manifest) = (newest.as_ref().map(Behavior::tree), registry(bindings).manifest());
    Ok(match what {
        "manifest" => {
            let used: Vec<_> = tree.into_iter().flat_map(Tree::tasks).collect();
            manifest.retain(|task| bindings.lists(task, &used));
            manifest.to_json().into()
        }
        "unbound" => Data::list(tree.into_iter().flat_map(|tree| tree.missing_tasks(&manifest)).map(task)),
        "warnings" => Data::list(newest.iter().flat_map(Behavior::warnings)),
        "tree" => tree.cloned().map(keep).into(),
        _ => return Err(unknown(what)),
    })
}
