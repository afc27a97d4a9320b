//! `gumption check`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gumption::{
    Diagnostic, Manifest, Position, Severity, Tree,
    lint::{Lint, Linter, Review},
};
use serde_json::{Value, json};

use crate::{
    error::{Error, Result},
    folder,
    show::terminal::{self, BAD, BOLD, GOOD, Printable, counted, paint},
};

#[derive(clap::Args)]
pub(crate) struct Check {
    /// Tree files in any format, or folders to search for `.bt` and XML files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check tasks and their settings against this manifest, which the game writes, or an XML node model
    #[arg(long, value_name = "MANIFEST")]
    tasks: Option<PathBuf>,
    /// Turn a lint off. May be repeated
    #[arg(long, value_name = "LINT", value_delimiter = ',', value_parser = lint_parser())]
    allow: Vec<Lint>,
    /// Exit 1 if there is a warning. Hints never fail
    #[arg(long)]
    deny_warnings: bool,
    /// Print one JSON object for each file, and nothing else
    #[arg(long)]
    json: bool,
}

fn lint_parser() -> impl TypedValueParser<Value = Lint> {
    let names = Lint::ALL.iter().map(|lint| PossibleValue::new(lint.name()).help(lint.summary()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Lint>())
}

impl Check {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let manifest = self.tasks.map(Manifest::load).transpose()?;
        let linter = manifest.iter().fold(Linter::new(), Linter::manifest);
        let linter = self.allow.into_iter().fold(linter, Linter::allow);
        let failing = if self.deny_warnings { Severity::Warning } else { Severity::Error };

        let (mut output, mut all_pass, mut some_lint) = (terminal::output(), true, None);
        for file in self.files.iter().map(|path| trees_at(path)).collect::<Result<Vec<_>>>()?.iter().flatten() {
            let tree = Tree::read_file(file);
            let review = linter.review(&tree);
            let checked = Checked { file, tree: &tree, passes: review.worst() < Some(failing), review: &review };
            if self.json {
                terminal::write_json(&mut output, &checked.json())?;
            } else {
                checked.show(&mut output)?;
            }
            all_pass &= checked.passes;
            some_lint =
                some_lint.or(review.diagnostics().iter().filter(|one| !one.is_error()).find_map(Diagnostic::lint));
        }
        if let Some(lint) = some_lint.filter(|_| !self.json) {
            terminal::tell(format_args!(
                "\n{}: where a lint is meant, write `meta.allow={lint}` on the node or the tree \
                 (`_allow` in XML and Behavior3), or pass `--allow {lint}`",
                paint(BOLD, "note")
            ));
        }
        Ok(if all_pass { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// A folder stands for each `.bt` file under it, and for its XML files as one project.
fn trees_at(path: &Path) -> Result<Vec<PathBuf>> {
    // A folder that cannot be listed stays among them, and reading it says why.
    let mut trees: Vec<_> = folder::bt_files(path).into_iter().map(|(path, _)| path).collect();
    if path.is_dir() && folder::is_xml_project(path) {
        trees.push(path.into());
    }
    if trees.is_empty() {
        return Err(Error::new(format!("the folder {} has no `.bt` or XML tree", path.display())));
    }
    Ok(trees)
}

struct Checked<'a> {
    file: &'a Path,
    tree: &'a Tree,
    review: &'a Review,
    passes: bool,
}

impl Checked<'_> {
    fn is_usable(&self) -> bool {
        self.review.worst() < Some(Severity::Error)
    }

    fn show(&self, output: &mut impl Write) -> io::Result<()> {
        for diagnostic in self.review.diagnostics() {
            terminal::tell(format_args!("{diagnostic:#}\n"));
        }
        let tally = |severity: Severity| {
            let count = self.review.count(severity);
            (count > 0).then(|| counted(count as u64, &severity.to_string()))
        };
        let found = [Severity::Warning, Severity::Hint].into_iter().filter_map(tally).collect::<Vec<_>>().join(" and ");
        let verdict = match (self.is_usable(), self.passes) {
            (false, _) => paint(BAD, "not usable".into()),
            (true, false) => paint(BAD, format!("denied, with {found}")),
            (true, true) if found.is_empty() => paint(GOOD, "ok".into()),
            (true, true) => paint(GOOD, format!("ok, with {found}")),
        };
        writeln!(output, "{}: {verdict}", Printable(&self.file.to_string_lossy()))
    }

    fn json(&self) -> Value {
        let steps = self.review.steps().map(|steps| {
            let unless = steps.unless().map(|id| self.tree.node(id));
            let unless = unless.map(|node| json!({ "node": node.name(), "span": node.position().as_ref().map(span) }));
            json!({ "most": steps.most(), "unless": unless })
        });
        let diagnostic = |diagnostic: &Diagnostic| {
            json!({
                "severity": diagnostic.severity().to_string(),
                "lint": diagnostic.lint().map(Lint::name),
                "message": diagnostic.message(),
                "help": diagnostic.help(),
                "span": diagnostic.position().map(span),
            })
        };
        json!({
            "file": self.file.to_string_lossy(),
            "usable": self.is_usable(),
            "passed": self.passes,
            "steps": steps,
            "diagnostics": self.review.diagnostics().iter().map(diagnostic).collect::<Vec<_>>(),
        })
    }
}

fn span(position: &Position) -> Value {
    let (end_line, end_column) = position.end();
    json!({
        "file": position.file(),
        "line": position.line(),
        "column": position.column(),
        "end_line": end_line,
        "end_column": end_column,
    })
}
