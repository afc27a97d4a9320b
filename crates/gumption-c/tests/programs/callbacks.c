// What a callback may and may not do, and what other threads may.

#include "check.h"

#include <pthread.h>

typedef enum { CONDITION, INSTANT, TARGETS, SCORER, COMPOSITE, ACTION, ABORT, KINDS } Kind;

// The callback of the kind `culprit` runs `deed`, once.
static Kind culprit;
static void (*deed)(const GumptionCall *call);
static GumptionBehavior behavior;

static bool visit(const GumptionCall *call, Kind kind) {
    void (*due)(const GumptionCall *) = kind == culprit ? deed : NULL;
    if (due) deed = NULL, due(call);
    return true;
}

static bool condition(const GumptionCall *call) { return visit(call, CONDITION); }
static bool instant(const GumptionCall *call) { return visit(call, INSTANT); }
static double scorer(const GumptionCall *call) { return visit(call, SCORER); }
static GumptionStatus action(const GumptionCall *call) { return visit(call, ACTION), work(call); }
static void on_abort(const GumptionCall *call) { visit(call, ABORT), stop(call); }

static bool targets(const GumptionCall *call, size_t index, GumptionValue *target) {
    *target = gumption_int(1);
    return visit(call, TARGETS) && index == 0;
}

static int32_t composite(const GumptionCall *call, const GumptionQuestion *question) {
    return visit(call, COMPOSITE), question->children - 1;
}

// Each tick of it makes every kind of call but the abort.
static const char *const EVERYTHING = "tree main\n key $n int initial=7\n sequence reactive @top\n  test?\n  do!\n"
                                      "  utility\n   option it each=offer into=$it\n    consider score\n"
                                      "    ask reactive\n     act";

static GumptionBehavior everything(void) {
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_condition(registry, "test", condition, NULL));
    OK(gumption_registry_bind_instant(registry, "do", instant, NULL));
    OK(gumption_registry_bind_targets(registry, "offer", targets, NULL));
    OK(gumption_registry_bind_scorer(registry, "score", scorer, NULL));
    OK(gumption_registry_bind_composite(registry, "ask", composite, NULL));
    OK(gumption_registry_bind_action(registry, "act", action, on_abort, NULL));
    return behavior_of(parsed(EVERYTHING), registry);
}

// Does the deed in an agent's second tick, or in the abort as it is destroyed: on its own, and then in a crowd.
static void from(Kind kind, void (*what)(const GumptionCall *call)) {
    for (int in_crowd = 0; in_crowd < 2; in_crowd++) {
        behavior = everything();
        GumptionCrowd crowd;
        GumptionAgent agent;
        OK(gumption_crowd_create(behavior, NULL, &crowd));
        OK(in_crowd ? gumption_crowd_spawn(crowd, NULL, &agent) : gumption_agent_create(behavior, NULL, &agent));
        for (int i = 0; i < 2; i++) {
            culprit = kind, deed = i ? what : NULL;
            OK(in_crowd ? gumption_crowd_tick(crowd, 1, NULL, NULL) : gumption_agent_tick(agent, 1, NULL, NULL));
        }
        if (!in_crowd) OK(gumption_agent_destroy(agent, NULL));
        OK(gumption_crowd_destroy(crowd, NULL));
        OK(gumption_behavior_destroy(behavior));
        CHECK(!deed);
        NOTED("start work abort ");
    }
}

static void from_every_callback(void (*what)(const GumptionCall *call)) {
    for (int kind = 0; kind < KINDS; kind++) from((Kind)kind, what);
}

static void ticking_its_own_agent(const GumptionCall *call) {
    FAILS(REENTRY, "is calling @top/", gumption_agent_tick(call->agent, 0, NULL, NULL));
}

static void destroying_its_own_agent(const GumptionCall *call) {
    FAILS(REENTRY, "is calling @top/", gumption_agent_destroy(call->agent, NULL));
}

static void anything_else_on_its_own_agent(const GumptionCall *call) {
    GumptionSave save = {0};
    FAILS(REENTRY, "", gumption_agent_load(call->agent, save, NULL, NULL));
    FAILS(REENTRY, "", gumption_agent_save(call->agent, &save));
    FAILS(REENTRY, "", gumption_agent_signal(call->agent, "hit"));
    FAILS(REENTRY, "", gumption_agent_reset_node(call->agent, "top", NULL));
}

