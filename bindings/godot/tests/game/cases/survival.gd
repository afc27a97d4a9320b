extends "../case.gd"

const BOTH := "tree t|  finally|    parallel|      work|      meddle|    tidy!"


class Actor:
	extends Node
	var seen := []
	var deed := func() -> void: pass

	func work(tick: GumptionTick) -> Gumption.Status:
		if tick.is_first:
			seen.append("work")
		return Gumption.RUNNING

	func _abort_work() -> void:
		seen.append("abort work")

	func meddle(tick: GumptionTick) -> Gumption.Status:
		if not tick.is_first:
			deed.call()
		return Gumption.RUNNING

	func _abort_meddle() -> void:
		seen.append("abort meddle")

	func act() -> void:
		deed.call()

	func tidy() -> void:
		seen.append("tidy")

	func stumble() -> bool:
		var nothing: Node = null
		return nothing.visible

	func slip() -> void:
		assert(false, "on ice")

	func worth() -> float:
		return seen[3]

	func cling() -> Gumption.Status:
		return Gumption.RUNNING

	func _abort_cling() -> void:
		seen[5] = 0

	func ponder(tick: GumptionTick) -> void:
		var thoughts := [RefCounted.new(), "a thought %d" % get_instance_id()]
		await tick.wait(100.0)
		seen = thoughts

	func dream(tick: GumptionTick) -> void:
		await tick.wait(100.0)


func test_an_error_is_a_failure_and_a_fault() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  selector|    stumble?|    slip!|    slip|    work")
	var faults := []
	agent.faulted.connect(faults.append)
	expect(agent.tick(0.0), Gumption.RUNNING)
	expect(actor.seen, ["work"])
	expect("on ice" in agent.get_failure())
	expect(faults.size() > 0 and "survival.gd" in faults[0])
	logged.clear()


func test_a_fault_is_logged_once() -> void:
	var agent := spawn(Actor.new(), "tree t|  utility|    option a|      consider worth|      work")
	for _tick in 3:
		expect(agent.tick(0.0), Gumption.FAILURE)
	expect_logged("tree.bt:4")
	for _tick in 3:
		expect_logged("index '3'")


func test_an_error_in_a_hook_stops_no_other() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  parallel|    cling|    work|    cling")
	agent.tick(0.0)
	agent.reset()
	expect(actor.seen, ["work", "abort work"])
	logged.clear()


func test_a_task_queues_its_node_to_be_freed() -> void:
	await _ends_with_one_abort_each(func(actor: Node) -> void: actor.queue_free(), false)


func test_a_task_takes_its_node_out_of_the_scene() -> void:
	var deed := func(actor: Node) -> void:
		actor.get_parent().remove_child(actor)
		actor.queue_free()
	await _ends_with_one_abort_each(deed, false)


func test_a_task_frees_its_agent() -> void:
	await _ends_with_one_abort_each(func(actor: Node) -> void: actor.get_node("Agent").free(), true)


func test_a_task_frees_the_level() -> void:
	await _ends_with_one_abort_each(func(actor: Node) -> void: actor.get_parent().free(), false)


func test_a_task_takes_its_tree_away() -> void:
	await _ends_with_one_abort_each(
		func(actor: Node) -> void: actor.get_node("Agent").tree = null, true
	)


func test_a_task_frees_its_own_node() -> void:
	var actor := Actor.new()
	var seen := actor.seen
	actor.deed = func() -> void: actor.free()
	var agent := spawn(actor, "tree t|  parallel|    work|    act!")
	# Godot refuses, which is an error in the task.
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect(seen, ["work", "abort work"])
	logged.clear()


func test_no_action_starts_after_a_reset_in_a_tick() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  sequence|    act!|    work")
	actor.deed = agent.reset
	agent.tick(0.0)
	expect([actor.seen, agent.get_running_tasks().size()], [[], 0])


func test_a_task_ticks_another_agent_which_reaches_back() -> void:
	var outer := Actor.new()
	var inner := Actor.new()
	var first := spawn(outer, "tree t|  sequence|    act!|    check $n == 1|    await poke")
	var second := spawn(inner, "tree t|  sequence|    act!|    stumble?")
	outer.deed = func() -> void: expect(second.tick(0.0), Gumption.FAILURE)
	inner.deed = func() -> void:
		first.set_key("n", 1)
		first.send_signal("poke")
		expect(first.tick(0.0), Gumption.FAILURE)
		expect(first.save_state().is_empty())
	# The other's error is not this one's.
	expect([first.tick(0.0), first.tick(0.0)], [Gumption.RUNNING, Gumption.SUCCESS])
	expect_logged("in the middle of its own tick")
	expect_logged("in the middle of its own tick")
	expect_logged("tree.bt:4")
	expect_logged("visible")


func test_memory_stays_flat_over_100000_spawns() -> void:
	var plain := GumptionTree.from_text("tree t\n  key $me\n  work")
	var rich := GumptionTree.from_text("tree t\n  key $me\n  claim door slots=9\n    ponder")
	var squad := GumptionSquad.new()
	var marks := []
	for batch in 100:
		for index in 1000:
			var actor := Actor.new()
			var agent := GumptionAgent.new()
			agent.tree = plain if index % 10 else rich
			agent.squad = null if index % 10 else squad
			actor.add_child(agent)
			add_child(actor)
			agent.set_key("me", actor)
			agent.tick(0.1)
			actor.free()
		await frames(1)
		if batch in [9, 99]:
			marks.append(_memory())
	_expect_flat(marks)


func test_memory_stays_flat_over_many_aborts() -> void:
	var agent := spawn(Actor.new(), "tree t|  dream")
	var marks := []
	for _half in 2:
		for _abort in 2000:
			agent.tick(0.1)
			agent.reset()
		marks.append(_memory())
	_expect_flat(marks)


# The agent is ticked by the scene, as in a game.
func _ends_with_one_abort_each(deed: Callable, actor_stays: bool) -> void:
	var level := Node.new()
	add_child(level)
	var actor := Actor.new()
	var seen := actor.seen
	actor.deed = deed.bind(actor)
	spawn(actor, BOTH, level).tick_mode = GumptionAgent.TickMode.PHYSICS
	await frames(5)
	expect(seen.pop_back(), "tidy")
	seen.sort()
	expect(seen, ["abort meddle", "abort work", "work"])
	expect(is_instance_valid(actor), actor_stays)
	expect(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), 0.0)


# Godot's objects and bytes, and the whole process's kilobytes, which include the library's.
func _memory() -> Array:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var resident := 0
	while status and not resident and not status.eof_reached():
		var line := status.get_line()
		resident = line.to_int() if line.begins_with("VmRSS") else 0
	return [
		Performance.get_monitor(Performance.OBJECT_COUNT), OS.get_static_memory_usage(), resident
	]


func _expect_flat(marks: Array) -> void:
	print("objects, bytes and resident kB: ", marks)
	expect(marks[1][0], marks[0][0])
	expect(marks[1][1] - marks[0][1] < 50_000)
	expect(marks[1][2] - marks[0][2] < 1000)
