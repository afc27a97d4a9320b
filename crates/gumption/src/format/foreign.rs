//! Tells the files of engines that are not read, so that the error can name them.

/// What to say of the text, if it starts as another engine's file does.
pub(super) fn refusal(text: &str) -> Option<&'static str> {
    let code = after_comments(text);
    let (word, rest) = code.split_at(word_length(code));
    let line = rest.split(['\n', '#']).next().unwrap_or_default().trim();
    let has_tree_line = || code.lines().any(|line| line.trim_start().starts_with("tree "));
    Some(match word {
        "[gd_resource" => "this is a Godot resource, which gumption does not read",
        "[gd_scene" => "this is a Godot scene, which gumption does not read",
        "import" | "subtree" if line.contains(':') => GDX_AI,
        _ if !word.eq_ignore_ascii_case("root") || has_tree_line() => return None,
        _ if rest.trim_start().starts_with('{') || (!line.is_empty() && rest.contains('{')) => MISTREEVOUS,
        _ if line.is_empty() => GDX_AI,
        _ => return None,
    })
}

pub(super) const MISTREEVOUS: &str = "this is a mistreevous tree, which gumption does not read";
const GDX_AI: &str = "this is a gdx-ai tree, which gumption does not read";

fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'/', b'*', ..] => "*/",
            [b'#' | b';', ..] | [b'/', b'/', ..] => "\n",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// A `[` belongs to a word only at its start.
fn word_length(code: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| c.is_whitespace() || c == '{' || (c == '[' && at > 0);
    code.char_indices().find(ends).map_or(code.len(), |(at, _)| at)
}
