//! The page's files, which are part of the program.

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../page/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "app.js",
    "commands.js",
    "icon.svg",
    "index.html",
    "keyboard.js",
    "main.js",
    "model/agents.js",
    "model/catalog.js",
    "model/debugger.js",
    "model/document.js",
    "model/editing.js",
    "model/files.js",
    "model/heat.js",
    "model/history.js",
    "model/outline.js",
    "model/overlay.js",
    "model/marks.js",
    "model/playback.js",
    "model/server.js",
    "model/signal.js",
    "model/starters.js",
    "model/storage.js",
    "model/trial.js",
    "model/queue.js",
    "style/canvas.css",
    "style/debug.css",
    "style/panels.css",
    "style/shell.css",
    "style/theme.css",
    "text/edits.js",
    "text/labels.js",
    "text/lines.js",
    "text/words.js",
    "toolbars.js",
    "view/agent-list.js",
    "view/camera.js",
    "view/canvas.js",
    "view/cards.js",
    "view/chart.js",
    "view/curve.js",
    "view/debug-notes.js",
    "view/debug-panel.js",
    "view/dialogs.js",
    "view/dom.js",
    "view/fields.js",
    "view/file-dialogs.js",
    "view/history-panel.js",
    "view/icons.js",
    "view/inspector.js",
    "view/map.js",
    "view/palette.js",
    "view/pointer.js",
    "view/preferences.js",
    "view/node-debug.js",
    "view/problems.js",
    "view/search.js",
    "view/source.js",
    "view/timeline.js",
    "view/tints.js",
    "view/trial-panel.js",
];

/// A file's media type and contents.
pub(super) fn find(path: &str) -> Option<(&'static str, Vec<u8>)> {
    let path = if path.is_empty() { "index.html" } else { path };
    let (_, text) = FILES.iter().find(|(name, _)| *name == path)?;
    let media_type = match path.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text.as_bytes().into()))
}
