// Each kind of task, its settings and state, and the blackboard.

#include "check.h"

static bool note_settings(const GumptionCall *call) {
    const GumptionValue *value = call->settings;
    CHECK(call->setting_count == 10 && value[9].type == GUMPTION_TYPE_NONE);
    note("%d %d %g %s %s %g ", value[0].as.boolean, (int)value[1].as.integer, value[2].as.number, value[3].as.text,
         value[4].as.text, value[5].as.seconds);
    note("%g %d %s", value[6].as.vector[2], (int)value[7].as.entity, value[8].as.text);
    return true;
}

static void settings_arrive_typed_and_in_order(void) {
    const char *gaits[] = {"walk", "run"};
    GumptionSettingDef settings[] = {
        gumption_default_setting_def("loud", GUMPTION_TYPE_BOOL),
        gumption_default_setting_def("times", GUMPTION_TYPE_INT),
        gumption_default_setting_def("speed", GUMPTION_TYPE_FLOAT),
        gumption_default_setting_def("line", GUMPTION_TYPE_TEXT),
        gumption_default_setting_def("gait", GUMPTION_TYPE_TEXT),
        gumption_default_setting_def("pause", GUMPTION_TYPE_DURATION),
        gumption_default_setting_def("to", GUMPTION_TYPE_VECTOR),
        gumption_default_setting_def("at", GUMPTION_TYPE_ENTITY),
        gumption_default_setting_def("any", GUMPTION_TYPE_ANY),
        gumption_default_setting_def("spare", GUMPTION_TYPE_INT),
    };
    settings[1].max = 5;
    settings[4].choices = gaits, settings[4].choice_count = COUNT(gaits);
    settings[5].default_value = gumption_duration(0.25);
    settings[9].is_optional = true;
    GumptionTaskDef def = gumption_default_task_def();
    def.settings = settings, def.setting_count = COUNT(settings);
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_instant(registry, "say", note_settings, &def));

    GumptionBehavior behavior;
    GumptionTree wrong = parsed("tree main\n say! loud times=6 speed=2 line=a gait=run to=$to at=$at any=1");
    FAILS(BAD_TREE, "<text>:2:", gumption_behavior_create(wrong, registry, NULL, &behavior));
    OK(gumption_tree_destroy(wrong));

    const char *text = "tree main\n say! loud times=3 speed=2 line=$line gait=RUN to=$to at=$at any=1s..2s";
    GumptionAgent agent = agent_of(text, registry);
    char line[301] = {0}, wanted[400];
    memset(line, 'x', 300);
    OK(gumption_agent_set(agent, "line", gumption_text(line)));
    OK(gumption_agent_set(agent, "to", gumption_vector(1, 2, 3)));
    OK(gumption_agent_set(agent, "at", gumption_entity(7)));
    CHECK(tick(agent, 0) == GUMPTION_SUCCESS);
    snprintf(wanted, sizeof wanted, "1 3 2 %s run 0.25 3 7 1s..2s", line);
    NOTED(wanted);

    OK(gumption_agent_set(agent, "at", gumption_none()));
    CHECK(tick(agent, 0) == GUMPTION_FAILURE);
    GumptionFault fault;
    OK(gumption_agent_take_fault(agent, &fault));
    CHECK(fault.kind == GUMPTION_FAULT_UNSET_KEY && strstr(fault.message, "$at"));
    OK(gumption_agent_take_fault(agent, &fault));
    CHECK(fault.kind == GUMPTION_FAULT_NONE && !fault.message);
    OK(gumption_agent_destroy(agent, NULL));
}

static GumptionStatus dig(const GumptionCall *call) {
    size_t last = *(size_t *)call->task_data - 1;
    unsigned char *state = (unsigned char *)call->state;
    CHECK((uintptr_t)state % 16 == 0 && call->is_first == (state[last] == 0));
    note("%s %s %g/%g ", (char *)call->agent_data, (char *)call->context, call->seconds, call->elapsed);
    return ++state[last] < 3 ? GUMPTION_RUNNING : GUMPTION_SUCCESS;
}

static void stop_digging(const GumptionCall *call) {
    note("%s after %d", (char *)call->context, ((unsigned char *)call->state)[*(size_t *)call->task_data - 1]);
}

