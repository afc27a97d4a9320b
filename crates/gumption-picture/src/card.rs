//! What a drawing says about each node. A card's text is free of control characters.

use std::iter::once;

use gumption::{Builtin, Kind, Node, Subtree, Value};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::look::{self, Look};

/// The columns after which a picture starts a new line.
pub(crate) const WRAP: usize = 40;

/// The settings of built-in nodes that are clear without their names.
const UNNAMED: [&str; 7] = ["duration", "count", "expression", "input", "key", "value", "type"];

/// Those that are clear without `=true`.
const FLAGS: [&str; 9] = ["shuffle", "commit", "shared", "global", "resume", "sealed", "urgent", "memory", "expected"];

/// The `compat.` settings without which unlike nodes would look the same.
const TELLING: [&str; 8] =
    ["skip", "on_success", "on_failure", "on_abort", "failures", "wait_all", "keep_place", "autoremap"];

/// A node, or the heading of a subtree, which is the parent of its root.
pub struct Card {
    /// An earlier card.
    pub parent: Option<usize>,
    /// Its family.
    pub look: &'static Look,
    /// Whether it starts from its first child on every tick.
    pub is_reactive: bool,
    /// The head comes first.
    pub parts: Vec<(Part, String)>,
}

/// What a piece of a card's text is.
#[derive(Clone, Copy)]
pub enum Part {
    /// The keyword or the task.
    Head,
    /// Its mode and its named settings.
    Settings,
    /// Its label and its title.
    Caption,
    /// A declaration under a subtree's heading.
    Key,
}

impl Part {
    /// The size of its letters, in pixels.
    pub fn font_size(self) -> usize {
        if matches!(self, Self::Head) { 13 } else { 11 }
    }

    /// The width of a line in pixels. A fixed-width letter is a little over 0.6 of its size wide.
    pub fn width_of(self, line: &str) -> usize {
        line.width() * self.font_size() * 61 / 100
    }
}

impl Card {
    /// The heading of a subtree, without its keys.
    pub fn heading(subtree: Subtree<'_>) -> Self {
        let parameters = subtree.parameters().map(|(name, default)| match default {
            Some(default) => format!("{name}={}", spelt(default)),
            None => name.into(),
        });
        let mut card = Self { parent: None, look: &look::TREE, is_reactive: false, parts: Vec::new() };
        card.add(Part::Head, [format!("tree {}", shortened(subtree.name()))]);
        card.add(Part::Settings, parameters);
        card.add(Part::Caption, subtree.title().map(|title| format!("\"{title}\"")));
        card
    }

    /// The same with its keys.
    pub(crate) fn heading_with_keys(subtree: Subtree<'_>) -> Self {
        let mut card = Self::heading(subtree);
        subtree.keys().for_each(|key| card.add(Part::Key, head(key).into_iter().chain(settings(key))));
        card
    }

    /// A node's card. `namesake` is the subtree that has the node's name, if any has.
    pub fn node(node: Node<'_>, parent: usize, namesake: Option<Subtree<'_>>) -> Self {
        Self::with_mode(node, parent, namesake, is_reactive(node).map(|is| if is { "reactive" } else { "memory" }))
    }

    pub(crate) fn with_mode(node: Node<'_>, parent: usize, namesake: Option<Subtree<'_>>, mode: Option<&str>) -> Self {
        // Imported trees are named by ids, which tell a reader nothing.
        let callee = namesake.and_then(Subtree::title).filter(|_| node.kind() == Kind::Run);
        let title = quoted_title(node).or_else(|| Some(format!("\"{}\"", callee?)));
        let (look, is_reactive) = (Look::of(node.kind()), mode == Some("reactive"));
        let mut card = Self { parent: Some(parent), look, is_reactive, parts: Vec::new() };
        card.add(Part::Head, head(node));
        card.add(Part::Settings, mode.map(Into::into).into_iter().chain(settings(node)));
        card.add(Part::Caption, node.label().map(|label| format!("@{label}")).into_iter().chain(title));
        card
    }

    fn add(&mut self, part: Part, words: impl IntoIterator<Item = String>) {
        let words: Vec<_> = words.into_iter().collect();
        if !words.is_empty() {
            self.parts.push((part, visible(&words.join(" "))));
        }
    }

