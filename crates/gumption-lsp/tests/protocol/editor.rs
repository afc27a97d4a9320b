//! An editor's end of a connection to the server, on a folder of its own.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, BufReader, PipeWriter, Write},
    path::PathBuf,
    sync::mpsc::{self, Receiver},
    thread::{self, JoinHandle},
    time::Duration,
};

use gumption_lsp::Exit;
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a test that fails waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Editor {
    folder: TempDir,
    to_server: PipeWriter,
    from_server: Receiver<Message>,
    server: JoinHandle<io::Result<Exit>>,
    /// The last request's id, and the last text's version.
    count: i32,
    /// The last that were published for each URI.
    published: BTreeMap<String, Value>,
    pub log: Vec<String>,
}

impl Editor {
    /// Starts a server whose root has these files.
    pub(crate) fn start(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::connect(files, None);
        editor.initialize(json!({ "rootUri": editor.uri("") }));
        editor
    }

    pub(crate) fn connect(files: &[(&str, &str)], tasks: Option<&str>) -> Self {
        let ((input, to_server), (answers, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        let (tasks, (sender, from_server)) = (tasks.map(PathBuf::from), mpsc::channel());
        let server = thread::spawn(move || gumption_lsp::serve(BufReader::new(input), output, tasks));
        thread::spawn(move || {
            let mut answers = BufReader::new(answers);
            std::iter::from_fn(|| Message::read(&mut answers).unwrap())
                .try_for_each(|message| sender.send(message).ok())
        });
        let folder = TempDir::with_prefix("game").unwrap();
        let editor =
            Self { folder, to_server, from_server, server, count: 0, published: BTreeMap::new(), log: Vec::new() };
        files.iter().for_each(|(name, text)| editor.save(name, text));
        editor
    }

    pub(crate) fn initialize(&mut self, params: Value) -> Value {
        let result = self.ask("initialize", params).unwrap();
        self.notify("initialized", json!({}));
        result
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A name with a scheme is a URI already.
    pub(crate) fn uri(&self, name: &str) -> String {
        let folder = self.folder.path().to_str().unwrap().replace('\\', "/");
        if name.contains(':') { name.into() } else { format!("file:///{}/{name}", folder.trim_start_matches('/')) }
    }

    /// Writes a file, and does not tell the server.
    pub(crate) fn save(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn open(&mut self, name: &str, text: &str) {
        self.count += 1;
        self.published.remove(&self.uri(name));
        let document = json!({ "uri": self.uri(name), "languageId": "gumption", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(crate) fn change(&mut self, name: &str, changes: Value) {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.to_server).unwrap();
    }

    pub(crate) fn send_raw(&mut self, body: &str) {
        write!(self.to_server, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.into(), params)).write(&mut self.to_server).unwrap();
        loop {
            if let Message::Response(response) = self.receive(method) {
                assert_eq!(response.id, self.count.into());
                return response.response_result;
            }
        }
    }

    /// A request about a text, with these further parameters.
    pub(crate) fn ask_about(&mut self, method: &str, name: &str, mut params: Value) -> Result<Value, ResponseError> {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.ask(&format!("textDocument/{method}"), params)
    }

    pub(crate) fn ask_at(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        self.ask_about(method, name, json!({ "position": position(line, character) })).unwrap()
    }

    /// Waits until a file has these diagnostics, each given as the start of `line:column-column message`.
    #[track_caller]
    pub(crate) fn expect(&mut self, name: &str, wanted: &[&str]) -> Value {
        loop {
            let published = self.published.get(&self.uri(name)).map(|params| params["diagnostics"].as_array().unwrap());
            let shown: Vec<_> = published
                .into_iter()
                .flatten()
                .map(|own| format!("{} {}", span(&own["range"]), own["message"].as_str().unwrap()))
                .collect();
            if published.is_some()
                && shown.len() == wanted.len()
                && shown.iter().zip(wanted).all(|(own, start)| own.starts_with(start))
            {
                return self.published[&self.uri(name)].clone();
            }
            self.receive(&format!("{wanted:?} in {name}, which has {shown:?}"));
        }
    }

    pub(crate) fn exit(mut self) -> Exit {
        self.notify("exit", Value::Null);
        self.server.join().unwrap().unwrap()
    }

    #[track_caller]
    fn receive(&mut self, awaited: &str) -> Message {
        let Ok(message) = self.from_server.recv_timeout(PATIENCE) else { panic!("waited in vain for {awaited}") };
        if let Message::Notification(Notification { method, params }) = &message {
            match &**method {
                "textDocument/publishDiagnostics" => {
                    _ = self.published.insert(params["uri"].as_str().unwrap().into(), params.clone())
                }
                _ => self.log.push(params["message"].to_string()),
            }
        }
        message
    }
}

pub(crate) fn position(line: u32, character: u32) -> Value {
    json!({ "line": line, "character": character })
}

pub(crate) fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": position(line, start), "end": position(line, end) })
}

/// `line:column-column`, from 0.
pub(crate) fn span(range: &Value) -> String {
    format!("{}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}

/// Applies edits as an editor that keeps UTF-16 does.
pub(crate) fn apply(text: &str, edits: &Value) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let ends_line = |&at: &usize| units[at] == 10 || (units[at] == 13 && units.get(at + 1) != Some(&10));
    let starts: Vec<_> = [0].into_iter().chain((0..units.len()).filter(ends_line).map(|at| at + 1)).collect();
    let offset =
        |at: &Value| starts[at["line"].as_u64().unwrap() as usize] + at["character"].as_u64().unwrap() as usize;
    let mut limit = units.len();
    for edit in edits.as_array().unwrap().iter().rev() {
        let (start, end) = (offset(&edit["range"]["start"]), offset(&edit["range"]["end"]));
        assert!(start <= end && end <= limit, "edits overlap: {edits}");
        units.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
        limit = start;
    }
    String::from_utf16(&units).unwrap()
}
