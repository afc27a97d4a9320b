//! The page's questions about names, and its refactorings. The language service answers them.

use std::path::{Path, PathBuf};

use gumption::{Manifest, TaskSpec};
use gumption_language::{Change, Location, Project, Refusal, SymbolKind, Syntax, TextEdit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    document::{self, Draft, Opened},
    error::{Error, Result},
    folder::Folder,
};

#[derive(Deserialize)]
pub(crate) struct Request {
    #[serde(flatten)]
    draft: Draft,
    place: Place,
    #[serde(flatten)]
    action: Action,
}

/// A line of the draft, and what tells the names on it apart.
#[derive(Deserialize)]
struct Place {
    /// From 1.
    line: usize,
    /// In UTF-16 units, from 0.
    column: Option<usize>,
    kind: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
enum Action {
    Names,
    Uses,
    Definition,
    Rename { name: String },
    NameForBranch,
    Extract { name: String },
    Inline,
}

#[derive(Serialize)]
struct ChangedFile {
    path: String,
    text: String,
    /// What the text was made from, unless the page sent that.
    disk: Option<Opened>,
}

pub(crate) fn answer(request: &Request, folder: &Folder, manifest: Option<Manifest>) -> Result<Value> {
    let Request { draft, place, action } = request;
    let (project, path) = (draft.project(folder, manifest)?, folder.root().join(&draft.path));
    let line = place.line.wrapping_sub(1);
    let syntax = project.syntax(&path).filter(|syntax| line < syntax.lines().len());
    let syntax = syntax.ok_or_else(|| Error::new(format!("there is no line {}", place.line)))?;
    let context = Context { project: &project, folder, draft, path, syntax, line };

    let names = context.names(place);
    let name = || names.first().copied().ok_or_else(|| Error::new("there is no such name on this line"));
    let (path, refused) = (&context.path, |refusal| Error::new(context.said(&refusal)));
    match action {
        Action::Names => Ok(names.iter().map(|&offset| context.describe(offset)).collect()),
        Action::Uses => Ok(context.locations(&project.references(path, name()?))),
        Action::Definition => Ok(context.locations(&project.definition(path, name()?))),
        Action::Rename { name: new } => context.outcome(&project.rename(path, name()?, new).map_err(refused)?),
        Action::NameForBranch => Ok(project.can_extract(path, line).map_err(refused)?.into()),
        Action::Extract { name } => context.outcome(&project.extract(path, line, name).map_err(refused)?),
        Action::Inline => context.outcome(&project.inline(path, line).map_err(refused)?),
    }
}

struct Context<'a> {
    project: &'a Project,
    folder: &'a Folder,
    draft: &'a Draft,
    path: PathBuf,
    syntax: &'a Syntax,
    /// From 0.
    line: usize,
}

