// Plays scenarios. It reads their commands, which `scenarios.rs` writes, and prints a line of events for each tick.
//
// Its argument says how: "alone", "stepwise" at one step a call, "crowd", or "saved" and loaded before each tick.

#include "check.h"

typedef struct {
    char name[64];
    // Statuses, scores or targets.
    char answers[64][32];
    size_t count, calls;
} Script;

static Script scripts[64];
static size_t script_count;
static const char *mode;
static GumptionTree tree;
static GumptionRegistry registry;
static GumptionBehavior behavior;
static GumptionCrowd crowd;
static GumptionAgent agent;

static const char *answer(const GumptionCall *call) {
    Script *script = (Script *)call->task_data;
    CHECK(script->count > 0);
    return script->answers[script->calls++ % script->count];
}

static const char *name_of(const GumptionCall *call) {
    return ((Script *)call->task_data)->name;
}

// A call with no context is no part of the scenario, and prints nothing.
static bool verdict(const GumptionCall *call, const char *verb) {
    const char *letter = answer(call);
    if (call->context) printf("%s %s %s;", verb, name_of(call), letter);
    return *letter == 'S';
}

static bool condition(const GumptionCall *call) { return verdict(call, "test"); }
static bool instant(const GumptionCall *call) { return verdict(call, "do"); }
static void sure(const GumptionCall *call) { CHECK(instant(call)); }

static GumptionStatus action(const GumptionCall *call) {
    const char *letter = answer(call);
    printf("%s %s %.15gms %s;", call->is_first ? "start" : "tick", name_of(call), call->seconds * 1000, letter);
    return *letter == 'S' ? GUMPTION_SUCCESS : *letter == 'F' ? GUMPTION_FAILURE : GUMPTION_RUNNING;
}

static void on_abort(const GumptionCall *call) {
    if (call->context) printf("abort %s;", name_of(call));
}

static double scorer(const GumptionCall *call) {
    printf("score %s;", name_of(call));
    return atof(answer(call));
}

static bool targets(const GumptionCall *call, size_t index, GumptionValue *target) {
    Script *script = (Script *)call->task_data;
    if (index == script->count) return false;
    printf("offer %s \"%s\";", script->name, script->answers[index]);
    *target = gumption_text(script->answers[index]);
    return true;
}

static const char *word(void) {
    static char text[64];
    CHECK(scanf("%63s", text) == 1);
    return text;
}

static void read_script(void) {
    CHECK(script_count < COUNT(scripts));
    Script *script = &scripts[script_count++];
    CHECK(scanf("%63s %zu", script->name, &script->count) == 2 && script->count <= COUNT(script->answers));
    for (size_t i = 0; i < script->count; i++) CHECK(scanf("%31s", script->answers[i]) == 1);
    script->calls = 0;
}

// Binds the last script as a task of one kind.
static void bind_script(const char *kind) {
    GumptionTaskDef def = gumption_default_task_def();
    const char *name = scripts[script_count - 1].name;
    def.user_data = &scripts[script_count - 1], def.ignores_settings = true;
    if (!strcmp(kind, "condition")) OK(gumption_registry_bind_condition(registry, name, condition, &def));
    else if (!strcmp(kind, "instant")) OK(gumption_registry_bind_instant(registry, name, instant, &def));
    else if (!strcmp(kind, "sure")) OK(gumption_registry_bind_sure_instant(registry, name, sure, &def));
    else if (!strcmp(kind, "scorer")) OK(gumption_registry_bind_scorer(registry, name, scorer, &def));
    else if (!strcmp(kind, "targets")) OK(gumption_registry_bind_targets(registry, name, targets, &def));
    else OK(gumption_registry_bind_action(registry, name, action, on_abort, &def));
}

static void start(void) {
    GumptionBehaviorDef def = gumption_default_behavior_def();
    def.budget = !strcmp(mode, "stepwise") ? 1 : 1000000;
    OK(gumption_behavior_create(tree, registry, &def, &behavior));
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    if (!strcmp(mode, "crowd")) OK(gumption_crowd_spawn(crowd, NULL, &agent));
    else agent = spawned(behavior);
}

static void end(void) {
    OK(gumption_agent_destroy(agent, NULL));
    OK(gumption_crowd_destroy(crowd, NULL));
    OK(gumption_behavior_destroy(behavior));
    OK(gumption_registry_destroy(registry));
    OK(gumption_tree_destroy(tree));
}

static void save_and_load(void) {
    GumptionSave save;
    OK(gumption_agent_save(agent, &save));
    // The aborts and clean-ups of the agent that is replaced are no part of the scenario.
    static Script before[COUNT(scripts)];
    memcpy(before, scripts, script_count * sizeof *scripts);
    OK(gumption_agent_load(agent, save, NULL, NULL));
    memcpy(scripts, before, script_count * sizeof *scripts);
    OK(gumption_save_destroy(save));
}

static void play(double seconds) {
    if (!strcmp(mode, "saved")) save_and_load();
    OK(agent.crowd.id ? gumption_crowd_tick(crowd, seconds, stdout, NULL)
                      : gumption_agent_tick(agent, seconds, stdout, NULL));
    for (bool is_suspended;;) {
        OK(gumption_agent_is_suspended(agent, &is_suspended));
        if (!is_suspended) break;
        OK(gumption_agent_tick(agent, 0, stdout, NULL));
    }
    const char *statuses[] = {"failure", "success", "running"};
    GumptionStatus status;
    GumptionPlace places[64];
    size_t count;
    OK(gumption_agent_status(agent, &status));
    OK(gumption_agent_active(agent, places, COUNT(places), &count));
    printf("|%s|", statuses[status]);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(places[i].name, "wait") && strcmp(places[i].name, "running")) printf("%s;", places[i].name);
    }
    printf("|");
}

static void show(const char *key) {
    GumptionValue value = get(agent, key);
    if (value.type == GUMPTION_TYPE_TEXT) printf("%s=\"%s\";", key, value.as.text);
    else if (value.type == GUMPTION_TYPE_INT) printf("%s=%ld;", key, (long)value.as.integer);
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    mode = arguments[1];
    char command[16], text[4096];
    long number;
    while (scanf("%15s", command) == 1) {
        if (!strcmp(command, "tree")) {
            CHECK(scanf(" %4095[^\n]", text) == 1);
            OK(gumption_tree_load(text, &tree));
            registry = new_registry(), script_count = 0;
        } else if (!strcmp(command, "set")) {
            CHECK(scanf("%63s %ld", text, &number) == 2);
            OK(gumption_agent_set(agent, text, gumption_int(number)));
        } else if (!strcmp(command, "script")) read_script();
        else if (!strcmp(command, "bind")) bind_script(word());
        else if (!strcmp(command, "start")) start();
        else if (!strcmp(command, "signal")) OK(gumption_agent_signal(agent, word()));
        else if (!strcmp(command, "reset")) OK(gumption_agent_reset(agent, stdout));
        else if (!strcmp(command, "tick")) play(atof(word()));
        else if (!strcmp(command, "show")) show(word());
        else if (!strcmp(command, "line")) puts("");
        else SAME(command, "end"), end();
    }
}
