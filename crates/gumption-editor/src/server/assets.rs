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
    "model/catalog.js",
    "model/document.js",
    "model/editing.js",
    "model/files.js",
    "model/outline.js",
    "model/playback.js",
    "model/server.js",
    "model/signal.js",
    "model/storage.js",
    "model/trial.js",
    "model/turns.js",
    "style/canvas.css",
    "style/panels.css",
    "style/shell.css",
    "style/theme.css",
    "text/edits.js",
    "text/lines.js",
    "text/words.js",
    "toolbars.js",
    "view/camera.js",
    "view/canvas.js",
    "view/cards.js",
    "view/curve.js",
    "view/dialogs.js",
    "view/dom.js",
    "view/fields.js",
    "view/file-dialogs.js",
    "view/icons.js",
    "view/inspector.js",
    "view/palette.js",
    "view/pointer.js",
    "view/preferences.js",
    "view/problems.js",
    "view/search.js",
    "view/source.js",
    "view/timeline.js",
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
