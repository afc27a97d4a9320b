// Every kind of bad argument gets its code and a message, and changes nothing.

#include "check.h"

static const char *const WORKER = "tree main\n key $n int\n work";

// The agent must not have noticed.
static void still_works(GumptionAgent agent) {
    tick(agent, 1);
    OK(gumption_agent_destroy(agent, NULL));
    NOTED("start abort ");
}

// Each object must refuse its handle, null or stale.
#define REFUSES(Type, noun, create, destroy)       \
    do {                                           \
        Type handle, stale;                        \
        memset(&handle, 0, sizeof handle);         \
        FAILS(NULL_HANDLE, noun, destroy);         \
        OK(create);                                \
        OK(destroy);                               \
        FAILS(STALE_HANDLE, noun, destroy);        \
        stale = handle;                            \
        OK(create);                                \
        Type heir = handle;                        \
        handle = stale;                            \
        FAILS(STALE_HANDLE, noun, destroy);        \
        handle.id = UINT64_MAX;                    \
        FAILS(STALE_HANDLE, noun, destroy);        \
        handle = heir;                             \
        OK(destroy);                               \
    } while (0)

static void null_and_stale_handles(void) {
    GumptionTree tree = parsed(WORKER);
    GumptionRegistry registry = workshop();
    GumptionBehavior behavior = behavior_of(parsed(WORKER), workshop());
    GumptionSelectorDef def = gumption_default_selector_def();
    GumptionCrowd crowd;
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    REFUSES(GumptionTree, "tree", gumption_tree_parse(WORKER, &handle), gumption_tree_destroy(handle));
    REFUSES(GumptionTreeFile, "file", gumption_tree_file_create("a", &handle), gumption_tree_file_destroy(handle));
    REFUSES(GumptionRegistry, "registry", gumption_registry_create(&handle), gumption_registry_destroy(handle));
    REFUSES(GumptionBehavior, "behavior", gumption_behavior_create(tree, registry, NULL, &handle),
            gumption_behavior_destroy(handle));
    REFUSES(GumptionAgent, "agent", gumption_agent_create(behavior, NULL, &handle),
            gumption_agent_destroy(handle, NULL));
    REFUSES(GumptionAgent, "agent", gumption_crowd_spawn(crowd, NULL, &handle), gumption_agent_destroy(handle, NULL));
    REFUSES(GumptionCrowd, "crowd", gumption_crowd_create(behavior, NULL, &handle),
            gumption_crowd_destroy(handle, NULL));
    REFUSES(GumptionSharedBlackboard, "board", gumption_shared_blackboard_create(&handle),
            gumption_shared_blackboard_destroy(handle));
    REFUSES(GumptionSelector, "selector", gumption_selector_create(&def, &handle), gumption_selector_destroy(handle));
    REFUSES(GumptionSave, "save", gumption_crowd_save(crowd, &handle), gumption_save_destroy(handle));

    GumptionAgent member;
    OK(gumption_crowd_spawn(crowd, NULL, &member));
    OK(gumption_crowd_destroy(crowd, NULL));
    FAILS(STALE_HANDLE, "crowd", gumption_agent_tick(member, 0, NULL, NULL));
    OK(gumption_behavior_destroy(behavior));
    FAILS(STALE_HANDLE, "behavior", gumption_agent_create(behavior, NULL, &member));
    CHECK(member.id == 0 && member.crowd.id == 0);

    GumptionNodeDef leaf = gumption_default_node_def("success", NULL);
    GumptionNode null = {0, tree}, unknown = {1, tree};
    FAILS(NULL_HANDLE, "node", gumption_node_add(null, &leaf, NULL));
    FAILS(STALE_HANDLE, "node", gumption_node_add(unknown, &leaf, NULL));
    OK(gumption_tree_destroy(tree));
    OK(gumption_registry_destroy(registry));
}

