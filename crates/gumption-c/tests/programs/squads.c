// Signals with values, their delivery, claims and shared cooldowns.

#include "check.h"

static GumptionFaultKind fault_of(GumptionAgent agent, const char *words) {
    GumptionFault fault;
    OK(gumption_agent_take_fault(agent, &fault));
    CHECK(fault.kind == GUMPTION_FAULT_NONE || strstr(fault.message, words));
    return fault.kind;
}

static void signals_wait_with_their_values_up_to_the_limit(void) {
    GumptionTree tree = parsed("tree t\n  receive hit into=$damage");
    GumptionRegistry registry = new_registry();
    GumptionBehavior behavior;
    GumptionBehaviorDef def = gumption_default_behavior_def();
    def.signal_limit = 0;
    FAILS(BAD_NUMBER, "signal_limit", gumption_behavior_create(tree, registry, &def, &behavior));
    def.signal_limit = (uint64_t)1 << 32;
    FAILS(BAD_NUMBER, "signal_limit", gumption_behavior_create(tree, registry, &def, &behavior));
    def.signal_limit = 2;
    OK(gumption_behavior_create(tree, registry, &def, &behavior));
    GumptionAgent agent = spawned(behavior);
    for (int damage = 1; damage <= 3; damage++) OK(gumption_agent_signal_with(agent, "hit", gumption_int(damage)));
    CHECK(fault_of(agent, "more than 2") == GUMPTION_FAULT_LOST_SIGNAL);
    while (tick(agent, 1) == GUMPTION_SUCCESS) note("%d ", (int)get(agent, "damage").as.integer);
    NOTED("2 3 ");
    FAILS(NOT_FOUND, "miss", gumption_agent_signal_with(agent, "miss", gumption_int(1)));
    FAILS(BAD_NUMBER, "NaN", gumption_agent_signal_with(agent, "hit", gumption_float(NAN)));
    FAILS(WRONG_TYPE, "key", gumption_agent_signal_with(agent, "hit", gumption_key("damage")));
    OK(gumption_agent_destroy(agent, NULL));
    OK(gumption_behavior_destroy(behavior));
    OK(gumption_registry_destroy(registry));
    OK(gumption_tree_destroy(tree));
}

static GumptionSignal taken(GumptionAgent agent) {
    GumptionSignal signal;
    OK(gumption_agent_take_sent(agent, &signal));
    return signal;
}

static void a_lone_agent_hands_what_it_sends_to_the_game(void) {
    GumptionAgent agent = agent_of("tree t\n"
                                   "  finally\n"
                                   "    sequence\n"
                                   "      send own\n"
                                   "      send help value=\"gate\" to=$friend\n"
                                   "      running\n"
                                   "    send farewell to=squad\n",
                                   new_registry());
    OK(gumption_agent_set(agent, "friend", gumption_entity(77)));
    FAILS(NOT_FOUND, "no signal", gumption_agent_report_undelivered(agent));
    FAILS(UNSUPPORTED, "crowd", gumption_agent_set_entity(agent, 1));
    tick(agent, 1);
    GumptionSignal signal = taken(agent);
    CHECK(signal.to == GUMPTION_TO_ENTITY && signal.entity == 77);
    SAME(signal.name, "help"), SAME(signal.value.as.text, "gate");
    OK(gumption_agent_report_undelivered(agent));
    CHECK(fault_of(agent, "5:") == GUMPTION_FAULT_LOST_SIGNAL);
    FAILS(NOT_FOUND, "no signal", gumption_agent_report_undelivered(agent));
    CHECK(taken(agent).to == GUMPTION_TO_NONE && !taken(agent).name);

    OK(gumption_agent_reset(agent, NULL));
    signal = taken(agent);
    CHECK(signal.to == GUMPTION_TO_SQUAD && signal.value.type == GUMPTION_TYPE_NONE);
    SAME(signal.name, "farewell");
    FAILS(NOT_FOUND, "no signal", gumption_agent_report_undelivered(agent));
    OK(gumption_agent_destroy(agent, NULL));
}

typedef struct {
    GumptionBehavior behavior;
    GumptionCrowd crowd;
    GumptionSharedBlackboard board;
    GumptionAgent agents[5];
} Squad;

