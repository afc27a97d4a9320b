//! Projects in memory. A `|` in a text marks the caret.

use std::{collections::BTreeMap, path::PathBuf};

use gumption_language::{Change, Project, Refusal, TextEdit};

pub(crate) type Texts = BTreeMap<PathBuf, String>;

pub(crate) fn path(name: &str) -> PathBuf {
    PathBuf::from("/game").join(name)
}

pub(crate) struct Case {
    pub project: Project,
    pub texts: Texts,
    pub path: PathBuf,
    pub offset: usize,
}

pub(crate) fn case(files: &[(&str, &str)]) -> Case {
    let texts: Texts = files.iter().map(|(name, text)| (path(name), text.replacen('|', "", 1))).collect();
    let (path, offset) = files.iter().find_map(|(name, text)| Some((path(name), text.find('|')?))).unwrap();
    Case { project: Project::new(texts.clone()), texts, path, offset }
}

pub(crate) fn applied(texts: &Texts, change: &Change) -> Texts {
    let edited = |(path, text): (&PathBuf, &String)| {
        (path.clone(), TextEdit::apply(change.files.get(path).map_or(&[], Vec::as_slice), text))
    };
    texts.iter().map(edited).collect()
}

/// The texts that have changed, in the order of their files' names, or the reason for the refusal.
pub(crate) type Outcome = Result<Vec<String>, String>;

impl Case {
    fn line(&self) -> usize {
        self.project.syntax(&self.path).unwrap().line_at(self.offset)
    }

    fn outcome(&self, change: Result<Change, Refusal>) -> Outcome {
        let after = applied(&self.texts, &change.map_err(|refusal| refusal.0)?);
        Ok(after.into_iter().filter(|(path, text)| self.texts[path] != *text).map(|(_, text)| text).collect())
    }

    pub(crate) fn rename(&self, name: &str) -> Outcome {
        self.outcome(self.project.rename(&self.path, self.offset, name))
    }

    pub(crate) fn extract(&self, name: &str) -> Outcome {
        self.outcome(self.project.extract(&self.path, self.line(), name))
    }

    pub(crate) fn inline(&self) -> Outcome {
        self.outcome(self.project.inline(&self.path, self.line()))
    }
}

pub(crate) fn one(text: &str) -> Case {
    case(&[("main.bt", text)])
}

#[track_caller]
pub(crate) fn gives(outcome: Outcome, texts: &[&str]) {
    assert_eq!(outcome.unwrap(), texts);
}

#[track_caller]
pub(crate) fn refuses(outcome: Outcome, why: &str) {
    let reason = outcome.unwrap_err();
    assert!(reason.contains(why), "{reason}");
}
