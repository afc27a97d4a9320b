//! The world's tasks as a `#[tasks]` block. The setting `id` names the registry's task that a call stands for.

use gumption::{Blackboard, Next, Node, Output, Progress, Question, Random, Status, Tick, Value};

use crate::world::World;

/// The name under which the world knows a node's task.
pub(crate) fn task_name(node: Node<'_>) -> &str {
    node.setting("id").and_then(Value::as_text).unwrap_or(node.name())
}

#[gumption::tasks]
impl World {
    #[task(condition)]
    fn holds(&mut self, id: &str) -> bool {
        self.test(id)
    }

    #[task(condition)]
    fn gamble(&mut self, mut random: Random, id: &str) -> bool {
        self.roll(random.bits());
        self.test(id)
    }

    fn equals(&self, left: i64, right: i64) -> bool {
        left == right
    }

    fn attempt(&mut self, id: &str) -> bool {
        self.test(id)
    }

    fn perform(&mut self, id: &str) {
        self.test(id);
    }

    fn assign(&self, blackboard: &mut Blackboard, key: Output<i64>, value: i64) {
        blackboard.write(key, value).unwrap();
    }

    pub(crate) fn report(&mut self, p: i64, own: i64) {
        self.log.push(format!("keys {p} {own}"));
    }

    fn labor(&mut self, tick: &mut Tick, ticks: &mut u32, id: &str) -> Status {
        assert_eq!(tick.is_first(), *ticks == 0, "{id} has another run's state");
        *ticks += 1;
        self.work(id, tick)
    }

    fn slumber(&mut self, tick: &mut Tick, id: &str) -> Progress {
        self.work_or_sleep(id, tick)
    }

    fn fidget(&mut self, tick: &mut Tick, mut random: Random, id: &str) -> Status {
        self.roll(random.bits());
        self.work(id, tick)
    }

    #[pause(labor, slumber, fidget)]
    fn freeze(&mut self, id: &str) {
        self.pause(id);
    }

    #[abort(labor, slumber, fidget)]
    fn stop(&mut self, id: &str) {
        self.abort(id);
    }

    #[task(scorer)]
    fn rate(&mut self, id: &str) -> f64 {
        self.score(id)
    }

    #[task(targets)]
    fn foes(&mut self, index: usize) -> Option<u32> {
        self.offer("foes", index)
    }

    fn steer(&mut self, question: &Question, id: &str) -> Next {
        self.ask(id, question.cue, question.children)
    }
}
