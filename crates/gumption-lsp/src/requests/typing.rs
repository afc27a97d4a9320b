//! Completion, hover and colours.

use gumption_language::assist::{Completion, Highlight, Style, highlight};
use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, Hover, MarkupContent, MarkupKind, Position, SemanticToken,
    SemanticTokens, SemanticTokensParams, TextDocumentPositionParams, TextEdit,
};

use super::Context;

/// Only the protocol's own types, which every theme colours.
pub(super) const TOKEN_TYPES: [(&str, &[Style]); 14] = [
    ("keyword", &[Style::Keyword]),
    ("function", &[Style::Task]),
    ("type", &[Style::Tree]),
    ("enumMember", &[Style::State, Style::Word]),
    ("event", &[Style::Signal]),
    ("variable", &[Style::Key]),
    ("parameter", &[Style::Parameter]),
    ("property", &[Style::Setting]),
    ("decorator", &[Style::Label]),
    ("number", &[Style::Number]),
    ("string", &[Style::Text]),
    ("macro", &[Style::Variable, Style::Function]),
    ("operator", &[Style::Operator]),
    ("comment", &[Style::Comment, Style::Description]),
];

impl Context<'_> {
    pub(super) fn completion(&self, params: &TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
        let (path, lines, offset) = self.place(params)?;
        let found = self.workspace.project.completions(&path, offset);
        let range = lines.range(&found.range);
        let item = |(index, Completion { text, style, description, import })| CompletionItem {
            kind: Some(kind(style)),
            detail: Some(description.code).filter(|code| !code.is_empty()),
            documentation: Some(description.text).filter(|text| !text.is_empty()).map(|text| markdown(text).into()),
            sort_text: Some(format!("{index:05}")),
            text_edit: Some(TextEdit::new(range, text.clone()).into()),
            additional_text_edits: import.map(|edit| vec![lines.edit(&edit)]),
            label: text,
            ..CompletionItem::default()
        };
        Some(found.items.into_iter().enumerate().map(item).collect())
    }

    pub(super) fn hover(&self, params: &TextDocumentPositionParams) -> Option<Hover> {
        let (path, lines, offset) = self.place(params)?;
        let (range, help) = self.workspace.project.hover(&path, offset)?;
        // No run of backticks in the code is as long as its fence.
        let fence = "`".repeat(help.code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        let code = (!help.code.is_empty()).then(|| format!("{fence}gumption\n{}\n{fence}\n", help.code));
        Some(Hover::new(markdown(code.unwrap_or_default() + &help.text).into(), Some(lines.range(&range))))
    }

    pub(super) fn semantic_tokens(&self, params: &SemanticTokensParams) -> Option<SemanticTokens> {
        let path = self.workspace.path(&params.text_document.uri);
        let (lines, mut last) = (self.workspace.lines(&path)?, Position::default());
        let token = |Highlight { range, style }| {
            let token_type = TOKEN_TYPES.iter().position(|(_, styles)| styles.contains(&style))? as u32;
            let range = lines.range(&range);
            let before = std::mem::replace(&mut last, range.start);
            Some(SemanticToken {
                delta_line: last.line - before.line,
                delta_start: last.character - if last.line == before.line { before.character } else { 0 },
                length: range.end.character - last.character,
                token_type,
                token_modifiers_bitset: (style == Style::Description).into(),
            })
        };
        let data = highlight(self.workspace.project.syntax(&path)?).into_iter().filter_map(token).collect();
        Some(SemanticTokens { result_id: None, data })
    }
}

fn kind(style: Style) -> Kind {
    match style {
        Style::Keyword => Kind::Keyword,
        Style::Task | Style::Function => Kind::Function,
        Style::Tree => Kind::Class,
        Style::State => Kind::EnumMember,
        Style::Signal => Kind::Event,
        Style::Key => Kind::Variable,
        Style::Setting => Kind::Property,
        Style::Label => Kind::Reference,
        Style::Text => Kind::File,
        _ => Kind::Value,
    }
}

fn markdown(text: String) -> MarkupContent {
    MarkupContent::new(MarkupKind::Markdown, text)
}
