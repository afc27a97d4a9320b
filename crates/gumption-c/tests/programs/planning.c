// Plans, their events and their faults.

#include "check.h"

static const char *CAMPER = "tree t\n"
                            "  key $wood int initial=0\n"
                            "  key $price int initial=1\n"
                            "  key $has_flint bool initial=true\n"
                            "  achieve $wood < 0 limit=200\n"
                            "    sequence\n"
                            "      check $has_flint and $wood == 2\n"
                            "      effect $wood = -1\n"
                            "        work @light\n"
                            "    sequence cost=$price\n"
                            "      check $wood < 2\n"
                            "      effect $wood += 1\n"
                            "        wait 1s @gather\n";

static void note_plan(GumptionAgent agent) {
    GumptionPlace steps[8];
    size_t count;
    OK(gumption_agent_plan(agent, steps, COUNT(steps), &count));
    for (size_t i = 0; i < count; i++) note("%s @%s, ", steps[i].name, steps[i].label);
}

static GumptionEvent event_of(GumptionAgent agent, GumptionEventKind kind) {
    GumptionEvent event;
    do {
        OK(gumption_agent_take_event(agent, &event));
        CHECK(event.kind != GUMPTION_EVENT_NONE);
    } while (event.kind != kind);
    return event;
}

static GumptionFaultKind fault_of(GumptionAgent agent) {
    GumptionFault fault;
    CHECK(tick(agent, 1) == GUMPTION_FAILURE);
    OK(gumption_agent_take_fault(agent, &fault));
    OK(gumption_agent_destroy(agent, NULL));
    return fault.kind;
}

static void the_plan_shortens_as_its_steps_finish(void) {
    GumptionAgent agent = agent_of(CAMPER, workshop());
    GumptionPlace step;
    size_t count;
    OK(gumption_agent_set_traced(agent, true));
    note_plan(agent);
    NOTED("");
    tick(agent, 0.5), note_plan(agent);
    NOTED("wait @gather, wait @gather, work @light, ");
    SAME(event_of(agent, GUMPTION_EVENT_PLANNED).text, "wait, wait, work");
    FAILS(SHORT_BUFFER, "room for 3", gumption_agent_plan(agent, &step, 1, &count));
    tick(agent, 2), note_plan(agent);
    NOTED("start work @light, ");
    OK(gumption_agent_destroy(agent, NULL));
    FAILS(STALE_HANDLE, "", gumption_agent_plan(agent, &step, 1, &count));
}

static void with_no_plan_a_check_is_blamed(void) {
    GumptionAgent agent = agent_of(CAMPER, workshop());
    GumptionFailure failure;
    OK(gumption_agent_set_traced(agent, true));
    OK(gumption_agent_set(agent, "has_flint", gumption_bool(false)));
    CHECK(tick(agent, 1) == GUMPTION_FAILURE);
    CHECK(strstr(event_of(agent, GUMPTION_EVENT_NO_PLAN).text, "check") != NULL);
    OK(gumption_agent_failure(agent, &failure));
    CHECK(strstr(failure.reason, "$has_flint") != NULL);
    OK(gumption_agent_destroy(agent, NULL));
}

static void a_bad_cost_and_an_endless_search_are_faults(void) {
    GumptionAgent agent = agent_of(CAMPER, workshop());
    OK(gumption_agent_set(agent, "price", gumption_int(0)));
    CHECK(fault_of(agent) == GUMPTION_FAULT_BAD_COST);
    agent = agent_of(CAMPER, workshop());
    OK(gumption_agent_set(agent, "wood", gumption_int(3)));
    CHECK(fault_of(agent) == GUMPTION_FAULT_NONE);
    const char *endless = "tree t\n  key $n int initial=0\n  achieve $n < 0 limit=50\n    effect $n += 1\n      work";
    CHECK(fault_of(agent_of(endless, workshop())) == GUMPTION_FAULT_SEARCH_LIMIT);
}

int main(void) {
    RUN(the_plan_shortens_as_its_steps_finish);
    RUN(with_no_plan_a_check_is_blamed);
    RUN(a_bad_cost_and_an_endless_search_are_faults);
    return 0;
}