    /// Its text on one line.
    pub fn text(&self) -> String {
        self.parts.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Its text, cut into lines that fit a box.
    pub fn lines(&self) -> impl Iterator<Item = (Part, &str)> {
        self.parts.iter().flat_map(|(part, text)| wrap(text, WRAP).map(|line| (*part, line)))
    }

    /// The width of its longest line in pixels.
    pub fn text_width(&self) -> usize {
        self.lines().map(|(part, line)| part.width_of(line)).max().unwrap_or(0)
    }

    /// Its fill and the colour of its text. A reactive node is solid.
    pub fn colours(&self) -> (&'static str, &'static str) {
        if self.is_reactive { (self.look.ink, "#ffffff") } else { (self.look.tint, self.look.ink) }
    }
}

fn is_built_in(node: Node<'_>) -> bool {
    !matches!(node.kind(), Kind::Condition | Kind::Instant | Kind::Action | Kind::Custom)
}

fn is_unnamed(node: Node<'_>, key: &str) -> bool {
    match Builtin::all().iter().find(|builtin| builtin.kind() == node.kind()) {
        Some(later) if !later.is_reserved() => later.positional() == Some(key),
        _ => is_built_in(node) && node.kind() != Kind::Run && node.task().is_none() && UNNAMED.contains(&key),
    }
}

fn head(node: Node<'_>) -> Vec<String> {
    let name = node.name();
    let start = match node.kind() {
        Kind::Condition => format!("{name}?"),
        Kind::Instant => format!("{name}!"),
        Kind::Run => format!("run {}", shortened(name)),
        Kind::Option => format!("option {name}"),
        Kind::On => format!("on {name}"),
        Kind::Refresh => format!("{name} @{}", node.written_label().unwrap_or_default()),
        Kind::Consider if node.task().is_some() => format!("consider {name}"),
        _ => name.into(),
    };
    let values = node.settings().filter_map(|(key, value)| match (key?, value) {
        ("expression", Value::Expression(text)) if is_unnamed(node, "expression") => Some(without_compat(text)),
        // Where an import has these, it has no other duration or count.
        ("compat.ms", value) => Some(format!("{value}ms")),
        ("compat.max_loop", value) if value.as_number().is_none_or(|count| count > 0.0) => Some(value.to_string()),
        (key, value) => is_unnamed(node, key).then(|| spelt(value)),
    });
    once(start).chain(values).collect()
}

fn settings(node: Node<'_>) -> impl Iterator<Item = String> {
    let has_mode = is_reactive(node).is_some();
    node.settings().filter_map(move |setting| match setting {
        (Some(key), value) if let Some(key) = key.strip_prefix("compat.") => {
            TELLING.contains(&key).then(|| if *value == true.into() { key.into() } else { format!("{key}={value}") })
        }
        (Some(key), _) if is_unnamed(node, key) => None,
        (Some("reactive" | "memory"), value) if has_mode && truth(value).is_some() => None,
        (Some(key), Value::Bool(true)) if is_built_in(node) && FLAGS.contains(&key) => Some(key.into()),
        (Some(key), value) => Some(format!("{key}={}", spelt(value))),
        (None, value) => Some(spelt(value)),
    })
}

/// An editor's UUID is told from the others by its start.
fn shortened(name: &str) -> String {
    let is_uuid =
        name.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && name.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    if is_uuid { format!("{}…", &name[..8]) } else { name.into() }
}

/// `compat(a)` as `(a)`, outside quotes.
fn without_compat(expression: &str) -> String {
    let (mut shown, mut quote, mut is_escaped) = (String::new(), None, false);
    for c in expression.chars() {
        match (quote, c) {
            (None, '"' | '`') => quote = Some(c),
            (None, '(') => shown.truncate(shown.strip_suffix("compat").unwrap_or(&shown).len()),
            (Some(open), _) if open == c && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        shown.push(c);
    }
    shown
}

/// A plain word needs no quotes.
pub(crate) fn spelt(value: &Value) -> String {
    let is_word =
        |text: &&str| text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    value.as_text().filter(is_word).map_or_else(|| value.to_string(), String::from)
}

/// Whether a setting is there, and true.
pub fn has_flag(node: Node<'_>, name: &str) -> bool {
    node.setting(name).and_then(truth) == Some(true)
}

fn truth(value: &Value) -> Option<bool> {
    spelt(value).to_lowercase().parse().ok()
}

/// `None` for a node that has no such choice.
pub(crate) fn is_reactive(node: Node<'_>) -> Option<bool> {
    let flag = |name| node.setting(name).and_then(truth);
    let default = match node.kind() {
        Kind::Selector => flag("shuffle") != Some(true),
        Kind::Switch | Kind::Utility => true,
        Kind::Sequence | Kind::If | Kind::Parallel | Kind::Race | Kind::Random | Kind::Custom => false,
        _ => return None,
    };
    Some(flag("reactive").or(flag("memory").map(|memory| !memory)).unwrap_or(default))
}

/// As a trace shows it, but a `<word>` that names no setting is kept as text.
fn quoted_title(node: Node<'_>) -> Option<String> {
    let written = node.title().filter(|title| !title.is_empty())?;
    let title = title(node).or_else(|| written.contains('<').then(|| written.into()))?;
    Some(format!("\"{}\"", title.replace('\t', "    ")))
}

/// The node's title with its settings filled in, unless that only spells out its name. It may hold control characters.
pub fn title(node: Node<'_>) -> Option<String> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    filled_title(node).filter(|title| letters(title) != letters(node.name()))
}

/// Behavior3 titles show a setting as `<key>`. A title that cannot be filled in is left out.
fn filled_title(node: Node<'_>) -> Option<String> {
    let (mut title, mut rest) = (String::new(), node.title()?);
    while let Some((before, (key, after))) =
        rest.split_once('<').and_then(|(before, inside)| Some((before, inside.split_once('>')?)))
    {
        title += before;
        match node.setting(key)? {
            Value::Text(text) => title += text,
            value => title += &value.to_string(),
        }
        rest = after;
    }
    Some(title + rest)
}

/// Spells out what steers a terminal, turns text around, or is not allowed in XML.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Breaks at a space where there is one, else after a setting's name, else between the parts of a name.
pub(crate) fn wrap(mut text: &str, most_columns: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut columns = 0;
        let overflow = text.find(|c: char| {
            columns += c.width().unwrap_or(0);
            columns > most_columns
        });
        let gap =
            |end: usize| [&[' '][..], &['='], &['_', '.', '/', ';']].iter().find_map(|&gaps| text[..end].rfind(gaps));
        let end = overflow.map_or(text.len(), |end| gap(end).map_or(end, |gap| gap + 1));
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then(|| line.trim_end())
    })
}