static Squad squad_of(const char *text, GumptionRegistry registry, bool is_crowd) {
    Squad squad;
    memset(&squad, 0, sizeof squad);
    squad.behavior = behavior_of(parsed(text), registry);
    OK(gumption_shared_blackboard_create(&squad.board));
    if (is_crowd) OK(gumption_crowd_create(squad.behavior, NULL, &squad.crowd));
    for (int i = 0; i < 5; i++) {
        if (is_crowd) OK(gumption_crowd_spawn(squad.crowd, NULL, &squad.agents[i]));
        if (!is_crowd) squad.agents[i] = spawned(squad.behavior);
        OK(gumption_agent_share(squad.agents[i], squad.board));
    }
    return squad;
}

static void frame(Squad *squad) {
    if (squad->crowd.id) OK(gumption_crowd_tick(squad->crowd, 1, squad, NULL));
    for (int i = 0; i < 5 && !squad->crowd.id; i++) {
        if (squad->agents[i].id) OK(gumption_agent_tick(squad->agents[i], 1, squad, NULL));
    }
}

static void kill_one(Squad *squad, int index) {
    if (squad->agents[index].id) OK(gumption_agent_destroy(squad->agents[index], squad));
    squad->agents[index].id = 0;
}

static void disband(Squad *squad) {
    for (int i = 0; i < 5; i++) kill_one(squad, i);
    if (squad->crowd.id) OK(gumption_crowd_destroy(squad->crowd, squad));
    OK(gumption_shared_blackboard_destroy(squad->board));
    OK(gumption_behavior_destroy(squad->behavior));
}

// Puts a crowd from its own save in its place.
static void save_and_load(Squad *squad, GumptionRemapFn remap) {
    GumptionSave save;
    OK(gumption_crowd_save(squad->crowd, &save));
    if (remap) OK(gumption_save_remap_entities(save, remap, NULL));
    OK(gumption_crowd_destroy(squad->crowd, squad));
    OK(gumption_crowd_from_save(squad->behavior, save, &squad->crowd, NULL));
    OK(gumption_save_destroy(save));
    for (int i = 0; i < 5; i++) {
        squad->agents[i].crowd = squad->crowd;
        if (squad->agents[i].id) OK(gumption_agent_share(squad->agents[i], squad->board));
    }
}

static int index_of(const GumptionCall *call) {
    const Squad *squad = (const Squad *)call->context;
    int index = 0;
    while (squad->agents[index].id != call->agent.id) index++;
    return index;
}

static void say(const GumptionCall *call) {
    note("%d:%d ", index_of(call), (int)call->settings[0].as.integer);
}

static GumptionRegistry talkers(void) {
    GumptionRegistry registry = new_registry();
    GumptionSettingDef number = gumption_default_setting_def("number", GUMPTION_TYPE_INT);
    GumptionTaskDef def = gumption_default_task_def();
    def.settings = &number, def.setting_count = 1;
    OK(gumption_registry_bind_sure_instant(registry, "say", say, &def));
    return registry;
}

static const char *RELAY = "tree t\n"
                           "  sequence\n"
                           "    await baton into=$n\n"
                           "    say! $n\n"
                           "    send baton value=($n + 1) to=$next\n";

static uint64_t doubled(uint64_t entity, void *context) {
    (void)context;
    return entity * 2;
}

static void a_crowd_delivers_to_handles_or_to_the_games_entities(void) {
    for (int has_entities = 0; has_entities < 2; has_entities++) {
        Squad squad = squad_of(RELAY, talkers(), true);
        for (int i = 0; i < 5; i++) {
            uint64_t entity;
            if (has_entities) OK(gumption_agent_set_entity(squad.agents[i], 100 + (uint64_t)i));
            OK(gumption_agent_entity(squad.agents[i], &entity));
            CHECK(entity == (has_entities ? 100 + (uint64_t)i : squad.agents[i].id));
            OK(gumption_agent_set(squad.agents[(i + 4) % 5], "next", gumption_entity(entity)));
        }
        GumptionSignal signal;
        FAILS(UNSUPPORTED, "delivers", gumption_agent_take_sent(squad.agents[0], &signal));
        OK(gumption_agent_signal_with(squad.agents[0], "baton", gumption_int(10)));
        frame(&squad), frame(&squad);
        NOTED("0:10 1:11 ");
        save_and_load(&squad, has_entities ? doubled : NULL);
        kill_one(&squad, 4);
        for (int i = 0; i < 4; i++) frame(&squad);
        NOTED("2:12 3:13 ");
        CHECK(fault_of(squad.agents[2], "") == GUMPTION_FAULT_NONE);
        CHECK(fault_of(squad.agents[3], "has no agent") == GUMPTION_FAULT_LOST_SIGNAL);
        disband(&squad);
    }
}

