extends "../case.gd"


class Actor:
	extends Node2D
	signal hit(damage: int)
	signal bumped(what: String, force: float)
	enum Gait { WALK, FULL_GALLOP = 7 }
	const TASK_NAMES := {"Go Home!": "go_home"}
	var seen := []
	var foes := []

	func take(count: int, share: float, word: String, flag := false, gait := Gait.WALK) -> void:
		seen = [count, share, word, flag, gait]

	func hold(duration: float, rest_duration := 0.5, bag := [self]) -> void:
		seen = [duration, rest_duration, bag]

	func aim(at: Vector2, deep: Vector3, whom: Node2D = null) -> void:
		seen = [at, deep, whom]

	func follow(_whom: Node, _pace := 1.0) -> Gumption.Status:
		return Gumption.RUNNING

	func _abort_follow(pace: float, whom: Node) -> void:
		seen = [pace, whom]

	func find(into: GumptionKey) -> bool:
		into.value = foes.front()
		return into.value != null

	func all_foes() -> Array:
		return foes

	func nearness(whom: Node2D) -> float:
		return 1.0 / whom.position.x

	func dig(tick: GumptionTick) -> bool:
		tick.fail("no spade")
		return true

	func doze(delta: float, tick: GumptionTick) -> Gumption.Status:
		seen.append([delta, tick.elapsed, tick.is_first])
		tick.sleep(2.0)
		return Gumption.RUNNING

	func is_counting(tick: GumptionTick) -> bool:
		tick.agent.set_key("n", tick.agent.get_key("n") + 1)
		seen = [tick.agent.get_key("n"), Array(tick.agent.get_states())]
		return true

	func go_home() -> void:
		seen = ["home"]

	func send() -> void:
		seen = ["not the keyword"]


class Subclass:
	extends GumptionAgent

	func is_ready() -> bool:
		return true

	func untyped(delta, word):
		if word == "no":
			return false
		set_key("seen", delta)

	func vague(word):
		if word == "no":
			return false


class Library:
	extends Node

	func go_home() -> bool:
		return false


func test_settings_have_the_types_of_the_parameters() -> void:
	var actor := Actor.new()
	spawn(actor, "tree t|  take! 3 2 north flag gait=full_gallop").tick(0.0)
	expect(actor.seen, [3, 2.0, "north", true, 7])
	actor = Actor.new()
	spawn(actor, "tree t|  hold! 250ms").tick(0.0)
	expect(actor.seen, [0.25, 0.5, [actor]])


func test_wrong_settings_are_errors_with_their_lines() -> void:
	var agent := spawn(
		Actor.new(), "tree t|  sequence|    take! 2.5 2 x|    take! 1 1 x gait=fly|    tke!"
	)
	expect(agent.is_started(), false)
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect_logged("tree.bt:3")
	expect_logged("tree.bt:4")
	expect_logged("tree.bt:5")


func test_vectors_and_nodes_are_values() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  aim! at=($spot * 2) deep=$spot whom=$foe")
	agent.set_key("spot", Vector2(1, 2))
	agent.set_key("foe", actor)
	agent.tick(0.0)
	expect(actor.seen, [Vector2(2, 4), Vector3(1, 2, 0), actor])
	expect(agent.get_key("spot"), Vector2(1, 2))


func test_a_node_of_another_class_is_a_fault() -> void:
	var agent := spawn(Actor.new(), "tree t|  aim! (vec(0, 0, 0)) (vec(0, 0, 0)) $foe")
	agent.set_key("foe", self)
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect_logged("argument 3 of `aim` cannot be Node")


func test_other_variants_pass_through_keys() -> void:
	var agent := spawn(Node.new(), "tree t|  set $copy = $held")
	for held: Variant in [[1, 2], {a = 1}, Color.RED, Curve.new()]:
		agent.set_key("held", held)
		agent.tick(0.0)
		expect(is_same(agent.get_key("copy"), held))


func test_a_freed_node_is_no_value() -> void:
	var actor := Actor.new()
	var foe := Node2D.new()
	var hunt := "tree hunt|  selector|    sequence reactive|      check has($own)|      follow $own 3"
	var agent := spawn(
		actor, hunt.replace("tree hunt", "tree t|  run hunt|tree hunt") + "|    find! $own"
	)
	actor.foes = [foe]
	expect(agent.tick(0.0), Gumption.SUCCESS)
	expect(agent.tick(0.0), Gumption.RUNNING)
	foe.free()
	actor.foes = [null]
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect(actor.seen, [3.0, null])


