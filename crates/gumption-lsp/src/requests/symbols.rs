//! The outline of a file, and a search of all the outlines.

use std::path::Path;

use gumption_language::assist::{Heading, Style, outline};
use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location, SymbolInformation,
    SymbolKind, WorkspaceSymbolParams,
};

use super::Context;

/// Deeper headings are listed side by side, since readers of JSON limit its nesting.
const MOST_LEVELS: usize = 32;

impl Context<'_> {
    pub(super) fn document_symbols(&self, params: &DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
        let path = self.workspace.path(&params.text_document.uri);
        Some(if self.client.nests_symbols { self.nested(&path)?.into() } else { self.flat(&path, |_| true)?.into() })
    }

    /// Those whose names have the query's letters, in order.
    pub(super) fn workspace_symbols(&self, params: &WorkspaceSymbolParams) -> Vec<SymbolInformation> {
        let query = params.query.to_lowercase();
        let matches = |name: &str| {
            let mut letters = name.chars().flat_map(char::to_lowercase);
            query.chars().all(|wanted| letters.any(|own| own == wanted))
        };
        self.workspace.project.paths().filter_map(|path| self.flat(path, matches)).flatten().collect()
    }

    #[expect(deprecated, reason = "the field cannot be left out")]
    fn nested(&self, path: &Path) -> Option<Vec<DocumentSymbol>> {
        let (lines, syntax, mut top) =
            (self.workspace.lines(path)?, self.workspace.project.syntax(path)?, Vec::<DocumentSymbol>::new());
        for heading in outline(syntax) {
            let mut siblings = &mut top;
            for _ in 0..heading.depth.min(MOST_LEVELS) {
                siblings = siblings.last_mut()?.children.get_or_insert_default();
            }
            siblings.push(DocumentSymbol {
                kind: kind(&heading),
                detail: Some(syntax.slice(&heading.code).into()),
                range: lines.range(&heading.range),
                selection_range: lines.range(&heading.name_range),
                name: heading.name,
                tags: None,
                deprecated: None,
                children: None,
            });
        }
        Some(top)
    }

    #[expect(deprecated, reason = "the field cannot be left out")]
    fn flat(&self, path: &Path, is_wanted: impl Fn(&str) -> bool) -> Option<Vec<SymbolInformation>> {
        let (lines, uri) = (self.workspace.lines(path)?, self.workspace.uri(path));
        let (mut symbols, mut above) = (Vec::new(), Vec::new());
        for heading in outline(self.workspace.project.syntax(path)?) {
            above.truncate(heading.depth);
            if is_wanted(&heading.name) {
                let base_symbol_information =
                    BaseSymbolInformation::new(heading.name.clone(), kind(&heading), None, above.last().cloned());
                let location = Location::new(uri.clone(), lines.range(&heading.range));
                symbols.push(SymbolInformation { deprecated: None, location, base_symbol_information });
            }
            above.push(heading.name);
        }
        Some(symbols)
    }
}

fn kind(heading: &Heading) -> SymbolKind {
    match heading.style {
        Style::Tree => SymbolKind::Function,
        Style::Key => SymbolKind::Variable,
        Style::State | Style::Word => SymbolKind::EnumMember,
        Style::Label => SymbolKind::Key,
        _ => SymbolKind::String,
    }
}
