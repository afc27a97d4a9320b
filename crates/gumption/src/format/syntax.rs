use super::foreign;
#[cfg(feature = "text")]
use super::postfix;

/// What a text file is written in, by how it starts.
#[derive(PartialEq)]
pub(crate) enum Syntax {
    Xml,
    Json,
    #[cfg(feature = "text")]
    Postfix,
    Bt,
    Mistaken(&'static str),
}

impl Syntax {
    pub(crate) fn of(text: &str) -> Self {
        let content = text.trim_start();
        match content.chars().next() {
            _ if let Some(why) = foreign::refusal(content) => Self::Mistaken(why),
            Some('<') => Self::Xml,
            Some('{' | '[') => Self::Json,
            Some('/') => Self::Mistaken("JSON has no comments, and in `.bt` a comment starts with `#`"),
            _ if content.starts_with("```") => Self::Mistaken("this is Markdown: keep only what is between the fences"),
            #[cfg(feature = "text")]
            _ if postfix::text::is_postfix(content) => Self::Postfix,
            _ => Self::Bt,
        }
    }
}