static void each_run_has_its_own_state_and_one_abort(void) {
    char ann[] = "ann", bob[] = "bob", day[] = "day", end[] = "end";
    for (size_t size = 1; size <= 1000; size *= 10) {
        GumptionTaskDef def = gumption_default_task_def();
        def.user_data = &size, def.state_size = size;
        GumptionRegistry registry = new_registry();
        OK(gumption_registry_bind_action(registry, "dig", dig, stop_digging, &def));
        GumptionBehavior behavior = behavior_of(parsed("tree main\n dig"), registry);
        GumptionAgentDef options = gumption_default_agent_def();
        options.user_data = ann;
        GumptionAgent first, second = spawned(behavior);
        OK(gumption_agent_create(behavior, &options, &first));
        OK(gumption_agent_set_user_data(second, bob));
        void *data;
        OK(gumption_agent_user_data(second, &data));
        CHECK(data == bob);

        for (int i = 0; i < 5; i++) OK(gumption_agent_tick(first, 0.5, day, NULL));
        OK(gumption_agent_tick(second, 2, day, NULL));
        NOTED("ann day 0.5/0.5 ann day 0.5/1 ann day 0.5/1.5 ann day 0.5/0.5 ann day 0.5/1 bob day 2/2 ");
        OK(gumption_agent_destroy(first, end));
        NOTED("end after 2");
        OK(gumption_agent_reset(second, day));
        OK(gumption_agent_destroy(second, end));
        NOTED("day after 1");
        OK(gumption_behavior_destroy(behavior));
    }
}

static bool count_up(const GumptionCall *call) {
    int64_t before = call->settings[0].type == GUMPTION_TYPE_NONE ? 0 : call->settings[0].as.integer;
    FAILS(WRONG_TYPE, "whole number", gumption_call_write(call, 0, gumption_text("one")));
    FAILS(NOT_FOUND, "setting 1", gumption_call_write(call, 1, gumption_int(1)));
    OK(gumption_call_write(call, 0, gumption_int(before + 1)));
    OK(gumption_agent_set(call->agent, "word", gumption_text("caf\xc3\xa9")));
    return get(call->agent, "n").as.integer == before + 1;
}

static void a_task_writes_its_outputs_and_keys(void) {
    GumptionSettingDef into = gumption_default_setting_def("into", GUMPTION_TYPE_INT);
    into.is_output = true;
    GumptionTaskDef def = gumption_default_task_def();
    def.settings = &into, def.setting_count = 1;
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_instant(registry, "count", count_up, &def));
    GumptionAgent agent = agent_of("tree main\n key $n int\n key $word\n count! into=$n", registry);
    CHECK(get(agent, "n").type == GUMPTION_TYPE_NONE);
    CHECK(tick(agent, 0) == GUMPTION_SUCCESS && tick(agent, 0) == GUMPTION_SUCCESS);
    CHECK(get(agent, "n").as.integer == 2);
    // Lent text may be passed back in.
    OK(gumption_agent_set(agent, "word", get(agent, "word")));
    SAME(get(agent, "word").as.text, "caf\xc3\xa9");
    OK(gumption_agent_destroy(agent, NULL));
}

static bool peek(const GumptionCall *call) {
    GumptionValue text = call->settings[0], number = call->settings[1];
    note("%s ", text.type == GUMPTION_TYPE_NONE ? "none" : text.as.text);
    if (number.type == GUMPTION_TYPE_NONE) note("none");
    else note("%g", number.as.number);
    return true;
}

static void an_output_shows_only_its_declared_type(void) {
    GumptionSettingDef outputs[] = {gumption_default_setting_def("text", GUMPTION_TYPE_TEXT),
                                    gumption_default_setting_def("number", GUMPTION_TYPE_FLOAT)};
    outputs[0].is_output = outputs[1].is_output = true;
    GumptionTaskDef def = gumption_default_task_def();
    def.settings = outputs, def.setting_count = 2;
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_instant(registry, "peek", peek, &def));
    GumptionAgent agent = agent_of("tree main\n key $any initial=3\n peek! $any $any", registry);
    tick(agent, 0);
    NOTED("none 3");
    OK(gumption_agent_set(agent, "any", gumption_text("three")));
    tick(agent, 0);
    NOTED("three none");
    OK(gumption_agent_destroy(agent, NULL));
}

