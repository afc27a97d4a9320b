// Building trees, reloading them, crowds and saves. It writes files in the current folder.

#include "check.h"

static GumptionNodeDef node_with(const char *kind, const char *name, const GumptionSetting *settings, size_t count) {
    GumptionNodeDef def = gumption_default_node_def(kind, name);
    def.settings = settings, def.setting_count = count;
    return def;
}

static void a_tree_built_in_code_runs_and_is_written(void) {
    GumptionSetting key[] = {{"key", gumption_key("n")}, {"initial", gumption_int(1)}, {"type", gumption_none()}};
    GumptionSetting test[] = {{"expression", gumption_expression("$n > 0")}};
    GumptionSetting argument[] = {{"span", gumption_duration(2)}}, length[] = {{"duration", gumption_key("span")}};
    GumptionNodeDef defs[] = {node_with("key", NULL, key, 3), node_with("check", NULL, test, 1),
                              node_with("run", "rest", argument, 1)};
    GumptionNodeDef def = gumption_default_node_def("sequence", NULL);
    def.label = "top", def.title = "All";
    GumptionNode root, rest;
    OK(gumption_tree_create(&def, &root));
    for (size_t i = 0; i < COUNT(defs); i++) OK(gumption_node_add(root, &defs[i], NULL));
    def = node_with("wait", NULL, length, 1);
    OK(gumption_tree_add_subtree(root.tree, "rest", &def, &rest));
    OK(gumption_node_add_parameter(rest, "span", gumption_none()));
    OK(gumption_tree_find(root.tree, "top", &root));
    def = gumption_default_node_def("action", "work");
    OK(gumption_node_add(root, &def, NULL));

    char bytes[512] = {0};
    size_t size;
    OK(gumption_tree_to_bytes(root.tree, GUMPTION_FORMAT_BT, bytes, sizeof bytes, &size));
    SAME(bytes, "tree main\n  key $n initial=1\n  sequence @top \"All\"\n    check $n > 0\n    run rest span=2s\n"
                "    work\n\ntree rest span\n  wait $span\n");
    OK(gumption_tree_to_bytes(root.tree, GUMPTION_FORMAT_BYTECODE, bytes, sizeof bytes, &size));
    OK(gumption_tree_destroy(root.tree));

    GumptionTree tree;
    OK(gumption_tree_read("built.btb", bytes, size, &tree));
    GumptionBehavior behavior = behavior_of(tree, workshop());
    GumptionAgent agent = spawned(behavior);
    tick(agent, 1);
    note_active(agent);
    tick(agent, 1);
    NOTED("[wait]start ");
    OK(gumption_agent_destroy(agent, NULL));
    OK(gumption_behavior_destroy(behavior));
}

static void variables_the_entry_and_unbound_tasks(void) {
    GumptionTree tree = parsed("tree main\n success\ntree other\n sequence\n  wait <rest>\n  fly");
    OK(gumption_tree_set_main(tree, "other"));
    OK(gumption_tree_resolve(tree, "rest", gumption_text("2s")));
    GumptionRegistry registry = workshop();
    GumptionBehavior behavior;
    FAILS(BAD_TREE, "`fly` is not bound", gumption_behavior_create(tree, registry, NULL, &behavior));
    GumptionBehaviorDef def = gumption_default_behavior_def();
    def.allows_unbound = true;
    OK(gumption_behavior_create(tree, registry, &def, &behavior));
    const char *warnings;
    OK(gumption_behavior_warnings(behavior, &warnings));
    CHECK(strstr(warnings, "`fly` is not bound"));
    GumptionAgent agent = spawned(behavior);
    CHECK(tick(agent, 1) == GUMPTION_RUNNING && tick(agent, 1) == GUMPTION_FAILURE);

    OK(gumption_registry_write_manifest(registry, "tasks.json"));
    FILE *file = fopen("tasks.json", "r");
    CHECK(file && fread(notes, 1, sizeof notes - 1, file) > 0 && fclose(file) == 0 && strstr(notes, "\"work\""));
    OK(gumption_agent_destroy(agent, NULL));
    OK(gumption_behavior_destroy(behavior));
    OK(gumption_registry_destroy(registry));
    OK(gumption_tree_destroy(tree));
}

