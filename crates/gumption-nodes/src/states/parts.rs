//! `state`, `to`, `enter`, `exit` and `leave`

use alloc::{collections::BTreeMap, format, sync::Arc};

use gumption_script::diagnostic::{Excerpt, Fix, nearest};

use crate::{api::*, fixed::Fixed};

pub(crate) static STATE: Spec = Spec {
    positional: Some("name"),
    settings: &[
        required("name", ValueType::Text, "What `to` lines call it."),
        flag("sealed", "Leave out the lines that are directly under `states`."),
    ],
    only_under: Some((&["states"], "a `state` belongs directly under `states`")),
    ..Spec::new("state", Children::Any, Effect::Lasts, "Holds the lines, the hooks and the branch of one state.")
};

pub(crate) static TO: Spec = Spec {
    positional: Some("name"),
    settings: &[
        required("name", ValueType::Text, "The state that it leads to."),
        optional("after", ValueType::Any, "A time in the state, or `success` or `failure` of its branch."),
        flag("urgent", "Skip `leave`, and break into what is uninterrupted."),
    ],
    live: &["after"],
    child_limit: at_once("a line's guard has only conditions and instants"),
    only_under: Some((&["states", "state"], "a `to` line belongs directly under `states` or a `state`")),
    ..Spec::new("to", Children::NoneOrOne, Effect::Instant, "Leads to a state, if its child succeeds.")
};

/// Only a time can come from a key.
static LIVE_AFTER: SettingSpec = optional("after", ValueType::Duration, "");

pub(crate) static ENTER: Spec = Spec {
    child_limit: at_once("`enter` has only conditions and instants"),
    ..hook("enter", "Runs its child when its state is entered.")
};

pub(crate) static EXIT: Spec = Spec {
    child_limit: at_once("`exit` has only conditions and instants; `leave` may have actions"),
    ..hook("exit", "Runs its child once when its state ends, however that comes.")
};

pub(crate) static LEAVE: Spec =
    hook("leave", "Runs its child to the end when a line is taken, before the state is exited.");

const fn at_once(rule: &'static str) -> Option<ChildLimit> {
    Some(ChildLimit { child: 0, effect: Effect::Instant, rule })
}

const fn hook(keyword: &'static str, help: &'static str) -> Spec {
    let only_under = Some((&["state"] as &[_], "`enter`, `exit` and `leave` belong directly under a `state`"));
    Spec { only_under, ..Spec::new(keyword, Children::One, Effect::Instant, help) }
}

/// The index of each state among the children of `states`.
pub(super) type Names = Arc<BTreeMap<Arc<str>, u32>>;

/// The settings of a `states` node, which its states and lines look up.
pub struct States {
    pub(super) names: Names,
    /// The index of its first state.
    pub first: u32,
    pub resumes: bool,
}

#[derive(Clone)]
pub struct OneState {
    names: Names,
    pub is_sealed: bool,
    /// Its children that are no lines.
    pub enter: Option<u32>,
    pub exit: Option<u32>,
    pub leave: Option<u32>,
    pub branch: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub target: u32,
    pub after: After,
    pub is_urgent: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum After {
    Nothing,
    /// The shortest time, and how much longer it may be drawn.
    Time(Amount, u64),
    Result(bool),
}

pub struct Hook;

state! {
    /// What runs in it must not become the state's branch in a reload.
    struct Hooked as "hook" {}
}

impl NodeType for OneState {
    type Step = NoStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let mut parts = [None; 4];
        for index in 0..reader.children() {
            let (keyword, _) = reader.child(index)?;
            let part = [&ENTER, &EXIT, &LEAVE].iter().position(|hook| hook.keyword == keyword);
            if keyword != TO.keyword && parts[part.unwrap_or(3)].replace(index as u32).is_some() {
                let problem = match part {
                    Some(_) => Diagnostic::error(format!("this state already has its `{keyword}`")),
                    None => {
                        Diagnostic::error("this state already has a branch").with_help("put both under a `sequence`")
                    }
                };
                reader.report_shape(Some(index), problem);
            }
        }
        let ([enter, exit, leave, branch], is_sealed) = (parts, reader.settings()?.flag("sealed"));
        if reader.name().is_empty() {
            return reader.refuse("a state needs a name, as a word");
        }
        Some(Self { names: names(reader)?, is_sealed, enter, exit, leave, branch })
    }

