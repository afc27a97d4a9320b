// A game with a debug link. For each line that it reads it plays a frame, and prints what its agents did.

#include "check.h"

int main(void) {
    GumptionTree tree;
    OK(gumption_tree_load("tree.bt", &tree));
    GumptionBehavior behavior = behavior_of(tree, workshop());
    GumptionDebugLink link;
    OK(gumption_debug_link_open("castle", &link));
    OK(gumption_debug_link_attach(link, behavior));
    GumptionAgent ann = spawned(behavior), bob;
    GumptionCrowd crowd;
    OK(gumption_crowd_create(behavior, NULL, &crowd));
    OK(gumption_crowd_spawn(crowd, NULL, &bob));

    while (getchar() == '\n') {
        bool is_paused;
        OK(gumption_debug_link_is_paused(link, &is_paused));
        OK(gumption_agent_describe(ann, "Ann", 1, 2));
        OK(gumption_agent_describe(bob, "Bob", NAN, NAN));
        if (!is_paused) tick(ann, 1), OK(gumption_crowd_tick(crowd, 1, NULL, NULL));
        puts(is_paused ? "paused" : notes);
        fflush(stdout);
        notes[0] = 0;
    }

    OK(gumption_agent_destroy(ann, NULL));
    OK(gumption_crowd_destroy(crowd, NULL));
    OK(gumption_behavior_destroy(behavior));
    OK(gumption_debug_link_destroy(link));
    FAILS(STALE_HANDLE, "debug link", gumption_debug_link_attach(link, behavior));
}
