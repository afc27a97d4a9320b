//! Answers requests, none of which changes anything.

mod changes;
mod navigation;
mod symbols;
mod typing;

use std::path::PathBuf;

use gumption_language::Refusal;
use lsp_server::{ErrorCode, RequestId, Response};
use lsp_types::TextDocumentPositionParams;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{client::Client, diagnostics::Diagnostics, lines::Lines, workspace::Workspace};

pub(crate) fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["$", "@", "=", "\"", "/"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor.extract", "refactor.inline"], "resolveProvider": true },
        "semanticTokensProvider": {
            "legend": { "tokenTypes": typing::TOKEN_TYPES.map(|(name, _)| name), "tokenModifiers": ["documentation"] },
            "full": true,
        },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

/// Why a request has no result.
pub(crate) struct Failure(pub ErrorCode, pub String);

impl Failure {
    pub(crate) fn to(self, request: RequestId) -> Response {
        Response::new_err(request, self.0 as i32, self.1)
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal(reason): Refusal) -> Self {
        Self(ErrorCode::RequestFailed, reason)
    }
}

pub(crate) struct Context<'a> {
    pub client: &'a Client,
    pub workspace: &'a Workspace,
    pub diagnostics: &'a Diagnostics,
}

impl Context<'_> {
    pub(crate) fn answer(&self, method: &str, params: Value) -> Result<Value, Failure> {
        match method {
            "textDocument/completion" => reply(self.completion(&read(params)?)),
            "textDocument/hover" => reply(self.hover(&read(params)?)),
            "textDocument/semanticTokens/full" => reply(self.semantic_tokens(&read(params)?)),
            "textDocument/definition" => reply(self.definition(&read(params)?)),
            "textDocument/references" => reply(self.references(&read(params)?)),
            "textDocument/documentHighlight" => reply(self.highlights(&read(params)?)),
            "textDocument/documentSymbol" => reply(self.document_symbols(&read(params)?)),
            "workspace/symbol" => reply(self.workspace_symbols(&read(params)?)),
            "textDocument/prepareRename" => reply(self.prepare_rename(&read(params)?)?),
            "textDocument/rename" => reply(self.rename(&read(params)?)?),
            "textDocument/formatting" => reply(self.formatting(&read(params)?)),
            "textDocument/codeAction" => reply(self.code_actions(&read(params)?)),
            "codeAction/resolve" => reply(self.resolve(read(params)?)?),
            _ => Err(Failure(ErrorCode::MethodNotFound, format!("gumption does not answer `{method}`"))),
        }
    }

    /// The file, its lines, and the byte.
    fn place(&self, params: &TextDocumentPositionParams) -> Option<(PathBuf, Lines<'_>, usize)> {
        let path = self.workspace.path(&params.text_document.uri);
        let lines = self.workspace.lines(&path)?;
        let offset = lines.offset(params.position);
        Some((path, lines, offset))
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|cause| Failure(ErrorCode::InvalidParams, cause.to_string()))
}

fn reply(result: impl Serialize) -> Result<Value, Failure> {
    serde_json::to_value(result).map_err(|cause| Failure(ErrorCode::InternalError, cause.to_string()))
}