// Saves the file, and reloads as a game would.
static GumptionResult edit(GumptionTreeFile watched, GumptionBehavior behavior, const char *text) {
    FILE *file = fopen("live.bt", "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
    GumptionTree tree;
    OK(gumption_tree_file_changed(watched, &tree));
    if (!tree.id) OK(gumption_tree_file_changed(watched, &tree));
    GumptionResult result = gumption_behavior_reload(behavior, tree);
    OK(gumption_tree_destroy(tree));
    OK(gumption_tree_file_changed(watched, &tree));
    CHECK(!tree.id);
    return result;
}

static void a_reload_keeps_what_it_can(void) {
    GumptionBehavior behavior = behavior_of(parsed("tree main\n sequence\n  work"), workshop());
    GumptionAgent agent = spawned(behavior);
    GumptionTreeFile file;
    OK(gumption_tree_file_create("live.bt", &file));
    tick(agent, 1);
    OK(edit(file, behavior, "tree main\n sequence\n  work\n  wait 1s\n"));
    tick(agent, 1);
    FAILS(BAD_TREE, "live.bt:2", edit(file, behavior, "tree main\n wrok\n"));
    tick(agent, 1);
    NOTED("start work work ");

    OK(edit(file, behavior, "tree main\n wait 1s\n"));
    GumptionCarryover carryover;
    OK(gumption_agent_catch_up(agent, NULL, &carryover));
    CHECK(!carryover.is_whole && strstr(carryover.report, "aborted: `work`"));
    NOTED("abort ");
    OK(gumption_tree_file_destroy(file));
    OK(gumption_agent_destroy(agent, NULL));
    OK(gumption_behavior_destroy(behavior));
}

static GumptionStatus count_ticks(const GumptionCall *call) {
    note("%s%d ", call->is_first ? "first " : "", ++*(int *)call->state);
    return GUMPTION_RUNNING;
}

static GumptionRegistry counting(GumptionRegistry registry, size_t state_size) {
    GumptionTaskDef def = gumption_default_task_def();
    def.state_size = state_size;
    OK(gumption_registry_bind_action(registry, "work", count_ticks, stop, &def));
    return registry;
}

static void an_update_aborts_only_what_is_bound_anew(void) {
    GumptionRegistry registry = workshop();
    GumptionTree tree = parsed("tree main\n work");
    GumptionBehavior behavior;
    OK(gumption_behavior_create(tree, registry, NULL, &behavior));
    GumptionAgent agent = spawned(behavior);
    tick(agent, 1);
    OK(gumption_behavior_update(behavior, registry));
    tick(agent, 1);
    OK(gumption_behavior_update(behavior, counting(registry, sizeof(int))));
    tick(agent, 1);
    NOTED("start work abort first 1 ");
    OK(gumption_registry_unbind(registry, "work"));
    FAILS(BAD_TREE, "not bound", gumption_behavior_update(behavior, registry));
    OK(gumption_agent_destroy(agent, NULL));
    OK(gumption_behavior_destroy(behavior));
    OK(gumption_registry_destroy(registry));
    OK(gumption_tree_destroy(tree));
}

static uint64_t shift(uint64_t entity, void *context) {
    return entity + *(uint64_t *)context;
}

static void a_saved_agent_goes_on_with_its_state(void) {
    const char *text = "tree main\n key $foe\n work";
    GumptionBehavior behavior = behavior_of(parsed(text), counting(new_registry(), 40));
    GumptionAgent agent = spawned(behavior), twin;
    OK(gumption_agent_set(agent, "foe", gumption_entity(5)));
    tick(agent, 1), tick(agent, 1);
    GumptionSave saved, read, copied;
    OK(gumption_agent_save(agent, &saved));
    OK(gumption_save_write(saved, "agent.save"));
    OK(gumption_save_read("agent.save", &read));
    size_t size;
    OK(gumption_save_to_bytes(read, NULL, 0, &size));
    char *bytes = (char *)malloc(size);
    OK(gumption_save_to_bytes(read, bytes, size, &size));
    FAILS(BAD_SAVE, "damaged", gumption_save_from_bytes(bytes, size - 1, &copied));
    OK(gumption_save_from_bytes(bytes, size, &copied));
    free(bytes);

    GumptionCarryover carryover;
    uint64_t hashes[2], offset = 100;
    OK(gumption_agent_from_save(behavior, copied, NULL, &twin, &carryover));
    OK(gumption_agent_state_hash(agent, &hashes[0]));
    OK(gumption_agent_state_hash(twin, &hashes[1]));
    CHECK(carryover.is_whole && hashes[0] == hashes[1]);
    tick(twin, 1), tick(twin, 1);
    OK(gumption_save_remap_entities(copied, shift, &offset));
    OK(gumption_agent_load(twin, copied, NULL, NULL));
    tick(twin, 1);
    CHECK(get(twin, "foe").as.entity == 105);
    NOTED("first 1 2 3 4 abort 3 ");

    // A later build of the game, whose state has grown.
    GumptionAgent later = agent_of(text, counting(new_registry(), 44));
    OK(gumption_agent_load(later, saved, NULL, &carryover));
    CHECK(!carryover.is_whole && strstr(carryover.report, "restarted: `work`"));
    CHECK(strstr(carryover.report, "it has 40 bytes, and `state_size` is now 44"));
    tick(later, 1);
    NOTED("abort first 1 ");
    GumptionCrowd crowd;
    FAILS(BAD_SAVE, "not of a crowd", gumption_crowd_from_save(behavior, saved, &crowd, NULL));

    GumptionAgent agents[] = {agent, twin, later};
    GumptionSave saves[] = {saved, read, copied};
    for (int i = 0; i < 3; i++) OK(gumption_agent_destroy(agents[i], NULL)), OK(gumption_save_destroy(saves[i]));
    OK(gumption_behavior_destroy(behavior));
}

static GumptionStatus march(const GumptionCall *call) {
    *(double *)call->agent_data += call->seconds;
    return GUMPTION_RUNNING;
}

static void halt(const GumptionCall *call) {
    note("%g ", *(double *)call->agent_data);
}

static size_t turns_in_frame(GumptionCrowd crowd) {
    GumptionFrame frame;
    OK(gumption_crowd_tick(crowd, 1, NULL, &frame));
    return frame.turns;
}

static void a_crowd_shares_out_its_time_and_is_saved(void) {
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_action(registry, "march", march, halt, NULL));
    GumptionBehavior behavior = behavior_of(parsed("tree ant\n march"), registry);
    GumptionCrowd crowd, loaded;
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    double places[4] = {0, 10, 20, 30};
    GumptionAgent ants[4], listed[4];
    for (int i = 0; i < 4; i++) {
        GumptionAgentDef def = gumption_default_agent_def();
        def.user_data = &places[i];
        OK(gumption_crowd_spawn(crowd, &def, &ants[i]));
    }
    CHECK(turns_in_frame(crowd) == 4);
    OK(gumption_agent_destroy(ants[0], NULL));
    NOTED("1 ");
    OK(gumption_crowd_set_budget(crowd, 2));
    CHECK(turns_in_frame(crowd) == 2);
    OK(gumption_crowd_set_budget(crowd, GUMPTION_DEFAULT_BUDGET));
    OK(gumption_agent_set_interval(ants[1], 2));
    CHECK(turns_in_frame(crowd) + turns_in_frame(crowd) == 5);
    CHECK(tick(ants[1], 0) == GUMPTION_RUNNING);

    GumptionSave save;
    uint64_t hashes[2];
    size_t count;
    OK(gumption_crowd_save(crowd, &save));
    OK(gumption_crowd_from_save(behavior, save, &loaded, NULL));
    OK(gumption_crowd_state_hash(crowd, &hashes[0]));
    OK(gumption_crowd_state_hash(loaded, &hashes[1]));
    OK(gumption_crowd_agents(loaded, listed, COUNT(listed), &count));
    CHECK(count == 3 && hashes[0] == hashes[1]);
    for (size_t i = 0; i < count; i++) {
        CHECK(listed[i].id == ants[i + 1].id);
        OK(gumption_agent_set_user_data(listed[i], &places[i + 1]));
    }
    OK(gumption_crowd_destroy(crowd, NULL));
    NOTED("14 24 34 ");

    GumptionTree tree = parsed("tree ant\n wait 5s");
    GumptionCarryover carryover;
    OK(gumption_behavior_reload(behavior, tree));
    OK(gumption_crowd_catch_up(loaded, &carryover));
    CHECK(strstr(carryover.report, "(3 times)"));
    OK(gumption_crowd_destroy(loaded, NULL));
    NOTED("14 24 34 ");

    GumptionCrowdDef def = gumption_default_crowd_def();
    def.lets_sleep = true;
    OK(gumption_crowd_create(behavior, &def, &crowd));
    OK(gumption_crowd_spawn(crowd, NULL, &ants[0]));
    CHECK(turns_in_frame(crowd) == 1);
    note_active(ants[0]);
    GumptionSharedBlackboard nest;
    OK(gumption_shared_blackboard_create(&nest));
    OK(gumption_agent_share(ants[0], nest));
    OK(gumption_shared_blackboard_destroy(nest));
    CHECK(turns_in_frame(crowd) == 0);
    NOTED("[wait]");
    OK(gumption_crowd_destroy(crowd, NULL));
    OK(gumption_tree_destroy(tree));
    OK(gumption_save_destroy(save));
    OK(gumption_behavior_destroy(behavior));
}