func test_a_key_forgets_a_freed_node_at_once() -> void:
	var agent := spawn(Node.new(), "tree t|  check has($foe)")
	var foe := Node.new()
	agent.set_key("foe", foe)
	foe.free()
	expect(agent.get_key("foe"), null)


func test_scorers_and_targets() -> void:
	var actor := Actor.new()
	for distance: float in [8, 2, 4]:
		actor.foes.append(Node2D.new())
		actor.foes.back().position.x = distance
		add_child(actor.foes.back())
	var option := "option hunt each=all_foes into=$foe|      consider nearness whom=$foe"
	var agent := spawn(actor, "tree t|  utility|    " + option + "|      follow $foe")
	agent.tick(0.0)
	expect(agent.get_key("foe"), actor.foes[1])


func test_a_reason_for_failure_is_no_fault() -> void:
	var agent := spawn(Actor.new(), "tree t|  dig")
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect(agent.get_failure(), "no spade")


func test_an_action_sleeps() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  doze")
	for _tick in 3:
		agent.tick(1.0)
	agent.wake()
	agent.tick(0.5)
	expect(actor.seen, [[1.0, 1.0, true], [2.0, 3.0, false], [0.5, 3.5, false]])


func test_a_task_reads_and_writes_its_own_agent() -> void:
	var actor := Actor.new()
	var agent := spawn(
		actor, "tree t|  key $n int initial=1|  states|    state calm|      is_counting?"
	)
	agent.tick(0.0)
	expect_logged("`is_counting` only asks")
	expect(actor.seen, [1, ["calm"]])
	expect(agent.get_key("n"), 1)


func test_wrong_keys_are_errors() -> void:
	var agent := spawn(Node.new(), "tree t|  key $health int|  key $rest duration|  wait $rest")
	agent.set_key("helth", 1)
	expect_logged("did you mean `$health`")
	agent.set_key("health", "full")
	expect_logged("$health")
	agent.set_key("rest", 1.5)
	expect(agent.get_key("rest"), 1.5)
	agent.tick(NAN)
	expect_logged("a tick cannot last")


func test_names_and_keywords() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  sequence|    `Go Home`!|    send hello to=squad")
	var sent := []
	agent.signal_sent.connect(func(name: StringName, _value: Variant) -> void: sent.append(name))
	agent.tick(0.0)
	expect(actor.seen, ["home"])
	expect(sent, [&"hello"])


func test_children_of_the_agent_add_tasks() -> void:
	var agent := GumptionAgent.new()
	agent.tree = GumptionTree.from_text("tree t\n  invert\n    go_home?")
	agent.add_child(Library.new())
	var actor := Node.new()
	actor.add_child(agent)
	add_child(actor)
	expect(agent.tick(0.0), Gumption.SUCCESS)


func test_a_script_that_extends_the_agent_adds_tasks() -> void:
	var agent := Subclass.new()
	agent.tree = GumptionTree.from_text(
		"tree t\n  key $seen\n  sequence\n    is_ready?\n    untyped yes"
	)
	add_child(agent)
	expect([agent.tick(0.5), agent.get_key("seen")], [Gumption.SUCCESS, 0.5])
	agent.tree = GumptionTree.from_text("tree t\n  reset!")
	expect_logged("`reset` is not bound")
	# Godot describes a method as void unless all its ways end in a `return`.
	agent.tree = GumptionTree.from_text("tree t\n  vague! no")
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect_logged("must be declared")


func test_godots_signals_reach_the_tree() -> void:
	var actor := Actor.new()
	var agent := spawn(
		actor, "tree t|  sequence|    await hit into=$damage|    await bump into=$how"
	)
	agent.listen(actor.hit)
	agent.listen(actor.bumped, "bump")
	actor.hit.emit(12)
	actor.bumped.emit("wall", 0.5)
	expect(agent.tick(0.0), Gumption.SUCCESS)
	expect([agent.get_key("damage"), agent.get_key("how")], [12, ["wall", 0.5]])