// Other languages keep handles as plain numbers. This runs first, while every object is the first of its type.
static void handles_of_another_type(void) {
    GumptionTree tree = parsed(WORKER);
    GumptionRegistry registry = workshop(), no_registry = {tree.id};
    FAILS(STALE_HANDLE, "registry handle is that of something else", gumption_registry_destroy(no_registry));
    GumptionBehavior behavior = behavior_of(tree, registry);
    GumptionCrowd crowd, no_crowd = {behavior.id};
    GumptionAgent agent = spawned(behavior), member;
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    FAILS(STALE_HANDLE, "crowd handle is that of something else", gumption_crowd_destroy(no_crowd, NULL));

    OK(gumption_crowd_spawn(crowd, NULL, &member));
    member.crowd.id = 0;
    FAILS(STALE_HANDLE, "agent handle is that of something else", gumption_agent_destroy(member, NULL));
    OK(gumption_crowd_destroy(crowd, NULL));
    OK(gumption_behavior_destroy(behavior));
    still_works(agent);
}

static void many_handles_stay_apart(void) {
    GumptionBehavior behavior = behavior_of(parsed(WORKER), workshop());
    GumptionAgent agents[300];
    for (int i = 0; i < 300; i++) OK(gumption_agent_set(agents[i] = spawned(behavior), "n", gumption_int(i)));
    for (int i = 0; i < 300; i++) CHECK(get(agents[i], "n").as.integer == i);
    for (int i = 0; i < 300; i++) OK(gumption_agent_destroy(agents[i], NULL));
    OK(gumption_behavior_destroy(behavior));
}

static void bad_numbers(void) {
    GumptionBehavior behavior = behavior_of(parsed(WORKER), workshop());
    GumptionAgent agent = spawned(behavior), member;
    GumptionCrowd crowd;
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    OK(gumption_crowd_spawn(crowd, NULL, &member));
    const char *options[] = {"eat"};
    GumptionSelectorDef def = gumption_default_selector_def();
    def.options = options, def.option_count = 1;
    GumptionSelector selector, other;
    OK(gumption_selector_create(&def, &selector));

    double wrong[] = {NAN, -1e-12, -1, INFINITY, -INFINITY, 1e10, 1e300}, score = 1;
    for (size_t i = 0; i < COUNT(wrong); i++) {
        int32_t choice;
        FAILS(BAD_NUMBER, "`seconds` is", gumption_agent_tick(agent, wrong[i], NULL, NULL));
        FAILS(BAD_NUMBER, "`seconds` is", gumption_crowd_tick(crowd, wrong[i], NULL, NULL));
        FAILS(BAD_NUMBER, "`seconds` is", gumption_selector_update(selector, wrong[i], &score, 1, NULL));
        FAILS(BAD_NUMBER, "`eat` got the score", gumption_selector_update(selector, 1, &wrong[i], 1, &choice));
        CHECK(choice == GUMPTION_NO_CHOICE);
        FAILS(BAD_NUMBER, "`as.seconds` is", gumption_agent_set(agent, "n", gumption_duration(wrong[i])));
        def.margin = wrong[i], def.hold = 0;
        FAILS(BAD_NUMBER, "margin", gumption_selector_create(&def, &other));
        def.margin = 0, def.hold = wrong[i];
        FAILS(BAD_NUMBER, "`hold` is", gumption_selector_create(&def, &other));
    }
    FAILS(BAD_NUMBER, "2 scores", gumption_selector_update(selector, 1, wrong, 2, NULL));
    FAILS(BAD_NUMBER, "items", gumption_selector_update(selector, 1, wrong, (size_t)-1, NULL));
    FAILS(BAD_NUMBER, "NaN", gumption_agent_set(agent, "n", gumption_float(NAN)));
    FAILS(BAD_NUMBER, "inf", gumption_agent_set(agent, "n", gumption_vector(0, INFINITY, 0)));
    FAILS(BAD_NUMBER, "`frames` is 0", gumption_agent_set_interval(member, 0));
    FAILS(BAD_NUMBER, "`frames` is 256", gumption_agent_set_interval(member, 256));
    FAILS(BAD_NUMBER, "-2 steps", gumption_crowd_set_budget(crowd, -2));
    GumptionTickOptions tick_options = gumption_default_tick_options();
    tick_options.budget = INT64_C(1) << 32;
    FAILS(BAD_NUMBER, "4294967296 steps", gumption_agent_tick_with(agent, 1, NULL, &tick_options, NULL));

    FAILS(UNSUPPORTED, "gumption_crowd_tick", gumption_agent_tick(member, 1, NULL, NULL));
    FAILS(UNSUPPORTED, "gumption_crowd_catch_up", gumption_agent_catch_up(member, NULL, NULL));
    FAILS(UNSUPPORTED, "crowd", gumption_agent_set_interval(agent, 2));
    OK(gumption_selector_destroy(selector));
    int32_t choice;
    FAILS(STALE_HANDLE, "selector", gumption_selector_choice(selector, &choice));
    CHECK(choice == GUMPTION_NO_CHOICE);
    OK(gumption_crowd_destroy(crowd, NULL));
    OK(gumption_behavior_destroy(behavior));
    still_works(agent);
}

