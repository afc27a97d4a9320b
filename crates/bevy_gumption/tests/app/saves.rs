//! Saves, Bevy's reflection, and the mapping of entities.

use std::{any::TypeId, sync::Arc};

use bevy_asset::{Assets, EphemeralHandleBehavior, Handle, HandleDeserializeProcessor, HandleSerializeProcessor};
use bevy_ecs::{
    entity::{EntityHashMap, MapEntities},
    prelude::*,
    relationship::RelationshipHookMode,
};
use bevy_gumption::{map_saved_entities, prelude::*};
use bevy_reflect::{
    PartialReflect,
    serde::{ReflectDeserializer, ReflectSerializer},
    structs::GetField,
};
use gumption::{Save, SharedBlackboard, Tree};
use serde::de::DeserializeSeed;

use crate::game::*;

const ERRAND: &str = "tree t\n  sequence\n    say! hello\n    wait 500ms\n    say! $words\n    chase speed=1";

/// A guard that is two frames into its errand.
fn under_way(game: &mut Game, tree: Handle<TreeAsset>) -> Entity {
    let guard = game.spawn(Agent::new(tree).with_key("words", "bye"));
    game.until(|game| game.heard() == "hello");
    game.frame();
    guard
}

#[track_caller]
fn goes_on(game: &mut Game) {
    assert_eq!([(); 3].map(|()| game.frame()), ["", "bye, halt", ""]);
}

#[test]
fn a_saved_agent_goes_on_at_its_first_tick_however_late_its_tree_loads() {
    let mut old = Game::new();
    let tree = old.tree(ERRAND);
    let guard = under_way(&mut old, tree);
    for save in [old.agent(guard).save(), old.agent(guard).inner().unwrap().save()] {
        let mut game = Game::new();
        let tree = game.world().resource::<Assets<TreeAsset>>().reserve_handle();
        let waiting = GuardAgent::from_save(tree.clone(), &save.unwrap()).unwrap();
        game.spawn(Agent::from_save(tree.clone(), &waiting.save().unwrap()).unwrap());
        assert_eq!(game.frame(), "");
        let edited = Tree::parse(&ERRAND.replace("hello", "hi")).unwrap();
        game.world().resource_mut::<Assets<TreeAsset>>().insert(&tree, edited.into()).unwrap();
        goes_on(&mut game);
    }
}

#[test]
fn an_agent_that_has_not_started_is_saved_with_what_it_was_given() {
    let mut game = Game::new();
    let tree = game.tree("tree t\n  sequence\n    on knock\n    say! $words\n    wait 0s..125ms\n    patrol speed=1");
    let mut agent = GuardAgent::new(tree.clone()).with_key("words", "who").with_seed(77);
    agent.signal("knock");
    let guards = [Agent::from_save(tree, &agent.save().unwrap()).unwrap(), agent].map(|agent| game.spawn(agent));
    assert_eq!(game.frame(), "who, who");
    assert!(game.x(guards[0]) > 0.0 && game.x(guards[0]) == game.x(guards[1]));
}

#[test]
fn saves_in_the_first_format_open() {
    let mut game = Game::new();
    let (errand, knock) = (game.tree(ERRAND), game.tree("tree t\n  sequence\n    on knock\n    say! $words"));
    let saved = |name| Save::read(format!("{}/tests/fixtures/v1/{name}.save", env!("CARGO_MANIFEST_DIR"))).unwrap();
    game.spawn(Agent::from_save(errand, &saved("under-way")).unwrap());
    goes_on(&mut game);
    game.spawn(Agent::from_save(knock, &saved("not-started")).unwrap());
    assert_eq!(game.frame(), "who");
}

