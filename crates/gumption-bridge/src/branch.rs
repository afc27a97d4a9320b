//! Makes a tree of a script's branch: `.bt` text, a task, or a list of a line and its children.

use gumption::{TaskKind, TaskSpec, Tree};

use crate::{
    data::{Data, Fields},
    failure::Result,
};

/// `bind` binds a task that stands in the branch, and gives its name and its kind.
pub(crate) fn read(
    name: &str,
    branch: Data,
    bind: &mut dyn FnMut(Fields) -> Result<(String, TaskKind)>,
) -> Result<Tree> {
    let mut text = String::from("tree branch\n");
    write(&mut text, branch, 1, bind)?;
    Ok(Tree::read(name, text.as_bytes()))
}

fn write(
    text: &mut String,
    branch: Data,
    level: usize,
    bind: &mut dyn FnMut(Fields) -> Result<(String, TaskKind)>,
) -> Result<()> {
    let lines = match branch {
        Data::List(items) => {
            for (index, item) in items.into_iter().enumerate() {
                write(text, item, level + usize::from(index > 0), bind)?;
            }
            return Ok(());
        }
        Data::Map(fields) => match bind(Fields(fields))? {
            (_, TaskKind::Targets) => return Err("a task that offers targets must be bound to a name".into()),
            (name, kind) => TaskSpec::spell_call(kind, &name),
        },
        other => other.read::<String>("a branch")?,
    };
    // It may be indented along with the script around it, and in another way than its neighbours.
    let lines: Vec<_> = lines.lines().filter(|line| !line.trim().is_empty()).collect();
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.iter().map(|line| indent(line)).min().unwrap_or_default();
    for line in lines {
        *text += &format!("{}{}\n", " ".repeat(2 * level + indent(line) - margin), line.trim_start());
    }
    Ok(())
}