static void a_clock_that_runs_over_is_a_fault(void) {
    GumptionAgent agent = agent_of(WORKER, workshop());
    GumptionFault fault;
    CHECK(tick(agent, -0.0) == GUMPTION_RUNNING && tick(agent, 9e9) == GUMPTION_RUNNING);
    CHECK(tick(agent, 9e9) == GUMPTION_FAILURE);
    OK(gumption_agent_take_fault(agent, &fault));
    CHECK(fault.kind == GUMPTION_FAULT_TIME_OVERFLOW);
    NOTED("start work abort ");
    still_works(agent);
}

static void bad_enums(void) {
    GumptionAgent agent = agent_of(WORKER, workshop());
    GumptionValue value = gumption_int(1);
    int wrong[] = {-1, GUMPTION_TYPE_ANY, GUMPTION_TYPE_ANY + 1};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        memcpy(&value.type, &wrong[i], sizeof value.type);
        FAILS(BAD_ENUM, "", gumption_agent_set(agent, "n", value));
    }
#ifndef __cplusplus
    GumptionTree tree = parsed(WORKER);
    size_t size;
    FAILS(BAD_ENUM, "4 is not a GumptionFormat", gumption_tree_to_bytes(tree, 4, NULL, 0, &size));
    OK(gumption_tree_destroy(tree));
    SAME(gumption_result_name((GumptionResult)-1), "unknown");
#endif
    SAME(gumption_result_name(GUMPTION_ERROR_REENTRY), "reentry");
    SAME(gumption_result_name(GUMPTION_ERROR_PANIC), "panic");
    still_works(agent);
}

static void bad_text_and_null_pointers(void) {
    GumptionAgent agent = agent_of(WORKER, workshop());
    GumptionRegistry registry = new_registry();
    GumptionTree tree;
    GumptionNode node;
    GumptionSave save;
    size_t count;
    FAILS(BAD_TEXT, "`text` is not UTF-8 from byte 8", gumption_tree_parse("tree caf\xe9", &tree));
    FAILS(BAD_TEXT, "`key`", gumption_agent_set(agent, "\xff", gumption_int(1)));
    FAILS(BAD_TEXT, "`as.text`", gumption_agent_set(agent, "n", gumption_text("\xc3")));
    FAILS(BAD_TEXT, "`name`", gumption_registry_bind_action(registry, "\xed\xa0\x80", work, NULL, NULL));
    FAILS(NULL_POINTER, "`text`", gumption_tree_parse(NULL, &tree));
    FAILS(NULL_POINTER, "`tree`", gumption_tree_parse(WORKER, NULL));
    FAILS(NULL_POINTER, "`path`", gumption_tree_load(NULL, &tree));
    FAILS(NULL_POINTER, "`bytes`", gumption_save_from_bytes(NULL, 1, &save));
    FAILS(NULL_POINTER, "`def`", gumption_tree_create(NULL, &node));
    FAILS(NULL_POINTER, "`function`", gumption_registry_bind_action(registry, "work", NULL, stop, NULL));
    FAILS(NULL_POINTER, "`as.text`", gumption_agent_set(agent, "n", gumption_text(NULL)));
    FAILS(NULL_POINTER, "`value`", gumption_agent_get(agent, "n", NULL));
    FAILS(NULL_POINTER, "`buffer`", gumption_agent_active(agent, NULL, 1, &count));
    FAILS(NULL_POINTER, "`count`", gumption_agent_active(agent, NULL, 0, NULL));
    FAILS(NULL_POINTER, "`call`", gumption_call_sleep(NULL, 1));
    OK(gumption_registry_destroy(registry));
    still_works(agent);
}

