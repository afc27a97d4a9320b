// What the test programs have in common. All of it is both C99 and C++17.

#include <gumption.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(truth) check((truth), #truth, "", __FILE__, __LINE__)
#define SAME(found, wanted) same((found), (wanted), __FILE__, __LINE__)
#define OK(call) returns((call), GUMPTION_OK, "", __FILE__, __LINE__)
// The call must return this code, with a message that has these words.
#define FAILS(code, words, call) returns((call), GUMPTION_ERROR_##code, (words), __FILE__, __LINE__)
#define RUN(test) (puts(#test), fflush(stdout), test(), notes[0] = 0)

static inline void check(bool truth, const char *what, const char *more, const char *file, int line) {
    if (!truth) {
        fprintf(stderr, "%s:%d: %s\n%s\n", file, line, what, more);
        _Exit(1);
    }
}

static inline void same(const char *found, const char *wanted, const char *file, int line) {
    check(strcmp(found, wanted) == 0, "the text differs; it is:", found, file, line);
}

static inline void returns(GumptionResult found, GumptionResult wanted, const char *words, const char *file, int line) {
    bool is_right = found == wanted && strstr(gumption_last_error(), words);
    check(is_right, gumption_result_name(found), gumption_last_error(), file, line);
}

static char notes[4096];

static inline void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notes + strlen(notes), sizeof notes - strlen(notes), format, arguments);
    va_end(arguments);
}

// Checks what was noted since the last such check.
#define NOTED(wanted) (SAME(notes, wanted), notes[0] = 0)

static inline GumptionRegistry new_registry(void) {
    GumptionRegistry registry;
    OK(gumption_registry_create(&registry));
    return registry;
}

static inline GumptionTree parsed(const char *text) {
    GumptionTree tree;
    OK(gumption_tree_parse(text, &tree));
    return tree;
}

// Destroys the tree and the registry.
static inline GumptionBehavior behavior_of(GumptionTree tree, GumptionRegistry registry) {
    GumptionBehavior behavior;
    OK(gumption_behavior_create(tree, registry, NULL, &behavior));
    OK(gumption_tree_destroy(tree));
    OK(gumption_registry_destroy(registry));
    return behavior;
}

static inline GumptionAgent spawned(GumptionBehavior behavior) {
    GumptionAgent agent;
    OK(gumption_agent_create(behavior, NULL, &agent));
    return agent;
}

// Destroys the registry.
static inline GumptionAgent agent_of(const char *text, GumptionRegistry registry) {
    GumptionBehavior behavior = behavior_of(parsed(text), registry);
    GumptionAgent agent = spawned(behavior);
    OK(gumption_behavior_destroy(behavior));
    return agent;
}

static inline GumptionStatus tick(GumptionAgent agent, double seconds) {
    GumptionStatus status;
    OK(gumption_agent_tick(agent, seconds, NULL, &status));
    return status;
}

static inline GumptionValue get(GumptionAgent agent, const char *key) {
    GumptionValue value;
    OK(gumption_agent_get(agent, key, &value));
    return value;
}

static inline void note_active(GumptionAgent agent) {
    GumptionPlace places[8];
    size_t count;
    OK(gumption_agent_active(agent, places, COUNT(places), &count));
    note("[");
    for (size_t i = 0; i < count; i++) note(i ? " %s" : "%s", places[i].name);
    note("]");
}

static inline GumptionStatus work(const GumptionCall *call) {
    note(call->is_first ? "start " : "work ");
    return GUMPTION_RUNNING;
}

static inline void stop(const GumptionCall *call) {
    (void)call;
    note("abort ");
}

// A registry with the action `work`, which runs for ever and notes its calls.
static inline GumptionRegistry workshop(void) {
    GumptionRegistry registry = new_registry();
    OK(gumption_registry_bind_action(registry, "work", work, stop, NULL));
    return registry;
}