#[test]
fn a_restored_agent_joins_a_board_and_gets_the_component_of_its_action() {
    let (mut game, board) = (Game::new(), SharedBlackboard::new());
    let guard = game.guard("tree t\n  key $pace float shared initial=1\n  walk $pace");
    game.agent(guard).share(&SharedBlackboard::new());
    game.frame();
    let mut agent = Agent::from_save(game.agent(guard).tree().clone(), &game.agent(guard).save().unwrap()).unwrap();
    board.set("pace", 4.0);
    agent.share(&board);
    let restored = game.spawn(agent);
    game.frame();
    assert_eq!(game.world().get::<Running<Walk>>(restored).unwrap().0, 4.0);
}

#[test]
fn the_save_of_another_thing_is_refused() {
    for save in [SharedBlackboard::new().save(), Save::from_data(&[1, 2])] {
        assert!(GuardAgent::from_save(Handle::default(), &save.unwrap()).is_err());
    }
}

/// Two entities, and a map that swaps them, so that mapping twice shows.
fn swap(game: &mut Game) -> (Entity, Entity, EntityHashMap<Entity>) {
    let [old, new] = [(); 2].map(|()| game.world().spawn_empty().id());
    (old, new, [(old, new), (new, old)].into())
}

#[test]
fn entities_are_mapped_in_keys_objects_subtrees_and_states() {
    Save::register::<Vec<EntityValue>>("party");
    let tree = "tree main
  key $party object
  key $deep bool initial=true global
  run tail whom=(true ? $foe : $foe)
tree tail whom
  key $mine entity
  key $deep bool global
  sequence
    set $mine = $whom
    parallel
      repeat
        name! $mine
      follow $whom
      if
        check $deep
        sequence
          set $deep = false
          run tail whom=(true ? $mine : $mine)
        running";
    for way in ["not started", "live", "restored", "in the save"] {
        let mut game = Game::new();
        let ((old, new, mut map), tree) = (swap(&mut game), game.tree(tree));
        let agent = Agent::new(tree.clone()).with_key("foe", EntityValue(old));
        let guard = game.spawn(agent.with_key("party", Arc::new(vec![EntityValue(old)])));
        if way != "not started" {
            game.frame();
        }
        let mut save = game.agent(guard).save().unwrap();
        if way == "in the save" {
            map_saved_entities(&mut save, &mut map).unwrap();
        }
        if matches!(way, "restored" | "in the save") {
            *game.agent(guard) = Agent::from_save(tree, &save).unwrap();
        }
        if way != "in the save" {
            MapEntities::map_entities(&mut *game.agent(guard), &mut map);
        }
        assert_eq!(game.frame(), format!("{new}, after {new}, {new}, after {new}"), "{way}");
        let agent = game.agent(guard);
        assert_eq!(agent.get("party"), Some(Arc::new(vec![EntityValue(new)])), "{way}");
        assert!(format!("{:?}", *agent).contains(&format!("\"foe\": {new},")), "{:?}", *agent);
    }
}

/// As a scene does it.
pub(crate) fn write_into(
    game: &mut Game,
    entity: Entity,
    component: &dyn PartialReflect,
    map: &mut EntityHashMap<Entity>,
) {
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let (registry, id) = (registry.read(), component.get_represented_type_info().unwrap().type_id());
    let (reflect, mut entity) =
        (registry.get_type_data::<ReflectComponent>(id).unwrap(), game.world().entity_mut(entity));
    reflect.apply_or_insert_mapped(&mut entity, component, &registry, map, RelationshipHookMode::Run);
}