impl Context<'_> {
    /// Where the names start that a place may mean: the one at its column, or else each on its line that fits.
    fn names(&self, place: &Place) -> Vec<usize> {
        let range = &self.syntax.lines()[self.line].range;
        let caret = place.column.map(|column| range.start + byte_at(self.syntax.slice(range), column));
        if let Some(symbol) = caret.and_then(|caret| self.project.symbol_at(&self.path, caret)) {
            return vec![symbol.range.start];
        }
        let mut seen = Vec::new();
        let mentions = self.project.mentions(&self.path).iter().filter(|mention| mention.line == self.line);
        let fitting = mentions.filter(|mention| {
            let Some(symbol) = self.project.symbol_at(&self.path, mention.range.start) else { return false };
            let is_kind = |kind: &String| [mention.kind, symbol.kind].iter().any(|own| own.to_string() == *kind);
            let is_name = |name: &String| *name == symbol.name || name.strip_prefix(['$', '@']) == Some(&symbol.name);
            let is_first = !seen.contains(&(mention.kind, &mention.name));
            seen.push((mention.kind, &mention.name));
            is_first && place.kind.as_ref().is_none_or(is_kind) && place.name.as_ref().is_none_or(is_name)
        });
        fitting.map(|mention| mention.range.start).collect()
    }

    fn describe(&self, offset: usize) -> Value {
        let symbol = self.project.symbol_at(&self.path, offset);
        let is_task = symbol.as_ref().is_some_and(|symbol| symbol.kind == SymbolKind::Task);
        let source = self.project.task_at(&self.path, self.line).filter(|_| is_task).and_then(TaskSpec::source);
        json!({
            "source": source.map(|(file, line)| format!("{file}:{line}")),
            "kind": symbol.as_ref().map(|symbol| symbol.kind.to_string()),
            "name": symbol.map(|symbol| symbol.name),
            "line": self.line + 1,
            "column": units(self.syntax.slice(&(self.syntax.lines()[self.line].range.start..offset))),
            "refusal": self.project.can_rename(&self.path, offset).err().map(|refusal| self.said(&refusal)),
        })
    }

    fn locations(&self, locations: &[Location]) -> Value {
        let describe = |Location { path, range, line, is_definition }: &Location| {
            let syntax = self.project.syntax(path)?;
            let whole = &syntax.lines()[*line].range;
            Some(json!({
                "path": self.shown(path),
                "line": line + 1,
                "column": units(syntax.slice(&(whole.start.min(range.start)..range.start))),
                "length": units(syntax.slice(range)),
                "text": syntax.slice(whole),
                "isDefinition": is_definition,
            }))
        };
        locations.iter().filter_map(describe).collect()
    }

    fn outcome(&self, change: &Change) -> Result<Value> {
        let (mut changes, mut focus) = (Vec::new(), None);
        for (path, edits) in &change.files {
            let (old, shown) = (self.project.text(path).unwrap_or_default(), self.shown(path));
            let text = TextEdit::apply(edits, old);
            if *path == self.path {
                focus = Some(self.line_after(edits, &text) + 1);
            }
            let is_sent = self.draft.texts().any(|(sent, _)| sent == Path::new(&shown));
            let disk = (!is_sent).then(|| document::open(self.folder, path)).transpose()?;
            if disk.as_ref().is_some_and(|disk| disk.text != old || disk.is_converted) {
                return Err(Error::new(format!("{shown} cannot be changed as it is on disk now")));
            }
            if text != old {
                changes.push(ChangedFile { path: shown, text, disk });
            }
        }
        Ok(json!({ "changes": changes, "focus": focus }))
    }

    /// The line of what stands in the place of the request's own.
    fn line_after(&self, edits: &[TextEdit], text: &str) -> usize {
        let start = self.syntax.lines()[self.line].code().start;
        let earlier = &edits[..edits.partition_point(|edit| edit.range.end <= start)];
        let start = edits.get(earlier.len()).map_or(start, |edit| edit.range.start.min(start));
        let start = TextEdit::apply(earlier, self.syntax.slice(&(0..start))).len();
        let syntax = Syntax::new(text);
        let first = syntax.line_at(start);
        let has_code = |&line: &usize| !syntax.lines()[line].code().is_empty();
        (first..syntax.lines().len()).find(has_code).unwrap_or(first)
    }

    fn shown(&self, path: &Path) -> String {
        let parts: Vec<_> = self.folder.shown(path).iter().map(|part| part.to_string_lossy()).collect();
        parts.join("/")
    }

    fn said(&self, refusal: &Refusal) -> String {
        self.folder.without_root(&refusal.0)
    }
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The byte of a line at which a column of UTF-16 units starts.
fn byte_at(line: &str, column: usize) -> usize {
    let mut passed = 0;
    let is_reached = |&(_, letter): &(usize, char)| {
        passed += letter.len_utf16();
        passed > column
    };
    line.char_indices().find(is_reached).map_or(line.len(), |(at, _)| at)
}
