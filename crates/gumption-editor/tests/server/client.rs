//! A server on a folder of its own, and just enough HTTP to talk to it.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::PathBuf,
    thread,
};

use gumption_editor::Editor;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const NAP: &str = "tree nap\n  wait 2s\n";

pub(crate) struct Client {
    /// The editor is given its folder `trees`, so that there is an outside.
    outer: TempDir,
    pub host: String,
    pub token: String,
}

impl Client {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        Self::of(files, |editor| editor)
    }

    pub(crate) fn of(files: &[(&str, &str)], prepare: impl FnOnce(Editor) -> Editor) -> Self {
        let outer = TempDir::new().unwrap();
        let folder = outer.path().join("trees");
        fs::create_dir(&folder).unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), text).unwrap();
        }
        let manifest = Some(folder.join("tasks.json")).filter(|path| path.exists());
        let editor =
            prepare(Editor::bind(&folder, manifest, Some(0)).unwrap().find_games_in(&outer.path().join("links")));
        let address = editor.address();
        let parts: Vec<_> = address.split('/').collect();
        thread::spawn(move || editor.serve());
        Self { outer, host: parts[2].into(), token: parts[3].into() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.outer.path().join("trees").join(name)
    }

    /// Where its games list themselves.
    pub(crate) fn links(&self) -> PathBuf {
        self.outer.path().join("links")
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The status, the headers and the body.
    pub(crate) fn send(&self, request: &str) -> (u16, String, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.into(), body.into())
    }

    pub(crate) fn try_call(&self, name: &str, body: Value) -> Result<Value, (u16, String)> {
        let (Self { host, token, .. }, body) = (self, body.to_string());
        let head = format!("POST /{token}/api/{name} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}", body.len());
        match self.send(&format!("{head}\r\n\r\n{body}")) {
            (200, _, body) => Ok(serde_json::from_str(&body).unwrap()),
            (status, _, message) => Err((status, message)),
        }
    }

    #[track_caller]
    pub(crate) fn call(&self, name: &str, body: Value) -> Value {
        self.try_call(name, body).unwrap()
    }

    pub(crate) fn open(&self, path: &str) -> Result<Value, (u16, String)> {
        self.try_call("open", json!({ "path": path }))
    }

    /// Saves as the page does what it has `opened`.
    pub(crate) fn save(&self, path: &str, opened: &Value, text: &str) -> Result<Value, (u16, String)> {
        let (over, encoding) = (&opened["version"], &opened["encoding"]);
        self.try_call(
            "write",
            json!({ "format": "bt", "path": path, "text": text, "over": over, "encoding": encoding }),
        )
    }

    pub(crate) fn export(&self, path: &str, format: &str, text: &str, replace: bool) -> Result<Value, (u16, String)> {
        let (draft, encoding) =
            (json!({ "path": "draft.bt", "text": text }), &self.open("new.bt").unwrap()["encoding"]);
        let body = json!({ "format": format, "path": path, "draft": draft, "text": text, "encoding": encoding, "replace": replace });
        self.try_call("write", body)
    }

    pub(crate) fn outline(&self, text: &str, folded: &[&str], opened: &[&str]) -> Value {
        self.call("outline", json!({ "path": "draft.bt", "text": text, "folded": folded, "opened": opened }))
    }
}

/// One field of each item of a list.
pub(crate) fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
