//! What the page can ask of the server. The wire format is private to this crate.

use std::path::{Path, PathBuf};

use gumption::{Format, Manifest, Tree};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    catalog,
    debug::{self, Debugger},
    document::{self, Draft},
    editing,
    encoding::Encoding,
    error::{Because, Error, Result, Status},
    folder::{self, Content, Folder},
    outline::Outline,
    refactor, relocate,
    survey::Survey,
    trial::Trials,
    wire::{parse, reply},
};

pub(crate) struct Api {
    folder: Folder,
    /// The file that the command line named.
    first_file: Option<String>,
    /// It is read anew for each request, as the game rewrites it. With none, a game that is being debugged gives one.
    manifest: Option<PathBuf>,
    survey: Survey,
    trials: Trials,
    pub debugger: Debugger,
    /// The process whose game the page is to open.
    pub first_game: Option<u32>,
    /// With which the page reads the next server's token.
    pub handover_key: Option<String>,
}

#[derive(Deserialize)]
struct Open {
    path: PathBuf,
}

#[derive(Deserialize)]
struct Poll {
    paths: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Write {
    path: PathBuf,
    /// The version to replace, or `None` for a new file.
    over: Option<String>,
    /// The user has agreed to replace whatever is there.
    #[serde(default)]
    replace: bool,
    #[serde(flatten)]
    contents: Contents,
}

#[derive(Deserialize)]
#[serde(tag = "format", rename_all = "lowercase")]
enum Contents {
    /// `from` is the file that the text's `use` lines start from, if that is another.
    Bt {
        text: String,
        encoding: Encoding,
        from: Option<PathBuf>,
    },
    Behavior3 {
        draft: Draft,
    },
    Postfix {
        draft: Draft,
    },
    Bytecode {
        draft: Draft,
    },
    Scenario {
        trial: u64,
        tree: PathBuf,
    },
    Recording(debug::RecordingChoice),
}

impl Api {
    pub(crate) fn new(path: &Path, manifest: Option<PathBuf>) -> Result<Self> {
        let (folder, first_file) = if path.is_dir() {
            (Folder::new(path)?, None)
        } else {
            let path = path.canonicalize().unwrap_or_else(|_| path.into());
            let folder = Folder::new(&Path::new(".").join(path.with_file_name("")))?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if folder::ending(&path) == "rec" {
                debug::read_recording(&folder, name.as_ref())?;
            } else {
                document::open(&folder, name.as_ref())?;
            }
            (folder, Some(name))
        };
        Ok(Self {
            folder,
            first_file,
            manifest,
            survey: Survey::default(),
            trials: Trials::default(),
            debugger: Debugger::default(),
            first_game: None,
            handover_key: None,
        })
    }

    /// What a later server must serve for this one's page to go on there. A game may have its file in a new folder each time.
    pub(crate) fn project(&self) -> String {
        let of_game = self.first_game.and(self.first_file.as_ref()).map(|file| format!("the game of {file}"));
        of_game.unwrap_or_else(|| self.folder.root().to_string_lossy().into())
    }

    pub(crate) fn answer(&self, name: &str, body: &[u8]) -> Result<Vec<u8>> {
        let Self { folder, debugger, .. } = self;
        match name {
            "folder" => reply(json!({
                "root": folder.root().to_string_lossy(),
                "files": folder.list(Content::Tree),
                "recordings": folder.list(Content::Recording),
                "firstFile": self.first_file,
                "firstGame": self.first_game,
                "handoverKey": self.handover_key,
            })),
            "survey" => reply(self.survey.list(&parse(body)?, folder, self.manifest().ok().flatten().as_ref())),
            // A broken manifest is reported here alone, and must not stop the work on a tree.
            "manifest" => reply(json!({ "trouble": self.manifest().err().map(|error| error.to_string()) })),
            "catalog" => reply(catalog::describe(self.manifest().ok().flatten().as_ref())),
            "formats" => reply(refusals(&parse::<Draft>(body)?.read(folder)?.tree)),
            "open" => reply(document::open(folder, &parse::<Open>(body)?.path)?),
            "outline" => reply(Outline::new(&parse(body)?, folder, self.manifest().ok().flatten().as_ref())?),
            "refactor" => reply(refactor::answer(&parse(body)?, folder, self.manifest().ok().flatten())?),
            "poll" => reply(self.poll(&parse(body)?)),
            "write" => reply(json!({ "version": self.write(parse(body)?)? })),
            "start" => reply(self.trials.start(parse(body)?, folder, self.manifest().ok().flatten().as_ref())?),
            "tick" => reply(self.trials.tick(parse(body)?)?),
            _ if editing::CALLS.contains(&name) => editing::answer(name, body, folder, self.manifest().ok().flatten()),
            _ => debugger.answer(name, body, folder),
        }
    }

