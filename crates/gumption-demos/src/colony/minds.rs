//! The behaviors in `colony.bt`, and the jobs that they make up.

use std::time::Duration;

use gumption::{Behavior, Reload, Tree, jobs::Request};

use super::{
    Tile,
    plan::FIRE,
    tasks::{Colonist, Jobs},
};
use crate::Error;

pub(super) const HANDYMAN: &str = "Handyman";
pub(super) const WOODCUTTER: &str = "Woodcutter";

/// The kinds of request. The tree of the same name serves each.
const ABILITIES: [&str; 3] = ["build", "demolish", "chop"];

type Mind = Behavior<Colonist<'static>>;

/// It is never made of a tree with an ability that cannot take its [`request`].
#[derive(Clone)]
pub(super) struct Behaviors {
    pub colonist: Mind,
    abilities: [Mind; 3],
}

pub(super) fn request(kind: &str, site: Tile) -> Request {
    Request::new(kind).with("site", site).with_position(site)
}

impl Behaviors {
    pub(super) fn new(tree: &Tree) -> Result<Self, Error> {
        // Otherwise a file that cannot be read would only be said to lack a tree.
        tree.check(None)?;
        let mind = |name| entered_at(name, tree).and_then(|tree| Behavior::new(&tree));
        let [build, demolish, chop] = ABILITIES.map(mind);
        let minds = Self { colonist: mind("colonist")?, abilities: [build?, demolish?, chop?] };

        let mut trial = minds.job_board(0);
        for kind in ABILITIES {
            let misfit = |why| Error::Game(format!("the tree `{kind}` must take a `site` and nothing more: {why}"));
            trial.post(request(kind, FIRE)).map_err(misfit)?;
        }
        Ok(minds)
    }

    /// Reloads all of them, or after an error none.
    pub(super) fn reload(&self, tree: &Tree) -> Result<(), Error> {
        tree.check(None)?;
        let mut reload = Reload::new();
        for (name, mind) in ABILITIES.into_iter().zip(&self.abilities).chain([("colonist", &self.colonist)]) {
            reload.add(mind, &entered_at(name, tree)?)?;
        }
        Self::new(tree)?;
        Ok(reload.commit()?)
    }

    /// A board with the two jobs, and no workers or requests.
    pub(super) fn job_board(&self, seed: u64) -> Jobs {
        let (mut jobs, [build, demolish, chop]) = (Jobs::seeded(seed), &self.abilities);
        jobs.set_back_off(Duration::from_secs(2), Duration::from_secs(16));
        jobs.add_job(HANDYMAN, [("build", build), ("demolish", demolish)]).expect("the job is new");
        jobs.add_job(WOODCUTTER, [("chop", chop)]).expect("the job is new");
        jobs
    }
}

fn entered_at(name: &str, tree: &Tree) -> Result<Tree, gumption::Error> {
    let mut tree = tree.clone();
    tree.set_main(name).map(|()| tree)
}
