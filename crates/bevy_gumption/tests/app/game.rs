//! A small game, and a record of what it logs.

use std::{
    fs, mem,
    sync::{Arc, Mutex, Once},
    thread,
    time::{Duration, Instant},
};

use bevy_app::prelude::*;
use bevy_asset::{
    prelude::*,
    processor::{AssetProcessor, FileTransactionLogFactory},
};
use bevy_ecs::prelude::*;
use bevy_gumption::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use gumption::{Co, Random, Tree, Value};
use tempfile::TempDir;

pub(crate) const GUARD: &str = "tree guard
  selector
    sequence reactive
      can_see? range=4
      chase speed=10
    patrol speed=1
";

#[derive(Component)]
pub(crate) struct Position(pub f32);

#[derive(Component)]
pub(crate) struct Sulking;

#[derive(Resource)]
pub(crate) struct Player(pub f32);

#[derive(Resource, Default)]
pub(crate) struct Heard(pub Vec<String>);

#[derive(bevy_reflect::Reflect)]
pub(crate) struct Walk(pub f32);

pub(crate) struct Sit;

pub(crate) struct Guard<'a> {
    pub position: Mut<'a, Position>,
    player: &'a Player,
    commands: EntityCommands<'a>,
}

pub(crate) type GuardAgent = Agent<Guard<'static>>;

impl Actor for Guard<'static> {
    type Data = &'static mut Position;
    type Param = Res<'static, Player>;

    fn context<'a>(lent: Lent<'a, '_, '_, Self>) -> Guard<'a> {
        Guard { position: lent.data, player: lent.param, commands: lent.commands }
    }
}

#[gumption::tasks]
impl Guard<'_> {
    fn can_see(&self, range: f32) -> bool {
        (self.player.0 - self.position.0).abs() < range
    }

    fn chase(&mut self, tick: &mut Tick, speed: f32) -> Status {
        if tick.is_first() {
            self.say("halt".into());
        }
        if tick.was_paused() {
            self.say("where was I".into());
        }
        self.patrol(tick, (self.player.0 - self.position.0).signum() * speed)
    }

    #[abort(chase)]
    fn give_up(&mut self) {
        self.say(format!("gave up at {}", self.position.0));
        self.commands.insert(Sulking);
    }

    #[pause(chase)]
    fn stagger(&mut self) {
        self.say("oof".into());
    }

    fn patrol(&mut self, tick: &mut Tick, speed: f32) -> Status {
        self.position.0 += speed * tick.seconds();
        Status::Running
    }

    fn say(&mut self, words: String) {
        self.commands.commands().queue(|world: &mut World| world.resource_mut::<Heard>().0.push(words));
    }

    fn walk(&mut self, run: &mut Run, speed: f32) -> Result<Status, &'static str> {
        run.component(&mut self.commands, || Walk(speed))
    }

    /// Keeps to the one that it was first given.
    fn follow(&mut self, whom: EntityValue, first: &mut Option<EntityValue>) -> Status {
        self.say(format!("after {}", first.get_or_insert(whom)));
        Status::Running
    }

    fn name(&mut self, whom: EntityValue) {
        self.say(whom.to_string());
    }

    fn tell(&mut self, who: String, what: Value) {
        self.say(format!("{who} {what}"));
    }

    fn roll(&mut self, mut random: Random) {
        self.say(random.below(1_000_000).to_string());
    }

    /// Spawns an agent, and keeps its entity in `$recruit`.
    fn recruit(&mut self, keys: &mut gumption::Blackboard, tree: Arc<Handle<TreeAsset>>) {
        let recruit = self.commands.commands().spawn((Position(0.0), GuardAgent::new((*tree).clone()))).id();
        keys.set("recruit", EntityValue(recruit)).unwrap();
    }

    fn enlist(&mut self, tree: Arc<Handle<TreeAsset>>) {
        self.commands.commands().spawn((Position(0.0), GuardAgent::new((*tree).clone())));
    }

    fn vanish(&mut self) {
        self.commands.despawn();
    }

    async fn hop(co: Co<Self>) {
        for _ in 0..2 {
            co.with(|guard| guard.position.0 += 1.0);
            co.next_tick().await;
        }
    }

    fn sit(&mut self, run: &mut Run) -> Result<Status, &'static str> {
        run.component(&mut self.commands, || Sit)
    }
}

/// A second actor, with no tasks.
pub(crate) struct Clerk;

