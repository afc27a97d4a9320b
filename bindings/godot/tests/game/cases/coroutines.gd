extends "../case.gd"


class Actor:
	extends Node
	signal rung(who: String)
	var seen := []
	var bell: Node

	func answer(into: GumptionKey) -> bool:
		seen.append("waits")
		into.value = await rung
		return into.value == "friend"

	func host() -> void:
		await _greet()
		seen.append("between")
		await _greet()
		seen.append("done")

	func _greet() -> void:
		seen.append(await rung)
		seen.append(await rung)

	func _abort_host() -> void:
		seen.append("abort")
		rung.emit("from the hook")

	func drum(tick: GumptionTick) -> void:
		while true:
			await tick.wait(0.025)
			seen.append("beat")

	func step(tick: GumptionTick) -> void:
		for count in 2:
			seen.append(count)
			await tick.next()

	func trip() -> void:
		await rung
		seen[9] = 0

	func watch_bell() -> void:
		await bell.renamed

	func nap() -> void:
		await get_tree().create_timer(0.05).timeout


func test_it_goes_on_in_the_tick_after_its_signal() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  answer into=$caller")
	expect([agent.tick(0.1), agent.tick(0.1)], [Gumption.RUNNING, Gumption.RUNNING])
	actor.rung.emit("friend")
	actor.rung.emit("too late")
	expect(agent.tick(0.1), Gumption.SUCCESS)
	expect([actor.seen, agent.get_key("caller")], [["waits"], "friend"])
	agent.tick(0.1)
	actor.rung.emit("foe")
	expect(agent.tick(0.1), Gumption.FAILURE)


func test_it_may_await_other_methods() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  host")
	var status := agent.tick(0.1)
	for who: String in ["a", "b", "c", "d"]:
		actor.rung.emit(who)
		status = agent.tick(0.1)
	expect(actor.seen, ["a", "b", "between", "c", "d", "done"])
	expect(status, Gumption.SUCCESS)


func test_an_abort_ends_it_at_any_depth() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  host")
	agent.tick(0.1)
	actor.rung.emit("a")
	agent.tick(0.1)
	agent.reset()
	expect(actor.rung.get_connections(), [])
	agent.tick(0.1)
	actor.rung.emit("b")
	agent.tick(0.1)
	expect(actor.seen, ["a", "abort", "b"])


func test_it_stands_still_under_a_pause() -> void:
	var actor := Actor.new()
	var agent := spawn(
		actor, "tree t|  pause|    sequence|      receive stun|      wait 2s|    host"
	)
	agent.tick(1.0)
	agent.send_signal("stun")
	actor.rung.emit("a")
	agent.tick(1.0)
	expect(actor.seen, [])
	agent.tick(1.0)
	agent.tick(1.0)
	expect(actor.seen, ["a"])


func test_waits_lose_no_time() -> void:
	for rate: int in [10, 50, 250]:
		var actor := Actor.new()
		var agent := spawn(actor, "tree t|  drum")
		for _tick in rate:
			agent.tick(1.0 / rate)
		expect(actor.seen.size(), 40)


func test_next_takes_one_tick() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  step")
	var statuses := [agent.tick(0.0), agent.tick(0.0), agent.tick(0.0)]
	expect(statuses, [Gumption.RUNNING, Gumption.RUNNING, Gumption.SUCCESS])
	expect(actor.seen, [0, 1])


func test_an_error_after_an_await_fails_it() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  trip")
	agent.tick(0.0)
	actor.rung.emit("")
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect_logged("tree.bt:2")
	expect_logged("index '9'")


func test_it_fails_if_its_signal_cannot_come() -> void:
	var actor := Actor.new()
	actor.bell = Node.new()
	var agent := spawn(actor, "tree t|  watch_bell")
	agent.tick(0.0)
	actor.bell.free()
	expect(agent.tick(0.0), Gumption.FAILURE)


func test_it_may_await_a_timer_that_is_freed_as_it_ends() -> void:
	var agent := spawn(Actor.new(), "tree t|  nap")
	agent.tick(0.0)
	await frames(10)
	expect(agent.tick(0.0), Gumption.SUCCESS)


func test_an_instant_cannot_wait() -> void:
	var actor := Actor.new()
	expect(spawn(actor, "tree t|  host!").tick(0.0), Gumption.FAILURE)
	expect_logged("only an action can wait")
	actor.rung.emit("a")
	expect(actor.seen, [])
