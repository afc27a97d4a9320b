//! Writes a `.bt` file again in the standard layout. It works line by line, since a tree has no comments.

use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};

use gumption_nodes::api::Head;
use gumption_script::{
    diagnostic::{Diagnostic, Error, Source},
    value::Value,
};

use super::words::{Word, Words};
use crate::{
    catalog,
    format::{encoding, postfix, syntax::Syntax},
    limits,
    tree::{NodeData, Tree, TreeData},
};

impl Tree {
    /// The text of a `.bt` file in the standard layout. `name` is what errors call the file.
    ///
    /// Comments, the order of settings, the spelling of values and CRLF line ends are kept, and the
    /// result reads as the same tree. Only a file with syntax errors is refused.
    ///
    /// ```
    /// let text = gumption::Tree::reformat("nap.bt", b"TREE nap\n\tWait  duration = 2s # zzz")?;
    /// assert_eq!(text, "tree nap\n  wait duration=2s # zzz\n");
    /// # Ok::<(), gumption::Error>(())
    /// ```
    pub fn reformat(name: &str, bytes: &[u8]) -> Result<String, Error> {
        let other_format = || Err(Diagnostic::error(format!("{name} is not `.bt` text")).into());
        if postfix::bytecode::is_bytecode(name, bytes) {
            return other_format();
        }
        let source = encoding::decode(name, bytes)?;
        if !matches!(Syntax::of(&source.text), Syntax::Bt | Syntax::Mistaken(_)) {
            return other_format();
        }
        let tree = read(&source)?;
        // In UTF-16 a zero byte stands between the two.
        let has_crlf = bytes.windows(2).any(|at| at == b"\r\n") || bytes.windows(3).any(|at| at == b"\r\0\n");
        let text = write(&lines(&source, &tree.data().nodes), if has_crlf { "\r\n" } else { "\n" });

        let again = encoding::decode(&format!("{name}, once formatted,"), text.as_bytes())?;
        if !read(&again).is_ok_and(|again| again.to_string() == tree.to_string()) {
            return Err(Diagnostic::error(format!("formatting {name} would change its meaning")).into());
        }
        Ok(text)
    }
}

fn read(source: &Arc<Source>) -> Result<Tree, Error> {
    let mut data = TreeData { sources: alloc::vec![(0, Arc::clone(source))], ..TreeData::default() };
    super::read(source, &mut data)?;
    core::mem::take(&mut data.report).into_result()?;
    Ok(Tree::from_data(data))
}

enum Line<'a> {
    Blank,
    Comment(&'a str),
    Code { depth: usize, text: String },
}

/// The reader made `nodes` in the order of their lines, so its outline gives each line's depth.
fn lines<'a>(source: &'a Source, nodes: &[NodeData]) -> Vec<Line<'a>> {
    let mut depths = Vec::new();
    let classify = |line: &'a str| match line.trim() {
        "" => Line::Blank,
        comment if comment.starts_with('#') => Line::Comment(comment),
        code => {
            let end = source.span_of(code).end;
            let node = nodes.get(depths.len()).filter(|node| node.span.is_some_and(|span| span.start < end));
            let depth = node.map(|node| node.parent.map_or(1, |parent| depths[parent.index()] + 1));
            depths.extend(depth);
            Line::Code { depth: depth.unwrap_or(0), text: respace(source, code, node) }
        }
    };
    source.text.lines().map(classify).collect()
}

/// A line that is known to read well. Without a node, it is a `tree`, `use` or version line.
fn respace(source: &Source, code: &str, node: Option<&NodeData>) -> String {
    let mut words = Words(code);
    let Ok(Some(head)) = words.next() else { return code.into() };
    let later = node.filter(|node| node.name.is_empty()).and_then(|node| catalog::by_kind(node.kind));
    let has_formula =
        |builtin: &&catalog::Builtin| builtin.spec.head == Head::Expression && Words(words.0).has_formula(builtin);
    let builtin = catalog::by_reserved_word(head.text).or(later.filter(has_formula));
    let mut text = if builtin.is_some() || node.is_none() { head.text.to_ascii_lowercase() } else { head.text.into() };
    if let Some(builtin) = builtin.filter(|builtin| builtin.spec.head == Head::Expression) {
        while let Some(flag) = words.flag_of(builtin) {
            text.extend([" ", &flag.text.to_ascii_lowercase()]);
            if words.equals() {
                text.extend(["=", words.next().ok().flatten().map_or("", |value| value.text)]);
            }
        }
        text.extend([" ", words.expression().unwrap_or_default()]);
    }
    loop {
        let gap = if words.equals() { "=" } else { " " };
        let rest = words.0.trim_start();
        match words.next() {
            Ok(Some(word)) => text.extend([gap, node.and_then(|node| key(source, node, &word)).unwrap_or(word.text)]),
            _ if rest.is_empty() => return text,
            _ => return text + " " + rest,
        }
    }
}

/// The reader's spelling of a word that names a setting or is a flag.
fn key<'a>(source: &Source, node: &'a NodeData, word: &Word<'_>) -> Option<&'a str> {
    let span = source.span_of(word.text);
    let index = node.settings.binary_search_by_key(&Some(span.start), |setting| setting.span.map(|span| span.start));
    let setting = &node.settings[index.ok()?];
    let is_bare_value = setting.span == Some(span) && setting.value != Value::Bool(true);
    setting.key.as_deref().filter(|key| !is_bare_value && word.is_keyword(key))
}

fn write(lines: &[Line<'_>], line_end: &str) -> String {
    let (mut output, mut in_tree, mut wants_blank) = (String::new(), false, false);
    // Each line of code, with the comments and blank lines above it.
    for group in lines.split_inclusive(|line| matches!(line, Line::Code { .. })) {
        let (depth, opens_tree) = match group.last() {
            Some(Line::Code { depth, text }) => (*depth, text.starts_with("tree ")),
            _ => (0, false),
        };
        wants_blank |= opens_tree && in_tree && !group.iter().any(|line| matches!(line, Line::Blank));
        in_tree |= opens_tree;
        let indent = "  ".repeat(depth);
        for line in group {
            let text = match line {
                Line::Blank => {
                    wants_blank = !output.is_empty();
                    continue;
                }
                Line::Comment(text) => *text,
                Line::Code { text, .. } => text,
            };
            output.extend([if core::mem::take(&mut wants_blank) { line_end } else { "" }, &indent, text, line_end]);
            // Indents can make a small file huge. The caller refuses one past the limit.
            if output.len() > limits::FILE_BYTES {
                return output;
            }
        }
    }
    output
}