static void the_squad_hears_of_a_death(void) {
    Squad squad = squad_of("tree t\n"
                           "  finally\n"
                           "    repeat\n"
                           "      sequence\n"
                           "        await down into=$n\n"
                           "        say! $n\n"
                           "    send down value=7 to=squad\n",
                           talkers(), true);
    GumptionSharedBlackboard others;
    OK(gumption_shared_blackboard_create(&others));
    OK(gumption_agent_share(squad.agents[4], others));
    frame(&squad);
    kill_one(&squad, 1);
    frame(&squad);
    NOTED("0:7 2:7 3:7 ");
    disband(&squad);
    OK(gumption_shared_blackboard_destroy(others));
}

static void note_attackers(Squad *squad) {
    frame(squad);
    for (int i = 0; i < 5; i++) {
        bool attacks = false;
        if (squad->agents[i].id) OK(gumption_agent_is_in_state(squad->agents[i], "attacking", &attacks));
        if (attacks) note("%d", i);
    }
    note(" ");
}

static void five_take_turns_at_two_places(void) {
    const char *fighter = "tree t\n"
                          "  selector\n"
                          "    cooldown 100s\n"
                          "      claim attack slots=2\n"
                          "        states\n"
                          "          state attacking\n"
                          "            wait 3s\n"
                          "    running\n";
    for (int is_crowd = 0; is_crowd < 2; is_crowd++) {
        Squad squad = squad_of(fighter, new_registry(), is_crowd);
        for (int i = 0; i < 3; i++) note_attackers(&squad);
        NOTED("01 01 23 ");
        if (is_crowd) save_and_load(&squad, NULL);
        kill_one(&squad, 2);
        for (int i = 0; i < 3; i++) note_attackers(&squad);
        NOTED("34 4  ");
        disband(&squad);
    }
}

static void one_cooldown_serves_the_squad(void) {
    for (int is_crowd = 0; is_crowd < 2; is_crowd++) {
        Squad squad = squad_of("tree t\n  cooldown 3s name=shout shared\n    say! 1", talkers(), is_crowd);
        frame(&squad);
        kill_one(&squad, 0);
        frame(&squad), frame(&squad);
        NOTED("0:1 ");
        frame(&squad);
        NOTED("1:1 ");
        disband(&squad);
    }
}

static void a_trace_shows_signals_taken_places_asked_for_and_states_left(void) {
    Squad squad = squad_of("tree t\n"
                           "  states\n"
                           "    state idle\n"
                           "      to fight\n"
                           "        receive hit\n"
                           "    state fight\n"
                           "      claim attack slots=2\n"
                           "        running\n",
                           new_registry(), false);
    frame(&squad);
    for (int i = 0; i < 3; i++) {
        GumptionEvent event;
        OK(gumption_agent_set_traced(squad.agents[i], true));
        OK(gumption_agent_signal_with(squad.agents[i], "hit", gumption_int(10 + i)));
        tick(squad.agents[i], 1);
        do {
            OK(gumption_agent_take_event(squad.agents[i], &event));
            if (event.kind == GUMPTION_EVENT_RECEIVED) note("%s %d, ", event.text, (int)event.value.as.integer);
            if (event.kind == GUMPTION_EVENT_LEFT) note("left %s, ", event.place.path);
            if (event.kind == GUMPTION_EVENT_CLAIMED) note("has %s; ", event.text);
            if (event.kind == GUMPTION_EVENT_REFUSED) note("%s held by %s", event.text, event.value.as.text);
            CHECK(event.kind != GUMPTION_EVENT_OTHER);
        } while (event.kind != GUMPTION_EVENT_NONE);
    }
    NOTED("hit 10, left states/idle, has attack; hit 11, left states/idle, has attack; "
          "hit 12, left states/idle, attack held by 0 1");
    disband(&squad);
}

int main(void) {
    RUN(signals_wait_with_their_values_up_to_the_limit);
    RUN(a_lone_agent_hands_what_it_sends_to_the_game);
    RUN(a_crowd_delivers_to_handles_or_to_the_games_entities);
    RUN(the_squad_hears_of_a_death);
    RUN(five_take_turns_at_two_places);
    RUN(one_cooldown_serves_the_squad);
    RUN(a_trace_shows_signals_taken_places_asked_for_and_states_left);
}