impl Actor for Clerk {
    type Data = ();
    type Param = ();

    fn context(_: Lent<'_, '_, '_, Self>) -> Self {
        Self
    }
}

#[gumption::tasks]
impl Clerk {}

/// Its frames are an eighth of a second, so that positions are exact.
pub(crate) struct Game {
    pub app: App,
    pub folder: TempDir,
}

impl Game {
    pub(crate) fn new() -> Self {
        Self::with(AgentPlugin::default(), false)
    }

    pub(crate) fn watching() -> Self {
        Self::with(AgentPlugin::default(), true)
    }

    pub(crate) fn with(plugin: AgentPlugin<Guard<'static>>, watch: bool) -> Self {
        Self::of(plugin, AssetPlugin { watch_for_changes_override: Some(watch), ..Default::default() }, &[])
    }

    /// The files are there before the game starts.
    pub(crate) fn of(plugin: AgentPlugin<Guard<'static>>, assets: AssetPlugin, files: &[(&str, &str)]) -> Self {
        static LOGGER: Once = Once::new();
        LOGGER.call_once(|| {
            log::set_logger(&LOG).unwrap();
            log::set_max_level(log::LevelFilter::Warn);
        });
        let (mut app, folder) = (App::new(), TempDir::new().unwrap());
        fs::create_dir(folder.path().join("assets")).unwrap();
        for (path, text) in files {
            let path = folder.path().join("assets").join(path);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        let [file_path, processed_file_path] = ["assets", "processed"]
            .map(|name| folder.path().canonicalize().unwrap().join(name).to_str().unwrap().into());
        let assets = AssetPlugin { file_path, processed_file_path, ..assets };
        // Four threads to tick on, whatever the machine.
        let pools = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(8) };
        app.add_plugins((pools, TimePlugin, assets, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)))
            .insert_resource(Player(1e6))
            .init_resource::<Heard>();
        if let Some(processor) = app.world().get_resource::<AssetProcessor>() {
            processor
                .data()
                .set_log_factory(Box::new(FileTransactionLogFactory { file_path: folder.path().join("log") }))
                .unwrap();
        }
        // The first frame takes no time.
        app.update();
        Self { app, folder }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn tree(&mut self, text: &str) -> Handle<TreeAsset> {
        self.world().add_asset(Tree::parse(text).unwrap())
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join("assets").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    pub(crate) fn spawn(&mut self, agent: GuardAgent) -> Entity {
        self.world().spawn((Position(0.0), agent)).id()
    }

    pub(crate) fn guard(&mut self, text: &str) -> Entity {
        let tree = self.tree(text);
        self.spawn(Agent::new(tree))
    }

    pub(crate) fn guard_from(&mut self, path: &'static str) -> Entity {
        self.spawn(Agent::new(self.server().load(path)))
    }

    pub(crate) fn agent(&mut self, entity: Entity) -> Mut<'_, GuardAgent> {
        self.world().get_mut(entity).unwrap()
    }

    pub(crate) fn x(&self, entity: Entity) -> f32 {
        self.app.world().get::<Position>(entity).unwrap().0
    }

    pub(crate) fn put_player(&mut self, x: f32) {
        self.world().insert_resource(Player(x));
    }

    /// What has been said since this was last asked.
    pub(crate) fn heard(&mut self) -> String {
        mem::take(&mut self.world().resource_mut::<Heard>().0).join(", ")
    }

    /// Runs a frame, and gives what was said.
    pub(crate) fn frame(&mut self) -> String {
        self.app.update();
        self.heard()
    }

    /// How far the entity moves in the next frame, in metres a second.
    pub(crate) fn speed(&mut self, entity: Entity) -> f32 {
        let before = self.x(entity);
        self.app.update();
        (self.x(entity) - before) * 8.0
    }

    /// Runs frames until the asset server's threads have done their part.
    #[track_caller]
    pub(crate) fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened; the log: {:#?}", logged(""));
            thread::sleep(Duration::from_millis(5));
            self.app.update();
        }
    }
}

struct Log(Mutex<Vec<String>>);

static LOG: Log = Log(Mutex::new(Vec::new()));

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(format!("{} {}", record.level(), record.args()));
    }

    fn flush(&self) {}
}

/// The entries with these words. All tests share the log, so each asks for words of its own.
pub(crate) fn logged(words: &str) -> Vec<String> {
    LOG.0.lock().unwrap().iter().filter(|entry| entry.contains(words)).cloned().collect()
}
