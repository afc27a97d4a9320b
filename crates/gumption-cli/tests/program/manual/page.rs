//! Finds the project's Markdown pages, and reads their code blocks, links and headings.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::harness::workspace;

#[derive(Default)]
pub(super) struct Page {
    /// From the top of the workspace.
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// The line and the target of each link and picture.
    pub links: Vec<(usize, String)>,
    pub anchors: Vec<String>,
}

pub(super) struct Block {
    pub line: usize,
    /// What follows the fence, such as `rust,no_run`.
    pub tag: String,
    pub code: String,
    /// The text of an HTML comment directly above it, which readers do not see.
    pub comment: Option<String>,
}

impl Block {
    pub(super) fn language(&self) -> &str {
        self.tag.split(',').next().unwrap()
    }
}

impl Page {
    /// The pages at the top, in `docs` and in each crate.
    pub(super) fn all() -> Vec<Self> {
        let folders = [vec![PathBuf::new(), "docs".into()], entries(Path::new("crates"))].concat();
        let paths = folders.iter().flat_map(|folder| entries(folder));
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(Self::read).collect()
    }

    pub(super) fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(workspace().join(&path)).unwrap();
        let (mut page, mut words) = (Self { path, ..Self::default() }, String::new());
        for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || text[..range.start].matches('\n').count() + 1;
            match event {
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    let tag = if let CodeBlockKind::Fenced(tag) = kind { tag.to_string() } else { String::new() };
                    let above = text[..range.start].lines().next_back().unwrap_or_default();
                    let comment = above.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->"));
                    page.blocks.push(Block {
                        line: line(),
                        tag,
                        code: String::new(),
                        comment: comment.map(Into::into),
                    });
                    words.clear();
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push((line(), dest_url.to_string()));
                }
                Event::Text(part) | Event::Code(part) => words += &part,
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&words)),
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().code = words.clone(),
                _ => {}
            }
        }
        page
    }

    /// A fault, with its place.
    pub(super) fn fault(&self, line: usize, fault: &str) -> String {
        format!("{}:{line}: {fault}\n", self.path.display())
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(workspace().join(folder)).into_iter().flatten();
    entries.map(|entry| folder.join(entry.unwrap().file_name())).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}