static bool foes(const GumptionCall *call, size_t index, GumptionValue *target) {
    (void)call;
    *target = gumption_entity(10 + index);
    return index < 3;
}

static double threat(const GumptionCall *call) {
    return call->settings[0].as.entity == 11 ? 0.9 : 0.2;
}

static void a_utility_node_scores_each_target(void) {
    GumptionSettingDef of = gumption_default_setting_def("of", GUMPTION_TYPE_ENTITY);
    GumptionTaskDef def = gumption_default_task_def();
    def.settings = &of, def.setting_count = 1;
    GumptionRegistry registry = workshop();
    OK(gumption_registry_bind_scorer(registry, "threat", threat, &def));
    OK(gumption_registry_bind_targets(registry, "foes", foes, NULL));
    const char *text = "tree main\n utility\n  option hit each=foes into=$foe\n   consider threat of=$foe\n   work";
    GumptionAgent agent = agent_of(text, registry);
    CHECK(tick(agent, 1) == GUMPTION_RUNNING && get(agent, "foe").as.entity == 11);
    OK(gumption_agent_destroy(agent, NULL));
}

static int32_t take_turns(const GumptionCall *call, const GumptionQuestion *question) {
    int32_t *turns = (int32_t *)call->state;
    note("%d:%d@%g ", (int)question->cue, question->child, question->clock);
    if (question->cue == GUMPTION_CUE_START) return (*turns)++ % question->children;
    return question->cue == GUMPTION_CUE_SUCCEEDED ? GUMPTION_NEXT_SUCCESS : GUMPTION_NEXT_FAILURE;
}

static void a_composite_names_its_children(void) {
    GumptionTaskDef def = gumption_default_task_def();
    def.state_size = sizeof(int32_t);
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_composite(registry, "turns", take_turns, &def));
    GumptionAgent agent = agent_of("tree main\n turns\n  success\n  failure", registry);
    CHECK(tick(agent, 1) == GUMPTION_SUCCESS && tick(agent, 1) == GUMPTION_FAILURE);
    NOTED("0:-1@1 2:0@1 0:-1@2 3:1@2 ");
    OK(gumption_agent_destroy(agent, NULL));
}

static GumptionStatus doze(const GumptionCall *call) {
    note("doze %g ", call->seconds);
    FAILS(BAD_NUMBER, "-1", gumption_call_sleep(call, -1));
    OK(gumption_call_sleep(call, call->is_first ? 2 : INFINITY));
    OK(gumption_call_explain(call, "overslept"));
    return call->elapsed < 10 ? GUMPTION_RUNNING : GUMPTION_FAILURE;
}

static void an_action_sleeps_and_says_why_it_fails(void) {
    GumptionTaskDef def = gumption_default_task_def();
    def.may_sleep = def.gives_reasons = true;
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_action(registry, "doze", doze, NULL, &def));
    GumptionAgent agent = agent_of("tree main\n sequence\n  doze @nap", registry);
    double seconds;
    tick(agent, 1);
    OK(gumption_agent_idle_time(agent, &seconds));
    CHECK(seconds == 2);
    for (int i = 0; i < 10; i++) tick(agent, 1);
    NOTED("doze 1 doze 2 ");
    OK(gumption_agent_next_due(agent, &seconds));
    CHECK(seconds == INFINITY);
    GumptionFailure failure;
    OK(gumption_agent_failure(agent, &failure));
    CHECK(!failure.reason);

    OK(gumption_agent_wake(agent));
    CHECK(tick(agent, 1) == GUMPTION_FAILURE);
    OK(gumption_agent_failure(agent, &failure));
    note("%s %s %s %d", failure.reason, failure.place.label, failure.place.path, (int)failure.place.line);
    NOTED("doze 9 overslept nap sequence/@nap 3");
    OK(gumption_agent_destroy(agent, NULL));
}

static bool refuse(const GumptionCall *call) {
    OK(gumption_call_explain(call, "locked"));
    return false;
}

static void a_condition_says_why_it_fails(void) {
    GumptionTaskDef def = gumption_default_task_def();
    def.gives_reasons = true;
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_condition(registry, "open", refuse, &def));
    GumptionAgent agent = agent_of("tree main\n open?", registry);
    GumptionFailure failure;
    CHECK(tick(agent, 1) == GUMPTION_FAILURE);
    OK(gumption_agent_failure(agent, &failure));
    SAME(failure.reason, "locked");
    OK(gumption_agent_destroy(agent, NULL));
}

