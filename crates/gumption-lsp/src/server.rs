//! The loop, from `initialize` to `exit`.

use std::{
    io::{self, BufRead, Write},
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::mpsc::RecvTimeoutError,
    time::{Duration, Instant},
};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{self as lsp, MessageType, ShowMessageParams};
use serde_json::{Value, from_value, json};

use crate::{
    client::Client,
    diagnostics::Diagnostics,
    requests::{self, Context, Failure},
    scan::{self, MOST_ENTRIES},
    transport, uri,
    workspace::Workspace,
};

/// How often the disk is looked at. Few editors tell of changes that they did not make.
const POLL: Duration = Duration::from_millis(500);

/// When a keystroke is likely, after the last. It would have to wait for a check, so none of a closed file starts then.
const NEXT_KEYSTROKE: Range<Duration> = Duration::from_millis(40)..Duration::from_millis(300);

const BUG: &str = "gumption has run into a bug of its own, which is in its log";

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The editor asked for it.
    AfterShutdown,
    /// The editor left without a `shutdown`.
    Abrupt,
}

/// Serves one editor until it leaves. `tasks` is the manifest, unless the editor names another.
pub fn serve(input: impl BufRead + Send + 'static, mut output: impl Write, tasks: Option<PathBuf>) -> io::Result<Exit> {
    let (messages, mut server, mut exit) = (transport::receive(input), None::<Server>, Exit::Abrupt);
    loop {
        let message = match messages.recv_timeout(server.as_ref().map_or(Duration::MAX, Server::idle_time)) {
            Ok(incoming) => Some(incoming?),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return Ok(exit),
        };
        match (message, &mut server) {
            (Some(Ok(Message::Notification(own))), _) if own.method == "exit" => return Ok(exit),
            (Some(Ok(Message::Request(request))), None) => {
                let response = if exit == Exit::AfterShutdown {
                    Failure(ErrorCode::InvalidRequest, "the server has been shut down".into()).to(request.id)
                } else if request.method == "initialize" {
                    server = Some(Server::new(Client::new(&request.params), tasks.clone()));
                    let info = json!({ "name": "gumption", "version": env!("CARGO_PKG_VERSION") });
                    Response::new_ok(
                        request.id,
                        json!({ "capabilities": requests::capabilities(), "serverInfo": info }),
                    )
                } else {
                    Failure(ErrorCode::ServerNotInitialized, "`initialize` comes first".into()).to(request.id)
                };
                Message::from(response).write(&mut output)?;
            }
            (Some(Ok(Message::Request(request))), Some(_)) if request.method == "shutdown" => {
                (server, exit) = (None, Exit::AfterShutdown);
                Message::from(Response::new_ok(request.id, ())).write(&mut output)?;
            }
            (message, Some(server)) => {
                server.handle(message);
                server.outbox.drain(..).try_for_each(|message| message.write(&mut output))?;
            }
            (_, None) => {}
        }
    }
}

struct Server {
    client: Client,
    workspace: Workspace,
    diagnostics: Diagnostics,
    next_poll: Instant,
    last_edit: Option<Instant>,
    /// The requests that it has sent.
    asked: i32,
    outbox: Vec<Message>,
}

impl Server {
    fn new(client: Client, tasks: Option<PathBuf>) -> Self {
        let workspace = Workspace::new(client.roots.clone(), client.tasks.clone().or(tasks));
        let mut server = Self {
            client,
            workspace,
            diagnostics: Diagnostics::default(),
            next_poll: Instant::now(),
            last_edit: None,
            asked: 0,
            outbox: Vec::new(),
        };
        server.look_at_disk(true);
        server
    }

    /// How long it can wait for a message before it has work of its own.
    fn idle_time(&self) -> Duration {
        let since_edit = self.last_edit.map_or(Duration::MAX, |at| at.elapsed());
        match self.diagnostics.next() {
            None => self.next_poll.saturating_duration_since(Instant::now()),
            Some(path) if !self.workspace.project.is_open(path) && NEXT_KEYSTROKE.contains(&since_edit) => {
                NEXT_KEYSTROKE.end - since_edit
            }
            Some(_) => Duration::ZERO,
        }
    }

    /// With no message, it does a piece of its own work. A bug costs one answer, and not the session.
    fn handle(&mut self, message: Option<transport::Incoming>) {
        let id = if let Some(Ok(Message::Request(request))) = &message { Some(request.id.clone()) } else { None };
        let handled = catch_unwind(AssertUnwindSafe(|| match message {
            Some(Ok(Message::Request(request))) => self.answer(request),
            Some(Ok(Message::Notification(Notification { method, params }))) => {
                if let Err(cause) = self.hear(&method, params) {
                    self.log(format!("cannot read `{method}`: {cause}"));
                }
            }
            Some(Ok(Message::Response(_))) => {}
            Some(Err(cause)) => self.log(format!("cannot read a message: {cause}")),
            None => match self.diagnostics.take_next() {
                Some(path) => self.check(&path),
                None => self.look_at_disk(false),
            },
        }));
        match (handled, id) {
            (Ok(()), _) => {}
            (Err(_), Some(id)) => self.outbox.push(Failure(ErrorCode::InternalError, BUG.into()).to(id).into()),
            (Err(_), None) => self.log(BUG.into()),
        }
    }

