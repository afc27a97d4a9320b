// What a binding to another language needs.

#include "check.h"

static const void *open_packed(const char *path, size_t *size, void *library) {
    const char *text = !strcmp(path, "ai/main.bt") ? "use \"../lib.bt\"\ntree main\n  run lib\n" : NULL;
    if (!strcmp(path, "lib.bt")) text = (const char *)library;
    *size = text ? strlen(text) : 0;
    return text;
}

static void files_come_from_a_callback(void) {
    GumptionTree tree;
    GumptionTaskUse tasks[2];
    size_t count;
    char sound[] = "tree main\n  sing!\n", broken[] = "tree main\n\n  invert\n";
    OK(gumption_tree_load_with("ai/main.bt", open_packed, sound, &tree));
    OK(gumption_tree_check(tree));
    OK(gumption_tree_tasks(tree, tasks, COUNT(tasks), &count));
    CHECK(count == 1 && tasks[0].kind == GUMPTION_TASK_INSTANT);
    SAME(tasks[0].name, "sing");
    OK(gumption_tree_destroy(tree));

    OK(gumption_tree_load_with("ai/main.bt", open_packed, broken, &tree));
    FAILS(BAD_TREE, "invert", gumption_tree_check(tree));
    CHECK(strstr(gumption_last_error_file(), "lib.bt") && gumption_last_error_line() == 3);
    OK(gumption_tree_destroy(tree));

    FAILS(BAD_TREE, "lib.bt", gumption_tree_load_with("ai/main.bt", open_packed, NULL, &tree));
    FAILS(NULL_POINTER, "open", gumption_tree_load_with("ai/main.bt", NULL, NULL, &tree));
    CHECK(gumption_last_error_line() == 0);
}

static void throws(const GumptionCall *call) { OK(gumption_call_fault(call, "no fuel")); }
static void must_not(const GumptionCall *call) { FAILS(UNSUPPORTED, "may_fault", gumption_call_fault(call, "no")); }

static void a_report_has_a_tasks_error_and_what_was_sent(void) {
    GumptionRegistry registry = workshop();
    GumptionTaskDef def = gumption_default_task_def();
    def.may_fault = true;
    OK(gumption_registry_bind_sure_instant(registry, "throws", throws, &def));
    OK(gumption_registry_bind_sure_instant(registry, "must_not", must_not, NULL));
    GumptionAgent agent =
        agent_of("tree main\n  sequence\n    must_not!\n    send help to=squad\n    throws!\n    set $done = true", registry);

    GumptionTickReport report;
    OK(gumption_agent_tick_and_report(agent, 1, GUMPTION_DEFAULT_BUDGET, NULL, &report));
    CHECK(report.status == GUMPTION_FAILURE && report.fault.kind == GUMPTION_FAULT_TASK && report.fault.line == 5);
    CHECK(strstr(report.fault.message, "no fuel") && !report.is_suspended);
    SAME(report.sent.name, "help");
    OK(gumption_agent_tick_and_report(agent, 1, 1, NULL, &report));
    CHECK(report.is_suspended && report.fault.kind == GUMPTION_FAULT_NONE && report.sent.to == GUMPTION_TO_NONE);

    const char *keys[1];
    size_t count;
    OK(gumption_agent_keys(agent, keys, COUNT(keys), &count));
    SAME(keys[0], "done");
    OK(gumption_agent_destroy(agent, NULL));
}

static void a_discarded_agent_calls_nothing(void) {
    GumptionAgent agent = agent_of("tree main\n  work", workshop());
    tick(agent, 1);
    notes[0] = 0;
    OK(gumption_agent_discard(agent));
    NOTED("");
    FAILS(STALE_HANDLE, "", gumption_agent_wake(agent));
}

int main(void) {
    RUN(files_come_from_a_callback);
    RUN(a_report_has_a_tasks_error_and_what_was_sent);
    RUN(a_discarded_agent_calls_nothing);
}