static void a_budget_suspends_and_a_branch_resets_alone(void) {
    GumptionAgent agent = agent_of("tree main\n parallel\n  work @left\n  work\n  wait 9s", workshop());
    GumptionTickOptions options = gumption_default_tick_options();
    options.budget = 1;
    bool is_suspended = true;
    int calls = 0;
    for (; is_suspended; calls++) {
        OK(gumption_agent_tick_with(agent, 0, NULL, &options, NULL));
        OK(gumption_agent_is_suspended(agent, &is_suspended));
    }
    CHECK(calls > 2);
    OK(gumption_agent_reset_node(agent, "left", NULL));
    note_active(agent);
    tick(agent, 1);
    NOTED("start start abort [work wait]start work ");
    OK(gumption_agent_destroy(agent, NULL));
}

static void agents_share_a_board(void) {
    GumptionBehavior behavior = behavior_of(parsed("tree main\n key $n int shared\n set $n += 1"), new_registry());
    GumptionAgent first = spawned(behavior), second = spawned(behavior);
    GumptionSharedBlackboard board;
    OK(gumption_shared_blackboard_create(&board));
    OK(gumption_agent_share(first, board));
    OK(gumption_agent_share(second, board));
    OK(gumption_shared_blackboard_set(board, "n", gumption_int(40)));
    tick(first, 0), tick(second, 0);
    GumptionValue value;
    OK(gumption_shared_blackboard_get(board, "n", &value));
    CHECK(value.as.integer == 42 && get(first, "n").as.integer == 42);

    GumptionSave save;
    OK(gumption_shared_blackboard_save(board, &save));
    OK(gumption_shared_blackboard_set(board, "n", gumption_none()));
    CHECK(get(first, "n").type == GUMPTION_TYPE_NONE);
    OK(gumption_shared_blackboard_load(board, save, NULL));
    OK(gumption_shared_blackboard_destroy(board));
    CHECK(get(first, "n").as.integer == 42);
    OK(gumption_save_destroy(save));
    OK(gumption_agent_destroy(first, NULL));
    OK(gumption_agent_destroy(second, NULL));
    OK(gumption_behavior_destroy(behavior));
}

static int32_t choose(GumptionSelector selector, double eat, double sleep) {
    double scores[] = {eat, sleep};
    int32_t choice;
    OK(gumption_selector_update(selector, 1, scores, 2, &choice));
    return choice;
}

static void a_selector_needs_a_margin(void) {
    const char *options[] = {"eat", "sleep"};
    GumptionSelectorDef def = gumption_default_selector_def();
    def.options = options, def.option_count = 2;
    GumptionSelector mood;
    OK(gumption_selector_create(&def, &mood));
    CHECK(choose(mood, 0, 0) == GUMPTION_NO_CHOICE && choose(mood, 0.5, 0.4) == 0);
    CHECK(choose(mood, 0.5, 0.55) == 0 && choose(mood, 0.5, 0.7) == 1);

    GumptionSave save;
    int32_t choice;
    OK(gumption_selector_save(mood, &save));
    OK(gumption_selector_reset(mood));
    OK(gumption_selector_choice(mood, &choice));
    CHECK(choice == GUMPTION_NO_CHOICE);
    OK(gumption_selector_load(mood, save, NULL));
    CHECK(choose(mood, 0.55, 0.5) == 1);
    OK(gumption_save_destroy(save));
    OK(gumption_selector_destroy(mood));
}

int main(void) {
    RUN(settings_arrive_typed_and_in_order);
    RUN(each_run_has_its_own_state_and_one_abort);
    RUN(a_task_writes_its_outputs_and_keys);
    RUN(an_output_shows_only_its_declared_type);
    RUN(a_utility_node_scores_each_target);
    RUN(a_composite_names_its_children);
    RUN(an_action_sleeps_and_says_why_it_fails);
    RUN(a_condition_says_why_it_fails);
    RUN(a_budget_suspends_and_a_branch_resets_alone);
    RUN(agents_share_a_board);
    RUN(a_selector_needs_a_margin);
}