    /// Its `states` lists it.
    fn lay_out(&self, _: &mut impl Layout) {}

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead_all(|_| Ends::RESULT | Ends::RUNNING);
        outlook.go_on_after(Ends::FINISHED);
        self.branch.map_or(Ends::RUNNING, |branch| outlook.ends(branch as usize).then(Ends::result))
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        let (index, branch) = match (why, self.branch) {
            (Why::Ended(_), Some(branch)) => return Reason::Children(branch as usize..branch as usize + 1, None),
            (Why::PassedOver(index), branch) => (Some(index as u32), branch),
            _ => return Reason::Usual,
        };
        Reason::Own(match () {
            _ if index == self.enter => format!("{} has been entered already", run.name()),
            _ if index == self.exit || index == self.leave => format!("{} has not been left", run.name()),
            _ if index == branch => format!("{} is being left, or has put off its branch", run.name()),
            _ => format!("{} did not ask that line", run.name()),
        })
    }

    fn order(&self) -> Order {
        Order::Picked
    }
}

fn names(reader: &dyn Reader) -> Option<Names> {
    let parent = reader.parent()?;
    let of_state = || parent.downcast_ref().map(|state: &OneState| &state.names);
    parent.downcast_ref().map(|states: &States| &states.names).or_else(of_state).cloned()
}

impl After {
    fn read(reader: &mut dyn Reader, given: Option<&Given>) -> Option<Self> {
        let value = match given {
            None => return Some(Self::Nothing),
            Some(Given::Fixed(value)) => value,
            Some(live) => {
                live.sort().is_none_or(|sort| LIVE_AFTER.value_type.may_hold(sort)).then_some(())?;
                let time = Amount::Live { script: reader.script(live), setting: reader.live_setting(&LIVE_AFTER) };
                return Some(Self::Time(time, 0));
            }
        };
        Some(match (value.as_text(), ValueType::DurationRange.accept(value)) {
            (Some(word @ ("success" | "failure")), _) => Self::Result(word == "success"),
            (_, Some(Value::Range(bounds))) => {
                Self::Time(Amount::Fixed(whole(&bounds[0])?), whole(&bounds[1])? - whole(&bounds[0])?)
            }
            (_, time) => Self::Time(Amount::Fixed(whole(&time?)?), 0),
        })
    }
}

impl NodeType for Line {
    type Step = NoStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let (settings, names) = (reader.settings()?, names(reader)?);
        let Some(name) = settings.word("name") else { return reader.refuse("a line needs a state's name, as a word") };
        let Some(&target) = names.get(name) else {
            let problem = Diagnostic::error(format!("there is no state `{}` here", Excerpt(name)));
            let near = nearest(name, names.keys().map(|name| &**name));
            reader.report(None, problem.correcting(name, near).with_fixes([Fix::AddState(name.into())]));
            return None;
        };
        let Some(after) = After::read(reader, settings.given("after")) else {
            return reader.refuse("`after` must be a duration, `success` or `failure`");
        };
        Some(Self { target, after, is_urgent: settings.flag("urgent") })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if layout.children() == 0 {
            layout.step("result", Fixed(Some(true))).role(Role::Guard);
        } else {
            layout.child(0, SAME_RESULT);
        }
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        if outlook.children().is_empty() { Ends::SUCCESS } else { outlook.lead(0, Ends::result) }
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}

impl NodeType for Hook {
    type Step = NoStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.settings().map(|_| Self)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.state::<Hooked>();
        layout.child(0, SAME_RESULT);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead(0, Ends::result)
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}
