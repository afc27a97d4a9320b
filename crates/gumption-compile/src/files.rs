//! The trees that a game asks for.

use std::{collections::BTreeSet, env, fs, path::PathBuf};

use gumption::{
    __private::{Outline, outline},
    Tree,
};
use syn::{
    Error, Ident, LitStr, Result, Token, parenthesized,
    parse::{Parse, ParseStream},
};

use crate::tasks::Task;

/// The most uses of tasks in one tree, so that the game still compiles in reasonable time.
const MOST_CALLS: usize = 2000;

/// `"guard.bt", "dog.bt", per_agent("speed")`
#[derive(Default)]
pub(crate) struct Request {
    files: Vec<LitStr>,
    per_agent: BTreeSet<String>,
}

impl Parse for Request {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut request = Self::default();
        while !input.is_empty() {
            if input.peek(LitStr) {
                request.files.push(input.parse()?);
            } else if input.fork().parse::<Ident>().is_ok_and(|word| word == "per_agent") {
                input.parse::<Ident>()?;
                let list;
                parenthesized!(list in input);
                request
                    .per_agent
                    .extend(list.parse_terminated(<LitStr as Parse>::parse, Token![,])?.iter().map(LitStr::value));
            } else {
                return Err(input.error("expected a file's path in quotes, or `per_agent(\"parameter\", ...)`"));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(request)
    }
}

impl Request {
    /// Also returns every file that was read. Paths start at the game's `Cargo.toml`.
    pub(crate) fn outlines(&self, tasks: &[Task]) -> Result<(Vec<Outline>, BTreeSet<String>)> {
        let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let tasks: Vec<_> = tasks.iter().map(|task| (task.spec.clone(), task.needs)).collect();
        let (mut outlines, mut read, mut errors) = (Vec::new(), BTreeSet::new(), Vec::new());
        for file in &self.files {
            let tree = Tree::read_file_with(file.value(), |path| {
                let path = folder.join(path);
                fs::read(&path).inspect(|_| _ = read.insert(path.to_string_lossy().into_owned()))
            });
            match outline(&tree, &tasks, &self.per_agent) {
                Ok(outline) if outline.calls.len() <= MOST_CALLS => outlines.push(outline),
                Ok(outline) => {
                    let why =
                        format!("the tree has {} tasks, and at most {MOST_CALLS} can be compiled", outline.calls.len());
                    errors.push(Error::new(file.span(), why));
                }
                Err(error) => {
                    let errors_only = error.diagnostics().iter().filter(|problem| problem.is_error());
                    errors.extend(
                        errors_only
                            .map(|problem| Error::new(file.span(), problem.to_string().trim_start_matches("error: "))),
                    );
                }
            }
        }
        let combined = errors.into_iter().reduce(|mut first, next| {
            first.combine(next);
            first
        });
        combined.map_or(Ok((outlines, read)), Err)
    }
}
