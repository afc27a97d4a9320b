//! The page's edits, fields, palette, colours and fixes, all of which the language service works out.

use std::ops::Range;

use gumption::{Diagnostic, Manifest};
use gumption_language::{
    Project, Syntax, TextEdit,
    assist::{QuickFix, highlight},
    edit::{self, Edit, Edited, File},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    catalog,
    document::Draft,
    error::{Error, Result},
    folder::Folder,
    wire::{parse, reply},
};

/// The calls that [`answer`] takes.
pub(crate) const CALLS: [&str; 8] = ["edit", "place", "copy", "form", "palette", "colours", "fixes", "fix"];

#[derive(Deserialize)]
struct EditRequest {
    edit: Edit,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CopyRequest {
    lines: Vec<usize>,
    is_cut: bool,
}

#[derive(Deserialize)]
struct FormRequest {
    line: usize,
}

/// Lines are counted from 0.
#[derive(Deserialize)]
struct ColoursRequest {
    text: String,
    first: usize,
    end: usize,
}

#[derive(Deserialize)]
struct FixRequest {
    line: Option<usize>,
    message: String,
    title: String,
}

pub(crate) fn answer(name: &str, body: &[u8], folder: &Folder, manifest: Option<Manifest>) -> Result<Vec<u8>> {
    if name == "colours" {
        return reply(colours(parse(body)?, manifest.as_ref()));
    }
    let draft: Draft = parse(body)?;
    match name {
        "fixes" => return reply(fixes(&draft, folder, manifest)?),
        "fix" => return reply(fix(&parse(body)?, &draft, folder, manifest)?),
        _ => {}
    }
    let reading = draft.read(folder)?;
    let file = File::new(&reading.file, &draft.text, &reading.tree, manifest.as_ref());
    let edit = |edit: &Edit| file.edit(edit).map_err(Error::new);
    match name {
        "edit" => reply(packed(&edit(&parse::<EditRequest>(body)?.edit)?)),
        "place" => reply(edit(&parse::<EditRequest>(body)?.edit)?.place),
        "copy" => {
            let CopyRequest { lines, is_cut } = parse(body)?;
            let text = file.copy(&lines).map_err(Error::new)?;
            let edited = is_cut.then(|| edit(&Edit::Remove { lines })).transpose()?;
            reply(json!({ "text": text, "edited": edited.as_ref().map(packed) }))
        }
        "form" => reply(file.form(parse::<FormRequest>(body)?.line).map_err(Error::new)?),
        _ => {
            let neighbours = edit::neighbours(&draft.project(folder, None)?, reading.file.as_ref());
            reply(catalog::entries(&file.entries(&neighbours)))
        }
    }
}

/// A line that is as it was goes by its number alone.
fn packed(edited: &Edited) -> Value {
    let lines = edited.lines.iter().map(|line| match line.from {
        Some(from) if !line.is_changed => json!(from),
        Some(from) => json!({ "text": line.text, "from": from }),
        None => json!({ "text": line.text }),
    });
    json!({ "lines": lines.collect::<Value>(), "focus": edited.focus, "note": edited.note })
}

/// Each line as pieces, each with its style. The page then needs no offsets.
fn colours(ColoursRequest { text, first, end }: ColoursRequest, manifest: Option<&Manifest>) -> Vec<Vec<Value>> {
    let syntax = Syntax::for_game(text, manifest);
    let highlights = highlight(&syntax);
    let plain = |range: Range<usize>| (!range.is_empty()).then(|| json!(["", syntax.slice(&range)]));
    let pieces = |line: &Range<usize>| {
        let [from, to] = [line.start, line.end].map(|at| highlights.partition_point(|own| own.range.start < at));
        let (mut pieces, mut at) = (Vec::new(), line.start);
        for own in &highlights[from..to] {
            pieces.extend(plain(at..own.range.start));
            pieces.push(json!([own.style, syntax.slice(&own.range)]));
            at = own.range.end;
        }
        pieces.extend(plain(at..line.end));
        pieces
    };
    syntax.lines().iter().take(end).skip(first).map(|line| pieces(&line.range)).collect()
}

/// The draft's own problems, by the line and the message that its outline gives them, each with its fixes.
fn fixable(draft: &Draft, folder: &Folder, manifest: Option<Manifest>) -> Result<Vec<(usize, String, Vec<QuickFix>)>> {
    let (project, path) = (draft.project(folder, manifest)?, folder.root().join(&draft.path));
    let own = |diagnostic: &Diagnostic| {
        let position = diagnostic.position().filter(|_| Project::file_of(diagnostic).as_ref() == Some(&path))?;
        Some((position.line(), folder.without_root(diagnostic.message()), project.fixes(diagnostic)))
    };
    Ok(project.diagnostics(&path).iter().filter_map(own).collect())
}

fn fixes(draft: &Draft, folder: &Folder, manifest: Option<Manifest>) -> Result<Value> {
    let listed = |(line, message, fixes): (_, _, Vec<QuickFix>)| json!({ "line": line, "message": message, "titles": fixes.into_iter().map(|fix| fix.title).collect::<Value>() });
    Ok(fixable(draft, folder, manifest)?.into_iter().map(listed).collect())
}

/// The draft's text with one fix made.
fn fix(wanted: &FixRequest, draft: &Draft, folder: &Folder, manifest: Option<Manifest>) -> Result<String> {
    let problems = fixable(draft, folder, manifest)?.into_iter();
    let same = problems.filter(|(line, message, _)| Some(*line) == wanted.line && *message == wanted.message);
    let fix = same.flat_map(|(_, _, fixes)| fixes).find(|fix| fix.title == wanted.title);
    let edits = fix.and_then(|fix| fix.change.files.into_values().next());
    Ok(TextEdit::apply(&edits.ok_or_else(|| Error::new("That problem is no longer there."))?, &draft.text))
}