    fn manifest(&self) -> Result<Option<Manifest>> {
        let of_game = || self.debugger.tasks.get().map(|json| Manifest::from_json(&json));
        self.manifest.as_ref().map(Manifest::load).or_else(of_game).transpose().map_err(|error| {
            let source = self.manifest.as_ref().map_or("that the game sent".into(), |path| path.display().to_string());
            Error::new(format!("The manifest {source} cannot be read: {}", Error::from(error)))
        })
    }

    fn poll(&self, Poll { paths }: &Poll) -> impl Serialize {
        let version = |path: &PathBuf| Some(folder::version(&self.folder.read(path, Content::Tree).ok()??));
        let file = self.manifest.as_ref().and_then(|path| path.metadata().ok());
        let of_game = || self.debugger.tasks.get().map(|json| folder::version(json.as_bytes()));
        json!({
            "versions": paths.iter().map(version).collect::<Vec<_>>(),
            "manifest": file.map(|file| format!("{:?} {}", file.modified().ok(), file.len())).or_else(of_game),
        })
    }

    fn write(&self, Write { path, mut over, replace, contents }: Write) -> Result<String> {
        let export = |draft: Draft, format| Ok::<_, Error>(draft.read(&self.folder)?.tree.to_bytes(format)?);
        let (endings, kind, bytes): (&[&str], _, _) = match contents {
            Contents::Bt { mut text, encoding, from } => {
                if let Some(from) = from {
                    text = relocate::moved(&text, &self.folder.resolve(&from)?, &self.folder.resolve(&path)?)?;
                }
                (&["bt"], Content::Tree, encoding.encode(&text))
            }
            Contents::Behavior3 { draft } => (&["json", "b3"], Content::Tree, export(draft, Format::Behavior3)?),
            Contents::Postfix { draft } => (&["btp"], Content::Tree, export(draft, Format::Postfix)?),
            Contents::Bytecode { draft } => (&["btb"], Content::Tree, export(draft, Format::Bytecode)?),
            Contents::Scenario { trial, tree } => {
                let tree = relocate::path_between(&self.folder.resolve(&path)?, &self.folder.resolve(&tree)?)?;
                (&["json"], Content::Scenario, self.trials.scenario(trial, &tree)?.into())
            }
            Contents::Recording(choice) => (&["rec"], Content::Recording, self.debugger.recording(&choice)?),
        };
        if !endings.contains(&&*folder::ending(&path)) {
            return Err(Status::Forbidden.because(format!("{} must end in `.{}`", path.display(), endings[0])));
        }
        if replace {
            over = self.folder.read(&path, kind)?.as_deref().map(folder::version);
        }
        self.folder.write(&path, kind, &bytes, over.as_deref())
    }
}

/// For each format but `.bt`, why it cannot hold the tree, if it cannot.
fn refusals(tree: &Tree) -> impl Serialize + use<> {
    let refusal = |format| tree.to_bytes(format).err().map(|error| Error::from(error).to_string());
    json!({
        "behavior3": refusal(Format::Behavior3),
        "postfix": refusal(Format::Postfix),
        "bytecode": refusal(Format::Bytecode),
    })
}
