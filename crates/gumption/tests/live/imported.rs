//! A Behavior3 file whose tasks, variables and custom nodes the game supplies after it has loaded.

use gumption::{Action, Behavior, Branch, Kind, Registry, Status, Tick, Tree};

use crate::world::{Run, World};

struct Dust;

impl Action<World> for Dust {
    type State = ();
    type Outcome = Status;

    fn tick(&self, world: &mut World, _: &mut Tick, (): &mut ()) -> Status {
        world.say("dust");
        Status::Running
    }
}

#[test]
fn two_endless_tasks_are_each_raced_against_a_wait() {
    let mut tree = Tree::read("errands.json", include_bytes!("errands.json"));
    tree.rewrite(|node| (node.name() == "Race").then(|| Branch::new(Kind::Race)));
    tree.resolve(|variable| Some(if variable == "long" { 500 } else { 100 }));

    let mut registry = Registry::<World>::new();
    let missing = |registry: &Registry<World>| {
        tree.missing_tasks(&registry.manifest()).into_iter().map(|(name, _)| name.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(missing(&registry), ["sweep", "dust"]);
    registry.bind("sweep").coroutine(|co| {
        co.until(|world| {
            world.say("sweep");
            false
        })
    });
    assert_eq!(missing(&registry), ["dust"]);
    registry.bind("dust").object(Dust);
    assert!(missing(&registry).is_empty());

    let mut run = Run::new(&Behavior::builder(&tree).registry(&registry).build().unwrap());
    assert_eq!([(); 6].map(|()| run.calls(100)), ["sweep"; 6]);
    assert_eq!([(); 2].map(|()| run.calls(100)), ["dust"; 2]);
    assert_eq!((run.tick(100), run.world.calls().as_str()), (Status::Success, ""));
}

#[test]
fn a_watched_file_keeps_its_variables_and_its_entry() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nap.bt");
    let edit = |nap: &str| std::fs::write(&path, format!("tree main\n  failure\ntree nap\n  {nap}\n")).unwrap();
    edit("wait <rest>");
    let mut file = gumption::TreeFile::new(&path);
    let mut tree = file.read();
    tree.resolve(|_| Some(std::time::Duration::from_secs(2)));
    tree.set_main("nap").unwrap();
    let mut behavior = Behavior::<gumption::Plain<()>>::new(&tree).unwrap();
    let root = |behavior: &Behavior<_>| behavior.tree().main().root().to_string();

    // The variable outlasts an edit that has no use for it.
    for (nap, expected) in [("success", "success"), ("wait <rest> @again", "wait 2s @again")] {
        edit(nap);
        behavior.reload(&(0..2).find_map(|_| file.changed()).unwrap()).unwrap();
        assert_eq!(root(&behavior), expected);
    }

    let mut tree = file.read();
    tree.resolve(|_| Some(std::time::Duration::from_secs(3)));
    behavior.reload(&tree).unwrap();
    behavior.reload(&file.read()).unwrap();
    assert_eq!(root(&behavior), "wait 3s @again");

    edit("wait <other>");
    assert!(behavior.reload(&file.read()).unwrap_err().to_string().contains("`<other>` has no value"));
    behavior.reload(&Tree::parse("tree another\n  wait <rest>").unwrap()).unwrap();
    assert_eq!(root(&behavior), "wait 3s");
}