static void short_buffers(void) {
    GumptionAgent agent = agent_of("tree main\n parallel\n  wait 1s\n  running", new_registry());
    tick(agent, 0);
    // On the heap, so that valgrind sees a write past the end.
    GumptionPlace *one = (GumptionPlace *)malloc(sizeof *one);
    size_t count;
    FAILS(SHORT_BUFFER, "room for 2", gumption_agent_active(agent, one, 1, &count));
    CHECK(count == 2 && strcmp(one->name, "wait") == 0);
    GumptionSave save;
    OK(gumption_agent_save(agent, &save));
    FAILS(SHORT_BUFFER, "", gumption_save_to_bytes(save, one, sizeof *one, &count));
    CHECK(count > sizeof *one);
    free(one);
    OK(gumption_save_destroy(save));
    OK(gumption_agent_destroy(agent, NULL));
}

static bool agree(const GumptionCall *call) {
    return call != NULL;
}

static void bad_options(void) {
    GumptionRegistry registry = new_registry();
    GumptionTaskDef def;
#define BIND gumption_registry_bind_condition(registry, "agree", agree, &def)
    memset(&def, 0, sizeof def);
    FAILS(BAD_DEF, "gumption_default_task_def", BIND);
    def = gumption_default_task_def(), def.reserved[0] = 1;
    FAILS(BAD_DEF, "this version", BIND);
    def = gumption_default_task_def(), def.reserved_flags[5] = 1;
    FAILS(BAD_DEF, "this version", BIND);
    def = gumption_default_task_def(), def.state_size = 4;
    FAILS(BAD_DEF, "`state_size`", BIND);
    def.state_size = (size_t)-1;
    FAILS(BAD_NUMBER, "`state_size`", BIND);
    def = gumption_default_task_def(), def.may_sleep = true;
    FAILS(BAD_DEF, "`may_sleep`", BIND);

    GumptionSettingDef settings[2];
    def = gumption_default_task_def(), def.setting_count = 2;
    FAILS(NULL_POINTER, "`settings`", BIND);
    def.settings = settings;
    settings[0] = settings[1] = gumption_default_setting_def("range", GUMPTION_TYPE_FLOAT);
    FAILS(BAD_DEF, "repeated", BIND);
    settings[0].min = NAN;
    FAILS(BAD_NUMBER, "`range` cannot be from NaN", BIND);
    settings[0].min = 0, settings[0].type = GUMPTION_TYPE_DURATION;
    FAILS(BAD_DEF, "only numbers have bounds", BIND);
    settings[0] = gumption_default_setting_def("to", GUMPTION_TYPE_KEY);
    FAILS(BAD_ENUM, "GUMPTION_TYPE_KEY", BIND);
    FAILS(NOT_FOUND, "no task `agree`", gumption_registry_unbind(registry, "agree"));
    OK(gumption_registry_destroy(registry));
}

