//! What the editor says of itself when it starts the server.

use std::path::PathBuf;

use serde_json::Value;

use crate::uri;

/// It is read field by field, so that nothing that the server has no use for can stop it.
pub(crate) struct Client {
    pub roots: Vec<PathBuf>,
    /// The initialization option `tasks`.
    pub tasks: Option<PathBuf>,
    pub nests_symbols: bool,
    pub versions_edits: bool,
    /// It asks for a code action's edit only once the action is chosen.
    pub resolves_actions: bool,
    pub refreshes_tokens: bool,
}

impl Client {
    pub(crate) fn new(params: &Value) -> Self {
        let path = |uri: &Value| uri::to_path(&uri.as_str()?.into());
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let mut roots: Vec<_> = folders.filter_map(|folder| path(&folder["uri"])).collect();
        if roots.is_empty() {
            roots.extend(path(&params["rootUri"]).or_else(|| params["rootPath"].as_str().map(PathBuf::from)));
        }
        let (document, workspace) = (&params["capabilities"]["textDocument"], &params["capabilities"]["workspace"]);
        let resolved = document["codeAction"]["resolveSupport"]["properties"].as_array();
        Self {
            roots,
            tasks: params["initializationOptions"]["tasks"].as_str().filter(|path| !path.is_empty()).map(PathBuf::from),
            nests_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            versions_edits: workspace["workspaceEdit"]["documentChanges"] == true,
            resolves_actions: resolved.is_some_and(|properties| properties.contains(&"edit".into())),
            refreshes_tokens: workspace["semanticTokens"]["refreshSupport"] == true,
        }
    }
}
