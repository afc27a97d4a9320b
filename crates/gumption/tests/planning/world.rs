use std::{collections::BTreeMap, time::Duration};

use gumption::{Agent, Behavior, Explainer, Options, Status, Tick, Tree, Value};

pub(crate) const DT: Duration = Duration::from_millis(10);

/// `go NAME` takes the letters of its name's script in turn, and `is? NAME` likewise. With none they succeed.
#[derive(Default)]
pub(crate) struct World {
    scripts: BTreeMap<String, (Vec<char>, usize)>,
    log: Vec<String>,
}

#[gumption::tasks]
impl World {
    fn go(&mut self, tick: &mut Tick, name: Value) -> Status {
        let name = word(&name);
        let status = self.next(&name);
        self.log.extend(tick.is_first().then(|| name.clone()));
        self.log.extend((status == Status::Failure).then(|| format!("{name}!")));
        status
    }

    #[abort(go)]
    fn stop(&mut self, name: Value) {
        self.log.push(format!("-{}", word(&name)));
    }

    #[task(condition)]
    fn is(&mut self, name: Value) -> bool {
        self.log.push(format!("{}?", word(&name)));
        self.next(&word(&name)) == Status::Success
    }

    #[task(skip)]
    fn next(&mut self, name: &str) -> Status {
        let Some((letters, calls)) = self.scripts.get_mut(name) else { return Status::Success };
        *calls += 1;
        match letters[(*calls - 1) % letters.len()] {
            'S' => Status::Success,
            'F' => Status::Failure,
            _ => Status::Running,
        }
    }
}

fn word(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), String::from)
}

/// A file from lines that are parted by `|` and indented by `.`, which opens with `tree main`.
pub(crate) fn tree(lines: &str) -> Tree {
    let mut text = String::from("tree main\n");
    for line in lines.split('|').map(str::trim) {
        let bare = line.trim_start_matches('.');
        let depth = line.len() - bare.len() + usize::from(!line.starts_with("tree "));
        text += &format!("{}{bare}\n", "  ".repeat(depth));
    }
    Tree::parse(&text).unwrap()
}

pub(crate) struct Run {
    pub agent: Agent<World>,
    pub world: World,
    pub explainer: Explainer,
}

impl Run {
    /// `scripts` is like `a=RS b=F`.
    pub(crate) fn new(lines: &str, scripts: &str) -> Self {
        let scripts = scripts.split_whitespace().filter_map(|script| script.split_once('='));
        let scripts = scripts.map(|(name, letters)| (name.into(), (letters.chars().collect(), 0))).collect();
        let agent = Behavior::new(&tree(lines)).unwrap().spawn();
        Self { agent, world: World { scripts, log: Vec::new() }, explainer: Explainer::new() }
    }

    /// The starts, failures (`a!`), aborts (`-a`) and questions (`a?`) of a tick, and its result.
    pub(crate) fn tick(&mut self) -> String {
        let status = self.agent.tick_with(DT, &mut self.world, Options::new().trace(&mut self.explainer));
        assert!(!self.agent.is_suspended(), "the default budget allows for it");
        self.world.log.push(format!("{status:?}")[..1].into());
        std::mem::take(&mut self.world.log).join(" ")
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.agent.blackboard().set(key, value).unwrap();
        self
    }

    pub(crate) fn get(&mut self, key: &str) -> i64 {
        self.agent.blackboard().get(key).unwrap()
    }

    pub(crate) fn plan(&self) -> String {
        let names = self.agent.activity().plan().map(|step| step.node().to_string().replace("go ", ""));
        names.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn reload(&mut self, lines: &str) -> &mut Self {
        self.agent.behavior().clone().reload(&tree(lines)).unwrap();
        self
    }
}

#[track_caller]
pub(crate) fn ticks(lines: &str, scripts: &str, expected: &[&str]) {
    let mut run = Run::new(lines, scripts);
    assert_eq!(expected.iter().map(|_| run.tick()).collect::<Vec<_>>(), expected);
    assert!(run.agent.take_fault().is_none());
}
