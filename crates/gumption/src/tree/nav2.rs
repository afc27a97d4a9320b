//! The controls and decorators that Nav2 adds to BehaviorTree.CPP, and what a game can do about each.

/// What to do about the node, if it is one of Nav2's.
pub(crate) fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "PipelineSequence" | "NonblockingSequence" => {
            "it keeps several children running, which no custom node can: rewrite it into built-in nodes, with a `parallel`"
        }
        "RateController"
        | "DistanceController"
        | "SpeedController"
        | "GoalUpdatedController"
        | "PauseResumeController" => {
            "it answers running without ticking a child, which no custom node can: \
             rewrite it into built-in nodes, with a `repeat` and a `wait` or a `check`"
        }
        "RecoveryNode"
        | "RoundRobin"
        | "PersistentSequence"
        | "GoalUpdater"
        | "SingleTrigger"
        | "PathLongerOnApproach" => "it only picks the next child, so the game can bind it as a composite",
        _ => return None,
    })
}
