// States, pauses, draws from a task, and traces.

#include "check.h"

static GumptionStatus climb(const GumptionCall *call) {
    int *rungs = (int *)call->state;
    note("%sclimb %d at %g ", call->was_paused ? "again " : "", ++*rungs, call->elapsed);
    return GUMPTION_RUNNING;
}

static void hold_on(const GumptionCall *call) {
    note("hold %d ", *(int *)call->state);
}

static const char *STUNNABLE = "tree t\n  pause\n    sequence\n      on stun\n      wait 2s\n      failure\n    climb";

static GumptionRegistry ladder(GumptionPauseFn on_pause) {
    GumptionRegistry registry = new_registry();
    GumptionTaskDef def = gumption_default_task_def();
    def.state_size = sizeof(int);
    OK(gumption_registry_bind_pausable_action(registry, "climb", climb, stop, on_pause, &def));
    return registry;
}

static void a_paused_action_is_told_once_and_goes_on_with_its_state(void) {
    for (int has_handler = 0; has_handler < 2; has_handler++) {
        GumptionAgent agent = agent_of(STUNNABLE, ladder(has_handler ? hold_on : NULL));
        tick(agent, 1);
        NOTED("climb 1 at 1 ");
        OK(gumption_agent_signal(agent, "stun"));
        tick(agent, 0.5), tick(agent, 0.5);
        NOTED(has_handler ? "hold 1 " : "");
        tick(agent, 2), tick(agent, 1);
        NOTED("again climb 2 at 2 climb 3 at 3 ");
        OK(gumption_agent_signal(agent, "stun"));
        tick(agent, 1);
        OK(gumption_agent_destroy(agent, NULL));
        NOTED(has_handler ? "hold 3 abort " : "abort ");
    }
}

static const char *SENTRY = "tree t\n"
                            "  states\n"
                            "    state calm\n"
                            "      to alert\n"
                            "        on noise\n"
                            "      work\n"
                            "    state alert\n"
                            "      enter\n"
                            "        send alarm value=\"gate\" to=squad\n"
                            "      states\n"
                            "        state search\n";

static void the_current_states_can_be_read(void) {
    GumptionAgent agent = agent_of(SENTRY, workshop());
    const char *states[2];
    size_t count;
    bool is_in;
    OK(gumption_agent_states(agent, states, 2, &count));
    CHECK(count == 0);
    tick(agent, 1);
    OK(gumption_agent_is_in_state(agent, "calm", &is_in));
    CHECK(is_in);
    OK(gumption_agent_signal(agent, "noise"));
    tick(agent, 1);
    OK(gumption_agent_is_in_state(agent, "calm", &is_in));
    CHECK(!is_in);
    FAILS(SHORT_BUFFER, "room for 2", gumption_agent_states(agent, states, 1, &count));
    OK(gumption_agent_states(agent, states, 2, &count));
    SAME(states[0], "alert"), SAME(states[1], "search");
    FAILS(NULL_POINTER, "name", gumption_agent_is_in_state(agent, NULL, &is_in));
    OK(gumption_agent_destroy(agent, NULL));
}

static GumptionStatus roll(const GumptionCall *call) {
    double fraction;
    uint64_t face, bits;
    OK(gumption_call_draw_fraction(call, &fraction));
    OK(gumption_call_draw_below(call, 6, &face));
    OK(gumption_call_draw_bits(call, &bits));
    CHECK(fraction >= 0 && fraction < 1 && face < 6);
    FAILS(BAD_NUMBER, "bound", gumption_call_draw_below(call, 0, &face));
    *(uint64_t *)call->context = bits;
    return GUMPTION_RUNNING;
}

static void roll_too_late(const GumptionCall *call) {
    uint64_t bits;
    FAILS(WRONG_CALLBACK, "handler", gumption_call_draw_bits(call, &bits));
    note("refused ");
}

static bool roll_unasked(const GumptionCall *call) {
    uint64_t bits;
    FAILS(UNSUPPORTED, "may_draw", gumption_call_draw_bits(call, &bits));
    return true;
}

static double half(const GumptionCall *call) {
    (void)call;
    return 0.5;
}

static uint64_t rolled(GumptionAgent agent) {
    uint64_t bits = 0;
    OK(gumption_agent_tick(agent, 1, &bits, NULL));
    return bits;
}

