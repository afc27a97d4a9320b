//! Measures how soon diagnostics follow a keystroke, in projects of 100 files and 20,000 nodes.
//!
//! `cargo run --release -p gumption-lsp --example keystroke`

use std::{
    fs,
    io::{self, BufReader, PipeReader, PipeWriter},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const FILES: usize = 100;

/// Each has ten nodes.
const BRANCHES: usize = 20;

/// It is typed into the last line, and taken out again. Some of its prefixes are errors, and some are whole.
const TYPED: &str = " speed=12 @last";

const MANIFEST: &str = r#"{ "gumption_tasks": 1, "tasks": [
    { "name": "can_see", "kind": "condition", "settings": [{ "name": "range", "type": "float" }] },
    { "name": "shout", "kind": "instant", "settings": [{ "name": "words", "type": "text" }] },
    { "name": "chase", "kind": "action", "settings": [{ "name": "speed", "type": "float" }] }] }"#;

/// A project's name, the files that each file uses, and the file that is typed in.
type Shape = (&'static str, fn(usize) -> Vec<usize>, usize);

const SHAPES: [Shape; 5] = [
    ("no file uses another", |_| Vec::new(), 0),
    ("in a file that uses all", |file| (1..FILES).filter(|_| file == 0).collect(), 0),
    ("in a file that it uses", |file| (1..FILES).filter(|_| file == 0).collect(), 50),
    ("in a file that all use", |file| Vec::from_iter((file > 0).then_some(0)), 0),
    ("at the end of a chain", |file| (file + 1..FILES).take(1).collect(), FILES - 1),
];

fn main() -> io::Result<()> {
    println!("{:28}{:>24}{:>24}{:>24}", "ms: median, worst", "diagnostics", "of an open user too", "completion");
    let wanted = std::env::args().nth(1).unwrap_or_default();
    for (name, uses, typed_in) in SHAPES.into_iter().filter(|(name, ..)| name.contains(&wanted)) {
        let folder = tempfile::TempDir::with_prefix("game")?;
        fs::write(folder.path().join("tasks.json"), MANIFEST)?;
        (0..FILES).try_for_each(|file| fs::write(folder.path().join(format!("{file}.bt")), tree(file, &uses(file))))?;
        let is_user = |&file: &usize| file != typed_in && !uses(file).is_empty();
        let columns =
            measure(folder.path(), typed_in, (0..FILES).find(is_user).unwrap_or(typed_in))?.map(|mut times| {
                times.sort();
                format!(
                    "{:16.1}{:8.1}",
                    times[times.len() / 2].as_secs_f64() * 1e3,
                    times[times.len() - 1].as_secs_f64() * 1e3
                )
            });
        println!("{name:28}{}", columns.concat());
    }
    Ok(())
}

fn tree(file: usize, uses: &[usize]) -> String {
    let lines: String = uses.iter().map(|used| format!("use \"{used}.bt\"\n")).collect();
    let calls: String = uses.iter().map(|used| format!("    run tree_{used} pace=2\n")).collect();
    let branch = |number| {
        format!(
            "    sequence reactive @branch_{number} \"Branch {number}\"\n      can_see? range={number}\n      \
             check $alarm > {number} and $alarm < 100\n      sequence\n        shout! words=\"Halt {number}\"\n        \
             set $alarm += 1\n        timeout 5s\n          chase speed=($pace * 2)\n        cooldown 2s\n          wait 1s..3s\n"
        )
    };
    let branches: String = (0..BRANCHES).map(branch).collect();
    format!("{lines}tree tree_{file} pace=1\n  key $alarm int initial=0\n  selector memory\n{branches}{calls}    chase")
}

/// For each keystroke, the time until its file's diagnostics and until its user's, and that of a completion after those.
fn measure(folder: &Path, typed_in: usize, user: usize) -> io::Result<[Vec<Duration>; 3]> {
    let ((input, to_server), (answers, output)) = (io::pipe()?, io::pipe()?);
    let server = thread::spawn(move || gumption_lsp::serve(BufReader::new(input), output, None));
    let mut editor = Editor { to_server, answers: BufReader::new(answers) };
    let root = format!("file:///{}", folder.display().to_string().trim_start_matches('/'));
    let (uri, text) =
        (|file| format!("{root}/{file}.bt"), |file| fs::read_to_string(folder.join(format!("{file}.bt"))));
    editor.ask("initialize", json!({ "rootUri": root }))?;
    for file in [user, typed_in] {
        let document = json!({ "uri": uri(file), "languageId": "gumption", "version": 0, "text": text(file)? });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
        assert_eq!(editor.diagnostics(&uri(file), 0)?, json!([]));
    }

    let (text, mut times) = (text(typed_in)?, [const { Vec::new() }; 3]);
    for (length, version) in (1..=TYPED.len()).chain((0..TYPED.len()).rev()).zip(1..) {
        // A quick typist's pause, in which the server goes on to the other files.
        thread::sleep(Duration::from_millis(100));
        let (start, document) = (Instant::now(), json!({ "uri": uri(typed_in), "version": version }));
        let changes = json!([{ "text": format!("{text}{}", &TYPED[..length]) }]);
        editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }))?;
        editor.diagnostics(&uri(typed_in), version)?;
        times[0].push(start.elapsed());
        if user != typed_in {
            editor.diagnostics(&uri(user), 0)?;
        }
        times[1].push(start.elapsed());

        let (start, end) = (Instant::now(), json!({ "line": text.lines().count() - 1, "character": 99 }));
        editor.ask("textDocument/completion", json!({ "textDocument": document, "position": end }))?;
        times[2].push(start.elapsed());
    }
    editor.notify("exit", Value::Null)?;
    server.join().expect("the server does not panic")?;
    Ok(times)
}

struct Editor {
    to_server: PipeWriter,
    answers: BufReader<PipeReader>,
}

impl Editor {
    fn notify(&mut self, method: &str, params: Value) -> io::Result<()> {
        Message::from(Notification::new(method.into(), params)).write(&mut self.to_server)
    }

    fn ask(&mut self, method: &str, params: Value) -> io::Result<()> {
        Message::from(Request::new(0.into(), method.into(), params)).write(&mut self.to_server)?;
        while !matches!(self.next()?, Message::Response(_)) {}
        Ok(())
    }

    fn diagnostics(&mut self, uri: &str, version: i32) -> io::Result<Value> {
        loop {
            if let Message::Notification(Notification { mut params, .. }) = self.next()?
                && (&params["uri"], &params["version"]) == (&uri.into(), &version.into())
            {
                return Ok(params["diagnostics"].take());
            }
        }
    }

    fn next(&mut self) -> io::Result<Message> {
        Message::read(&mut self.answers)?.ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}