static void using_its_own_crowd(const GumptionCall *call) {
    GumptionCrowd crowd = call->agent.crowd;
    GumptionAgent neighbour = {call->agent.id + 1, crowd};
    if (!crowd.id) return;
    FAILS(REENTRY, "the crowd is calling", gumption_crowd_tick(crowd, 1, NULL, NULL));
    FAILS(REENTRY, "the crowd is calling", gumption_crowd_destroy(crowd, NULL));
    FAILS(REENTRY, "the crowd is calling", gumption_crowd_spawn(crowd, NULL, NULL));
    FAILS(REENTRY, "the crowd is calling", gumption_agent_reset(neighbour, NULL));
}

static void resetting_its_own_agent(const GumptionCall *call) {
    if (culprit == ACTION) OK(gumption_agent_reset(call->agent, NULL));
    else FAILS(WRONG_CALLBACK, "only an action's tick", gumption_agent_reset(call->agent, NULL));
}

static GumptionStatus give_up(const GumptionCall *call) {
    OK(gumption_agent_reset(call->agent, NULL));
    return work(call);
}

static void a_reset_from_an_action_follows_its_return(void) {
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_action(registry, "quit", give_up, stop, NULL));
    GumptionAgent agent = agent_of("tree main\n quit", registry);
    CHECK(tick(agent, 1) == GUMPTION_RUNNING);
    note_active(agent);
    NOTED("start abort []");
    OK(gumption_agent_destroy(agent, NULL));
}

static void reading_the_active_leaf(const GumptionCall *call) {
    GumptionPlace place;
    size_t count;
    OK(gumption_agent_active(call->agent, &place, 1, &count));
    CHECK(culprit == ABORT ? count == 0 : count == 1 && strcmp(place.name, "act") == 0);
}

static void using_the_blackboard(const GumptionCall *call) {
    CHECK(get(call->agent, "n").as.integer == 7);
    if (culprit == INSTANT || culprit == ACTION) {
        OK(gumption_agent_set(call->agent, "n", gumption_int(8)));
        CHECK(get(call->agent, "n").as.integer == 8);
    } else {
        FAILS(WRONG_CALLBACK, "can write keys", gumption_agent_set(call->agent, "n", gumption_int(8)));
    }
}

static void destroying_and_reloading_its_behavior(const GumptionCall *call) {
    (void)call;
    GumptionTree tree = parsed(EVERYTHING);
    OK(gumption_behavior_reload(behavior, tree));
    OK(gumption_tree_destroy(tree));
    OK(gumption_behavior_destroy(behavior));
    behavior = everything();
}

static void asking_for_what_was_not_bound(const GumptionCall *call) {
    FAILS(UNSUPPORTED, "`gives_reasons`", gumption_call_explain(call, "why"));
    if (culprit == ACTION) FAILS(UNSUPPORTED, "`may_sleep`", gumption_call_sleep(call, 1));
    else FAILS(WRONG_CALLBACK, "can sleep", gumption_call_sleep(call, 1));
}

static bool look_back(const GumptionCall *inner) {
    const GumptionCall *outer = (const GumptionCall *)inner->context;
    ticking_its_own_agent(outer);
    destroying_its_own_agent(outer);
    reading_the_active_leaf(outer);
    using_the_blackboard(outer);
    return true;
}

static void ticking_another_agent(const GumptionCall *call) {
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_condition(registry, "look", look_back, NULL));
    GumptionAgent other = agent_of("tree main\n look?", registry);
    GumptionStatus status;
    OK(gumption_agent_tick(other, 1, (void *)call, &status));
    CHECK(status == GUMPTION_SUCCESS);
    OK(gumption_agent_destroy(other, NULL));
}

static void *intrude(void *pointer) {
    const GumptionCall *call = (const GumptionCall *)pointer;
    GumptionValue value;
    SAME(gumption_last_error(), "");
    FAILS(BUSY, "another thread", gumption_agent_tick(call->agent, 0, NULL, NULL));
    FAILS(BUSY, "another thread", gumption_agent_destroy(call->agent, NULL));
    FAILS(BUSY, "another thread", gumption_agent_reset(call->agent, NULL));
    FAILS(BUSY, "another thread", gumption_agent_get(call->agent, "n", &value));
    FAILS(STALE_HANDLE, "another thread's", gumption_call_sleep(call, 1));
    return NULL;
}

static void another_thread_using_its_agent(const GumptionCall *call) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, intrude, (void *)call) == 0 && pthread_join(thread, NULL) == 0);
}

static const GumptionCall *kept;

static void keep(const GumptionCall *call) { kept = call; }

