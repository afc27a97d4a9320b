//! Cuts one line of a `.bt` file into words.

use alloc::{format, string::String};

use gumption_script::{
    diagnostic::Excerpt,
    value::{
        SettingSpec, Value,
        quoting::{Quoted, is_plain_name, unquote},
        tokens::{ODD_QUOTES, Token, Tokens, is_operator_word, keys},
    },
};

use crate::catalog::Builtin;

/// A mistake in a line, and the part of the line that it is in.
pub(super) struct Mistake<'a> {
    pub text: &'a str,
    pub message: String,
    pub help: Option<String>,
    /// What would mend it, in place of `text`.
    pub meant: Option<String>,
}

impl<'a> Mistake<'a> {
    pub(super) fn new(text: &'a str, message: impl Into<String>) -> Self {
        Self { text, message: message.into(), help: None, meant: None }
    }

    pub(super) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn meaning(self, meant: impl Into<Option<String>>) -> Self {
        Self { meant: meant.into(), ..self }
    }
}

/// A run of characters with at most one quoted part: `walk`, `"a title"`, ``@`a label` ``.
pub(super) struct Word<'a> {
    /// All of it, as written.
    pub text: &'a str,
    /// What stands before any quoted part.
    pub bare: &'a str,
    pub quoted: Option<String>,
    /// What stands after the quoted part.
    pub suffix: &'a str,
}

impl<'a> Word<'a> {
    /// Takes `prefix` off the front, if it is there.
    pub(super) fn strip(&mut self, prefix: &str) -> bool {
        self.bare.strip_prefix(prefix).map(|rest| self.bare = rest).is_some()
    }

    /// Takes `mark` off the end, if it is there.
    pub(super) fn strip_mark(&mut self, mark: char) -> bool {
        let end = if self.quoted.is_some() { &mut self.suffix } else { &mut self.bare };
        end.strip_suffix(mark).map(|rest| *end = rest).is_some()
    }

    pub(super) fn is_keyword(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub(super) fn is_title(&self) -> bool {
        self.text.starts_with('"')
    }

    pub(super) fn name(self) -> Result<String, Mistake<'a>> {
        let text = self.text;
        if self.quoted.is_none() && is_plain_name(self.bare) {
            return Ok(self.bare.into());
        }
        if self.quoted.is_some() {
            let name = self.text_in_quotes()?;
            return if name.is_empty() { Err(Mistake::new(text, "a name cannot be empty")) } else { Ok(name) };
        }
        self.refuse_odd_quotes()?;
        Err(Mistake::new(text, format!("`{}` is not a name", Excerpt(text)))
            .with_help("a name has letters, digits and `_ . - /`; put any other in backticks"))
    }

    pub(super) fn value(mut self) -> Result<Value, Mistake<'a>> {
        if let Some(expression) = self.text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) {
            return Ok(Value::Expression(expression.trim().into()));
        }
        if self.quoted.is_some() {
            let is_key = self.strip("$");
            return self.text_in_quotes().map(|text| if is_key { Value::Key(text.into()) } else { text.into() });
        }
        self.refuse_odd_quotes()?;
        let refuse = |why: &str| Mistake::new(self.text, format!("cannot read `{}`: {why}", Excerpt(self.text)));
        match Value::from_word(self.text) {
            Ok(Value::Text(text)) if text.starts_with('<') => Err(refuse("a variable is written `<name>`")),
            Ok(Value::Text(text)) if text.starts_with('$') => {
                Err(refuse("a key is written `$name`, and an expression goes in brackets"))
            }
            Ok(Value::Text(text)) if matches!(&*text, "+" | "*" | "%" | ">") => {
                Err(refuse("an expression goes in brackets, as in `speed=($base * 2)`"))
            }
            Ok(Value::Text(text)) if !is_plain_name(&text) => {
                Err(refuse("put text with punctuation in quotes").meaning(format!("{}", Quoted('`', &text))))
            }
            read => read.map_err(|why| {
                let with_point = self.text.replace(',', ".");
                refuse(&why).meaning(Value::from_word(&with_point).is_ok().then_some(with_point))
            }),
        }
    }

    pub(super) fn text_in_quotes(self) -> Result<String, Mistake<'a>> {
        match self.quoted {
            Some(text) if self.bare.is_empty() && self.suffix.is_empty() => Ok(text),
            _ => Err(Mistake::new(self.text, "a quote needs a space between it and the next word")),
        }
    }

    fn refuse_odd_quotes(&self) -> Result<(), Mistake<'a>> {
        if self.text.contains('\'') || self.text.contains(ODD_QUOTES) {
            let is_quote = |c| c == '\'' || ODD_QUOTES.contains(&c);
            let inside = self.text.strip_prefix(is_quote).and_then(|text| text.strip_suffix(is_quote));
            let mistake =
                Mistake::new(self.text, "text goes in straight double quotes").with_help("write it as \"text\"");
            return Err(mistake.meaning(inside.map(|text| format!("{}", Quoted('"', text)))));
        }
        Ok(())
    }
}