static double first_wait(GumptionBehavior behavior, uint64_t seed) {
    GumptionAgentDef def = gumption_default_agent_def();
    def.seed = seed;
    GumptionAgent agent;
    double seconds;
    OK(gumption_agent_create(behavior, &def, &agent));
    tick(agent, 0);
    OK(gumption_agent_next_due(agent, &seconds));
    OK(gumption_agent_destroy(agent, NULL));
    return seconds;
}

static void a_seed_fixes_the_draws(void) {
    GumptionBehavior behavior = behavior_of(parsed("tree main\n wait 1s..9s"), new_registry());
    CHECK(first_wait(behavior, 1) == first_wait(behavior, 1) && first_wait(behavior, 1) != first_wait(behavior, 2));
    OK(gumption_behavior_destroy(behavior));
}

static void an_agent_has_its_own_time_scale_and_parameters(void) {
    GumptionTree tree = parsed("tree main rest=4s other=1\n sequence\n  wait $rest\n  work");
    FAILS(NOT_FOUND, "rets", gumption_tree_per_agent(tree, "rets"));
    OK(gumption_tree_per_agent(tree, "rest"));
    GumptionBehavior behavior = behavior_of(tree, workshop());
    GumptionCrowd crowd;
    GumptionAgent agents[2];
    agents[0] = spawned(behavior);
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    OK(gumption_crowd_spawn(crowd, NULL, &agents[1]));
    for (size_t i = 0; i < COUNT(agents); i++) {
        FAILS(NOT_FOUND, "fixed at its default", gumption_agent_set_parameter(agents[i], "other", gumption_int(2)));
        OK(gumption_agent_set_parameter(agents[i], "rest", gumption_duration(1)));
        FAILS(BAD_NUMBER, "time scale", gumption_agent_set_time_scale(agents[i], NAN));
        const double scales[] = {0.5, 0, 0.5};
        for (size_t frame = 0; frame < COUNT(scales); frame++) {
            NOTED("");
            double scale;
            OK(gumption_agent_set_time_scale(agents[i], scales[frame]));
            OK(gumption_agent_time_scale(agents[i], &scale));
            CHECK(scale == scales[frame]);
            OK(i ? gumption_crowd_tick(crowd, 1, NULL, NULL) : gumption_agent_tick(agents[i], 1, NULL, NULL));
        }
        OK(gumption_agent_destroy(agents[i], NULL));
        NOTED("start abort ");
    }
    OK(gumption_crowd_destroy(crowd, NULL));
    OK(gumption_behavior_destroy(behavior));
}

static GumptionAgent survivor;

// By now the thread's own storage is gone, as it is for a C++ program's static destructors.
static void an_agent_is_destroyed_as_the_program_ends(void) {
    OK(gumption_agent_destroy(survivor, NULL));
    NOTED("start abort ");
    CHECK(gumption_agent_destroy(survivor, NULL) == GUMPTION_ERROR_STALE_HANDLE && *gumption_last_error());
}

int main(void) {
    RUN(a_tree_built_in_code_runs_and_is_written);
    RUN(variables_the_entry_and_unbound_tasks);
    RUN(a_reload_keeps_what_it_can);
    RUN(an_update_aborts_only_what_is_bound_anew);
    RUN(a_saved_agent_goes_on_with_its_state);
    RUN(a_crowd_shares_out_its_time_and_is_saved);
    RUN(a_seed_fixes_the_draws);
    RUN(an_agent_has_its_own_time_scale_and_parameters);
    survivor = agent_of("tree main\n work", workshop());
    tick(survivor, 1);
    return atexit(an_agent_is_destroyed_as_the_program_ends);
}