#[test]
fn an_agent_goes_through_a_scene_file_into_another_world() {
    let [mut old, mut game] = [(); 2].map(|()| Game::new());
    [&old, &game]
        .iter()
        .for_each(|game| game.write("errand.bt", ERRAND.replace("tree t", "tree t\n  key $foe entity")));
    let tree = old.server().load("errand.bt");
    let (guard, (foe, new_foe, mut map)) = (under_way(&mut old, tree), swap(&mut old));
    old.agent(guard).set("foe", EntityValue(foe)).unwrap();

    let registry = old.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let reflect = registry.get_type_data::<ReflectComponent>(TypeId::of::<GuardAgent>()).unwrap();
    let copy = reflect.reflect(old.world().entity(guard)).unwrap().reflect_clone().unwrap();
    let handles = HandleSerializeProcessor { ephemeral_handle_behavior: EphemeralHandleBehavior::Error };
    let text = serde_json::to_string(&ReflectSerializer::with_processor(&*copy, &registry, &handles)).unwrap();
    assert!(text.starts_with(r#"{"bevy_gumption::Agent<app::game::Guard>":{"tree":{"Path":"errand.bt"}"#), "{text}");

    let mut handles = HandleDeserializeProcessor { load_from_path: &mut game.server().clone() };
    let read = ReflectDeserializer::with_processor(&registry, &mut handles);
    let read = read.deserialize(&mut serde_json::Deserializer::from_str(&text)).unwrap();
    let tree: Handle<TreeAsset> = game.server().load("errand.bt");
    game.until(|game| game.server().is_loaded(&tree));
    let guard = game.world().spawn(Position(0.0)).id();
    write_into(&mut game, guard, &*read, &mut map);
    goes_on(&mut game);
    assert_eq!(game.agent(guard).get("foe"), Some(EntityValue(new_foe)));
}

#[test]
fn a_copy_that_is_put_over_a_live_agent_aborts_it_first() {
    let mut game = Game::new();
    let tree = game.tree(ERRAND);
    let guard = under_way(&mut game, tree);
    let copy = game.agent(guard).reflect_clone().unwrap();
    goes_on(&mut game);
    write_into(&mut game, guard, &*copy, &mut EntityHashMap::new());
    assert!(game.frame().starts_with("gave up"));
    assert_eq!(game.frame(), "bye, halt");
}

#[test]
fn an_inspector_can_change_the_tree() {
    let mut game = Game::new();
    let (guard, other) = (game.guard("tree t\n  chase speed=1"), game.tree("tree t\n  say! other"));
    game.frame();
    *game.agent(guard).get_field_mut("tree").unwrap() = other;
    assert_eq!(game.frame(), "gave up at 0.125, other");
}

#[test]
fn a_change_of_tree_is_noticed_however_the_entity_is_stored() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Hidden;

    for has_sparse_filter in [false, true] {
        let mut game = Game::new();
        if has_sparse_filter {
            game.world().register_disabling_component::<Hidden>();
        }
        game.app.add_plugins(AgentPlugin::<Clerk>::default());
        let [first, second] = ["tree t\n  running", "tree t\n  set $n = 1"].map(|text| game.tree(text));
        let clerk = game.world().spawn(Agent::<Clerk>::new(first)).id();
        (0..3).for_each(|_| game.app.update());
        *game.world().get_mut::<Agent<Clerk>>(clerk).unwrap().get_field_mut("tree").unwrap() = second;
        // Into another table.
        game.world().entity_mut(clerk).insert(Sulking);
        game.frame();
        assert_eq!(game.world().get::<Agent<Clerk>>(clerk).unwrap().get("n"), Some(1));
    }
}

#[test]
fn a_running_component_can_be_inspected_and_its_copy_does_not_linger() {
    let mut game = Game::new();
    game.app.register_type::<Running<Walk>>();
    let guard = game.guard("tree t\n  walk speed=3");
    game.frame();
    let running = game.world().get::<Running<Walk>>(guard).unwrap();
    assert_eq!(running.get_field::<Walk>("action").unwrap().0, 3.0);

    let (copy, other) = (running.reflect_clone().unwrap(), game.world().spawn_empty().id());
    write_into(&mut game, other, &*copy, &mut EntityHashMap::new());
    drop(copy);
    game.frame();
    assert!(game.world().get::<Running<Walk>>(other).is_none());
    assert_eq!(game.agent(guard).status(), Some(Status::Running));
}
