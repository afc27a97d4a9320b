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

    GumptionSharedBlackboard watch;
    OK(gumption_shared_blackboard_create(&watch));
    OK(gumption_agent_share(ann, watch));
    OK(gumption_shared_blackboard_set(watch, "post", gumption_entity(24)));
    OK(gumption_shared_blackboard_set(watch, "ruin", gumption_entity(25)));
    OK(gumption_debug_link_name_squad(link, watch, "The night watch"));
    OK(gumption_debug_link_name_entity(link, 24, "North Gate"));
    OK(gumption_debug_link_name_entity(link, 25, "Old Keep"));
    OK(gumption_debug_link_name_entity(link, 25, NULL));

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
    OK(gumption_shared_blackboard_destroy(watch));
    OK(gumption_behavior_destroy(behavior));
    OK(gumption_debug_link_destroy(link));
    FAILS(STALE_HANDLE, "debug link", gumption_debug_link_attach(link, behavior));
}