    fn answer(&mut self, request: Request) {
        match &*request.method {
            // Its edits are to files that may have changed since they were last looked at.
            "textDocument/rename" => self.look_at_disk(true),
            "textDocument/codeAction" => {
                let path = request.params["textDocument"]["uri"].as_str().map(|uri| self.workspace.path(&uri.into()));
                if let Some(path) = path.filter(|path| self.diagnostics.take(path)) {
                    self.check(&path);
                }
            }
            _ => {}
        }
        let context = Context { client: &self.client, workspace: &self.workspace, diagnostics: &self.diagnostics };
        self.outbox.push(Message::from(match context.answer(&request.method, request.params) {
            Ok(result) => Response { id: request.id, response_result: Ok(result) },
            Err(failure) => failure.to(request.id),
        }));
    }

    fn hear(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => {
                let lsp::DidOpenTextDocumentParams { text_document: own } = from_value(params)?;
                let path = self.workspace.path(&own.uri);
                // Some editors send whatever is open, a manifest too.
                if !scan::has_ending(&path, "json") && !scan::has_ending(&path, "xml") {
                    let is_new = self.workspace.project.text(&path).is_none();
                    self.update(|workspace| Some(workspace.open(own.uri, own.version, &own.text)));
                    if is_new {
                        self.look_at_disk(true);
                    }
                }
            }
            "textDocument/didChange" => {
                let lsp::DidChangeTextDocumentParams { text_document: own, content_changes } = from_value(params)?;
                self.last_edit = Some(Instant::now());
                self.update(|workspace| {
                    workspace.edit(&own.text_document_identifier.uri, own.version, content_changes)
                });
            }
            "textDocument/didClose" => {
                let lsp::DidCloseTextDocumentParams { text_document } = from_value(params)?;
                self.update(|workspace| workspace.close(&text_document.uri));
            }
            "workspace/didChangeWorkspaceFolders" => {
                let lsp::DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                let [added, removed] = [event.added, event.removed]
                    .map(|folders| folders.iter().filter_map(|own| uri::to_path(&own.uri)).collect::<Vec<_>>());
                self.workspace.roots.retain(|root| !removed.contains(root));
                self.workspace.roots.extend(added);
                self.look_at_disk(true);
            }
            "workspace/didChangeWatchedFiles" => self.look_at_disk(true),
            "textDocument/didSave" => self.look_at_disk(false),
            _ => {}
        }
        Ok(())
    }

    /// Makes a change to one text.
    fn update(&mut self, change: impl FnOnce(&mut Workspace) -> Option<PathBuf>) {
        if let Some(path) = change(&mut self.workspace) {
            self.diagnostics.invalidate(&self.workspace.project, &[path]);
        }
    }

    fn look_at_disk(&mut self, is_urgent: bool) {
        self.next_poll = Instant::now() + POLL;
        let changes = self.workspace.look_at_disk(is_urgent);
        if !changes.files.is_empty() {
            self.diagnostics.invalidate(&self.workspace.project, &changes.files);
        }
        if changes.has_new_tasks {
            self.diagnostics.invalidate_all(&self.workspace);
            // A word such as `plan` may have become the game's own.
            if self.client.refreshes_tokens
                && self.workspace.project.paths().any(|path| self.workspace.project.is_open(path))
            {
                self.asked += 1;
                self.outbox.push(Request::new(self.asked.into(), "workspace/semanticTokens/refresh".into(), ()).into());
            }
        }
        for root in changes.too_large {
            let message = format!(
                "{} has over {MOST_ENTRIES} files, so trees deep in it may be missed. Open the game's own folder.",
                root.display()
            );
            self.notify("window/showMessage", ShowMessageParams::new(MessageType::Warning, message));
        }
    }

    fn check(&mut self, path: &Path) {
        for params in self.diagnostics.check(&self.workspace, path) {
            self.notify("textDocument/publishDiagnostics", params);
        }
    }

    fn log(&mut self, message: String) {
        self.notify("window/logMessage", lsp::LogMessageParams::new(MessageType::Error, message));
    }

    fn notify(&mut self, method: &str, params: impl serde::Serialize) {
        self.outbox.push(Notification::new(method.into(), params).into());
    }
}