static void draws_are_the_agents_own_and_are_saved(void) {
    GumptionRegistry registry = new_registry();
    GumptionTaskDef def = gumption_default_task_def();
    def.may_draw = true;
    FAILS(BAD_DEF, "may_draw", gumption_registry_bind_scorer(registry, "half", half, &def));
    OK(gumption_registry_bind_action(registry, "roll", roll, roll_too_late, &def));
    OK(gumption_registry_bind_condition(registry, "unasked", roll_unasked, NULL));
    GumptionBehavior behavior = behavior_of(parsed("tree t\n  sequence\n    unasked?\n    roll"), registry);
    GumptionAgent first = spawned(behavior), second = spawned(behavior), copy;
    uint64_t before = rolled(first);
    CHECK(before != rolled(second));
    GumptionSave save;
    OK(gumption_agent_save(first, &save));
    OK(gumption_agent_from_save(behavior, save, NULL, &copy, NULL));
    uint64_t after = rolled(first);
    CHECK(after != before && after == rolled(copy));
    OK(gumption_agent_destroy(first, NULL));
    OK(gumption_agent_destroy(second, NULL));
    OK(gumption_agent_destroy(copy, NULL));
    NOTED("refused refused refused ");
    OK(gumption_save_destroy(save));
    OK(gumption_behavior_destroy(behavior));
}

static void note_events(GumptionAgent agent) {
    notes[0] = 0;
    for (;;) {
        GumptionEvent event;
        OK(gumption_agent_take_event(agent, &event));
        if (event.kind == GUMPTION_EVENT_NONE) return;
        if (event.kind == GUMPTION_EVENT_ENTERED) note("in %s, ", event.text);
        if (event.kind == GUMPTION_EVENT_FOLLOWED) note("line %d to %s, ", (int)event.place.line, event.text);
        if (event.kind == GUMPTION_EVENT_SENT) note("%s %s, ", event.text, event.value.as.text);
        if (event.kind == GUMPTION_EVENT_TICKED) note("%s %g, ", event.place.name, event.value.as.seconds);
        if (event.kind == GUMPTION_EVENT_ABORTED) note("aborted %s, ", event.place.name);
        if (event.kind == GUMPTION_EVENT_PAUSED) note("paused %s, ", event.place.name);
        if (event.kind == GUMPTION_EVENT_RESET) note("reset, ");
    }
}

static void a_trace_shows_states_and_signals_in_a_crowd(void) {
    GumptionBehavior behavior = behavior_of(parsed(SENTRY), workshop());
    GumptionCrowd crowd;
    GumptionAgent agent;
    GumptionEvent event;
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    OK(gumption_crowd_spawn(crowd, NULL, &agent));
    FAILS(UNSUPPORTED, "set_traced", gumption_agent_take_event(agent, &event));
    OK(gumption_agent_set_traced(agent, true));
    OK(gumption_crowd_tick(crowd, 0.5, NULL, NULL));
    note_events(agent);
    NOTED("in calm, work 0.5, ");
    OK(gumption_agent_signal(agent, "noise"));
    OK(gumption_crowd_tick(crowd, 0.5, NULL, NULL));
    note_events(agent);
    NOTED("line 4 to alert, aborted work, in alert, alarm gate, in search, ");
    OK(gumption_agent_set_traced(agent, false));
    FAILS(UNSUPPORTED, "set_traced", gumption_agent_take_event(agent, &event));
    OK(gumption_crowd_destroy(crowd, NULL));
    OK(gumption_behavior_destroy(behavior));
}

static void a_trace_shows_pauses_and_resets_and_counts_what_it_drops(void) {
    GumptionAgent agent = agent_of(STUNNABLE, ladder(NULL));
    tick(agent, 1);
    OK(gumption_agent_set_traced(agent, true));
    OK(gumption_agent_signal(agent, "stun"));
    tick(agent, 1);
    OK(gumption_agent_reset(agent, NULL));
    note_events(agent);
    NOTED("paused climb, aborted wait, aborted climb, reset, ");

    for (int i = 0; i < GUMPTION_MAX_EVENTS + 3; i++) OK(gumption_agent_reset(agent, NULL));
    GumptionEvent event;
    OK(gumption_agent_take_event(agent, &event));
    CHECK(event.lost == 3);
    OK(gumption_agent_take_event(agent, &event));
    CHECK(event.lost == 0);
    OK(gumption_agent_destroy(agent, NULL));
}

int main(void) {
    RUN(a_paused_action_is_told_once_and_goes_on_with_its_state);
    RUN(the_current_states_can_be_read);
    RUN(draws_are_the_agents_own_and_are_saved);
    RUN(a_trace_shows_states_and_signals_in_a_crowd);
    RUN(a_trace_shows_pauses_and_resets_and_counts_what_it_drops);
}