/// The words of a line that are still to be read.
pub(super) struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    /// Takes the `=` of a setting, if that is next.
    pub(super) fn equals(&mut self) -> bool {
        self.0.trim_start().strip_prefix('=').map(|rest| self.0 = rest).is_some()
    }

    /// Takes the next word if it names one of the node's flags, as no expression's first word does.
    pub(super) fn flag_of(&mut self, builtin: &Builtin) -> Option<Word<'a>> {
        let (word, _) = split_bare(self.0.trim_start());
        let is_flag =
            |spec: &SettingSpec| spec.name.eq_ignore_ascii_case(word) && builtin.positional() != Some(&spec.name);
        if builtin.settings().iter().any(is_flag) { self.next().ok()? } else { None }
    }

    /// Whether, after any of the node's own settings, an expression follows that names a key.
    pub(super) fn has_formula(mut self, builtin: &Builtin) -> bool {
        while self.flag_of(builtin).is_some() {
            if self.equals() {
                _ = self.next();
            }
        }
        let (word, rest) = split_bare(self.0.trim_start());
        let is_setting =
            is_plain_name(word) && rest.trim_start().starts_with('=') && !rest.trim_start().starts_with("==");
        !is_setting && self.expression().map_or(true, |text| keys(text).next().is_some())
    }

    /// Takes an expression, which ends where what follows cannot be part of it.
    pub(super) fn expression(&mut self) -> Result<&'a str, Mistake<'a>> {
        let start = core::mem::take(&mut self.0).trim_start();
        let expression;
        (expression, self.0) = start.split_at(expression_length(start, false)?);
        Ok(expression)
    }

    /// The next word, or none at a comment or the end. After a mistake there are no more.
    pub(super) fn next(&mut self) -> Result<Option<Word<'a>>, Mistake<'a>> {
        let start = core::mem::take(&mut self.0).trim_start();
        if start.is_empty() || start.starts_with('#') {
            return Ok(None);
        }
        if start.starts_with("//") {
            return Err(Mistake::new(&start[..2], "a comment starts with `#`").meaning(String::from("#")));
        }
        if start.starts_with('=') {
            return Err(Mistake::new(&start[..1], "a setting needs a name before its `=`"));
        }
        if start.starts_with('(') {
            let (text, rest) = start.split_at(expression_length(start, true)?);
            self.0 = rest;
            return Ok(Some(Word { text, bare: text, quoted: None, suffix: "" }));
        }
        let (bare, mut rest) = split_bare(start);
        let (mut quoted, mut suffix) = (None, "");
        if rest.starts_with(['"', '`']) {
            let (text, after) = unquote(rest).map_err(|(at, why)| {
                let mistake = Mistake::new(at, why);
                if at.starts_with('\\') {
                    mistake.with_help(r#"the escapes are \\ \" \` \n \r \t and \u{e9}"#)
                } else {
                    mistake
                }
            })?;
            (suffix, rest) = split_bare(after);
            quoted = Some(text);
        }
        self.0 = rest;
        Ok(Some(Word { text: &start[..start.len() - rest.len()], bare, quoted, suffix }))
    }
}

/// The text of a `##` line.
pub(super) fn description(content: &str) -> Option<&str> {
    let text = content.strip_prefix("##")?.trim_end();
    text.strip_prefix(char::is_whitespace).or(text.is_empty().then_some(text))
}

fn split_bare(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| c.is_whitespace() || matches!(c, '=' | '#' | '"' | '`')).unwrap_or(text.len()))
}

/// The length of the expression that `text` starts with; if `bracketed`, up to the bracket that closes its first.
fn expression_length(text: &str, bracketed: bool) -> Result<usize, Mistake<'_>> {
    let mut tokens = Tokens::new(text);
    let (mut length, mut depth) = (0, 0_usize);
    loop {
        let follows_value = tokens.after_value;
        let (spelling, token) = tokens.next_token();
        let is_operator = token == Token::Symbol || is_operator_word(spelling);
        let is_over = token == Token::End || spelling.starts_with(['#', '@']);
        match token {
            _ if is_over && bracketed => return Err(Mistake::new(&text[..1], "this bracket is not closed")),
            _ if is_over => return Ok(length),
            Token::Mistake(why) => return Err(Mistake::new(spelling, why)),
            // No setting starts with a key, so one here lacks the operator before it.
            _ if follows_value && !is_operator && depth == 0 && !matches!(token, Token::Key(_)) => return Ok(length),
            _ => length = spelling.as_ptr().addr() + spelling.len() - text.as_ptr().addr(),
        }
        depth = (depth + usize::from(spelling == "(")).saturating_sub(usize::from(spelling == ")"));
        if bracketed && depth == 0 {
            return Ok(length);
        }
    }
}