static void a_call_that_is_kept_goes_stale(void) {
    from(ACTION, keep);
    FAILS(STALE_HANDLE, "the call is over", gumption_call_write(kept, 0, gumption_none()));
}

static void *churn(void *unused) {
    for (int i = 0; i < 200; i++) {
        GumptionAgent agent = spawned(behavior);
        OK(gumption_agent_set(agent, "n", gumption_int(i)));
        tick(agent, 1);
        CHECK(get(agent, "n").as.integer == i + 1);
        OK(gumption_agent_destroy(agent, NULL));
        FAILS(STALE_HANDLE, "agent", gumption_agent_tick(agent, 1, NULL, NULL));
    }
    return unused;
}

static void threads_share_a_behavior(void) {
    const char *text = "tree main\n set $n += 1";
    GumptionTree tree = parsed(text);
    behavior = behavior_of(parsed(text), new_registry());
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, churn, NULL) == 0);
    for (int i = 0; i < 10; i++) OK(gumption_behavior_reload(behavior, tree));
    for (int i = 0; i < 4; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    OK(gumption_tree_destroy(tree));
    OK(gumption_behavior_destroy(behavior));
}

// In C++ an enum can hold only what fits in the bits of its values.
static GumptionStatus no_status(const GumptionCall *call) { return (void)call, (GumptionStatus)3; }

static int32_t no_child(const GumptionCall *call, const GumptionQuestion *question) {
    return (void)call, question->children;
}

static bool no_target(const GumptionCall *call, size_t index, GumptionValue *target) {
    return (void)call, (void)index, (void)target, true;
}

static double no_score(const GumptionCall *call) { return (void)call, NAN; }

static GumptionAgent fool(const char *branch) {
    char text[200];
    snprintf(text, sizeof text, "tree main\n selector\n  %s\n  work", branch);
    GumptionRegistry registry = workshop();
    OK(gumption_registry_bind_action(registry, "act", no_status, NULL, NULL));
    OK(gumption_registry_bind_composite(registry, "ask", no_child, NULL));
    OK(gumption_registry_bind_targets(registry, "offer", no_target, NULL));
    OK(gumption_registry_bind_scorer(registry, "score", no_score, NULL));
    return agent_of(text, registry);
}

static void a_bad_answer_is_failure_and_the_tick_goes_on(void) {
    const char *cases[][2] = {
        {"act", "selector/act[0] gave a bad answer: 3 is not a GumptionStatus"},
        {"ask\n   success", "no child 1"},
        {"utility\n   option it each=offer into=$it\n    success", "no target"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        GumptionAgent agent = fool(cases[i][0]);
        GumptionStatus status;
        FAILS(BAD_ANSWER, cases[i][1], gumption_agent_tick(agent, 1, NULL, &status));
        CHECK(status == GUMPTION_RUNNING);
        OK(gumption_agent_destroy(agent, NULL));
        NOTED("start abort ");
    }
    GumptionAgent agent = fool("utility\n   option it\n    consider score\n    success");
    GumptionFault fault;
    CHECK(tick(agent, 1) == GUMPTION_RUNNING);
    OK(gumption_agent_take_fault(agent, &fault));
    CHECK(fault.kind == GUMPTION_FAULT_BAD_SCORE);
    OK(gumption_agent_destroy(agent, NULL));
}

#define FROM_EVERY_CALLBACK(what) (puts(#what), fflush(stdout), from_every_callback(what))

int main(void) {
    FROM_EVERY_CALLBACK(ticking_its_own_agent);
    FROM_EVERY_CALLBACK(destroying_its_own_agent);
    FROM_EVERY_CALLBACK(anything_else_on_its_own_agent);
    FROM_EVERY_CALLBACK(using_its_own_crowd);
    FROM_EVERY_CALLBACK(resetting_its_own_agent);
    FROM_EVERY_CALLBACK(reading_the_active_leaf);
    FROM_EVERY_CALLBACK(using_the_blackboard);
    FROM_EVERY_CALLBACK(destroying_and_reloading_its_behavior);
    FROM_EVERY_CALLBACK(asking_for_what_was_not_bound);
    FROM_EVERY_CALLBACK(ticking_another_agent);
    FROM_EVERY_CALLBACK(another_thread_using_its_agent);
    RUN(a_reset_from_an_action_follows_its_return);
    RUN(a_call_that_is_kept_goes_stale);
    RUN(threads_share_a_behavior);
    RUN(a_bad_answer_is_failure_and_the_tick_goes_on);
}