static void wrong_names_types_and_files(void) {
    GumptionAgent agent = agent_of(WORKER, workshop());
    GumptionValue value;
    FAILS(NOT_FOUND, "no key `m`", gumption_agent_get(agent, "m", &value));
    FAILS(NOT_FOUND, "no key `$m`", gumption_agent_set(agent, "m", gumption_int(1)));
    FAILS(WRONG_TYPE, "whole number", gumption_agent_set(agent, "n", gumption_bool(true)));
    FAILS(WRONG_TYPE, "setting", gumption_agent_set(agent, "n", gumption_key("n")));
    FAILS(NOT_FOUND, "no signal `hit`", gumption_agent_signal(agent, "hit"));
    FAILS(NOT_FOUND, "no label `top`", gumption_agent_reset_node(agent, "top", NULL));

    GumptionNodeDef def = gumption_default_node_def("sequnce", NULL);
    GumptionNode root, child;
    FAILS(NOT_FOUND, "`sequnce`", gumption_tree_create(&def, &root));
    def.kind = "sequence";
    OK(gumption_tree_create(&def, &root));
    OK(gumption_node_add(root, &def, &child));
    FAILS(UNSUPPORTED, "root", gumption_node_add_parameter(child, "p", gumption_none()));
    FAILS(NOT_FOUND, "`other`", gumption_tree_set_main(root.tree, "other"));
    FAILS(NOT_FOUND, "`rest`", gumption_tree_resolve(root.tree, "rest", gumption_int(1)));
    OK(gumption_tree_destroy(root.tree));

    GumptionTree tree;
    GumptionSave save;
    FAILS(IO, "cannot read missing.bt", gumption_tree_load("missing.bt", &tree));
    FAILS(IO, "cannot read missing.save", gumption_save_read("missing.save", &save));
    FAILS(BAD_TREE, "<text>:2:", gumption_tree_parse("tree main\n wait \"1s", &tree));
    FAILS(BAD_SAVE, "not a gumption save", gumption_save_from_bytes(NULL, 0, &save));
    still_works(agent);
}

// Programs hold these by value, so a new field must take the place of reserved room.
static void sizes_never_change(void) {
    if (sizeof(void *) != 8) return;
    CHECK(sizeof(GumptionAgent) == 16);
    CHECK(sizeof(GumptionValue) == 24);
    CHECK(sizeof(GumptionSetting) == 32);
    CHECK(sizeof(GumptionNodeDef) == 112);
    CHECK(sizeof(GumptionSettingDef) == 144);
    CHECK(sizeof(GumptionTaskDef) == 112);
    CHECK(sizeof(GumptionBehaviorDef) == 88);
    CHECK(sizeof(GumptionAgentDef) == 80);
    CHECK(sizeof(GumptionTickOptions) == 72);
    CHECK(sizeof(GumptionCrowdDef) == 80);
    CHECK(sizeof(GumptionSelectorDef) == 96);
    CHECK(sizeof(GumptionPlace) == 64);
    CHECK(sizeof(GumptionFailure) == 72);
    CHECK(sizeof(GumptionFault) == 48);
    CHECK(sizeof(GumptionFrame) == 48);
    CHECK(sizeof(GumptionCarryover) == 48);
    CHECK(sizeof(GumptionSignal) == 80);
    CHECK(sizeof(GumptionEvent) == 144);
    // A program need not copy padding, so no option may lie in what once was that.
    CHECK(offsetof(GumptionTaskDef, may_draw) == 112 - 64);
    CHECK(offsetof(GumptionBehaviorDef, signal_limit) == 88 - 64);
}

int main(void) {
    SAME(gumption_last_error(), "");
    CHECK(strchr(gumption_version(), '.'));
    RUN(sizes_never_change);
    RUN(handles_of_another_type);
    RUN(null_and_stale_handles);
    RUN(many_handles_stay_apart);
    RUN(bad_numbers);
    RUN(a_clock_that_runs_over_is_a_fault);
    RUN(bad_enums);
    RUN(bad_text_and_null_pointers);
    RUN(short_buffers);
    RUN(bad_options);
    RUN(wrong_names_types_and_files);
}
