extends "../case.gd"

const SOLDIER := """tree soldier aim=0.5 rest=2s
  key $health int initial=100
  key $post vector
  key $friend entity
  work
"""


class Actor:
	extends Node2D
	var seen := []
	var time := 0.0
	var in_physics := false

	func work(delta: float) -> Gumption.Status:
		time += delta
		in_physics = Engine.is_in_physics_frame()
		return Gumption.RUNNING

	func _abort_work() -> void:
		seen.append("abort inside" if is_inside_tree() else "abort outside")

	func _pause_work() -> void:
		seen.append("pause")


func test_the_three_ways_to_tick() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  work")
	await frames(3)
	expect(actor.time, 0.0)
	for mode: GumptionAgent.TickMode in [agent.TickMode.PHYSICS, agent.TickMode.PROCESS]:
		actor.time = 0.0
		agent.tick_mode = mode
		await frames(3)
		expect([actor.time > 0.0, actor.in_physics], [true, mode == agent.TickMode.PHYSICS])


func test_it_follows_the_pause_and_the_time_scales() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  work")
	agent.tick_mode = GumptionAgent.TickMode.PHYSICS
	await frames(1)
	get_tree().paused = true
	actor.time = 0.0
	await frames(3)
	get_tree().paused = false
	expect([actor.time, actor.seen], [0.0, ["pause"]])
	Engine.time_scale = 0.5
	agent.time_scale = 0.5
	await frames(1)
	actor.time = 0.0
	await frames(60)
	Engine.time_scale = 1.0
	expect(absf(actor.time - 0.25) < 0.001)


func test_it_aborts_as_it_leaves_and_keeps_its_keys() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, SOLDIER)
	agent.set_key("health", 7)
	agent.tick(1.0)
	remove_child(actor)
	expect(actor.seen, ["abort inside"])
	add_child(actor)
	expect([agent.tick(1.0), agent.get_key("health")], [Gumption.RUNNING, 7])
	var seen := actor.seen
	actor.free()
	expect(seen, ["abort inside", "abort inside"])


func test_it_acts_for_a_new_parent() -> void:
	var first := Actor.new()
	var second := Actor.new()
	add_child(second)
	var agent := spawn(first, "tree t|  work")
	agent.tick(1.0)
	agent.reparent(second)
	agent.tick(2.0)
	expect([first.time, second.time], [1.0, 2.0])


func test_it_tells_when_it_has_finished() -> void:
	var agent := spawn(Node.new(), "tree t|  wait 2s")
	var results := []
	agent.finished.connect(results.append)
	agent.tick(1.0)
	agent.tick(1.0)
	expect(results, [true])


func test_keys_and_parameters_are_properties() -> void:
	var agent := spawn(Actor.new(), SOLDIER)
	var types := {}
	for property in agent.get_property_list():
		if "/" in property.name and not property.usage & PROPERTY_USAGE_CATEGORY:
			types[property.name] = property.type
	var expected := {
		"parameters/aim": TYPE_FLOAT,
		"parameters/rest": TYPE_FLOAT,
		"keys/health": TYPE_INT,
		"keys/post": TYPE_VECTOR2,
		"keys/friend": TYPE_NODE_PATH,
	}
	expect(types, expected)
	expect([agent.get("parameters/rest"), agent.property_get_revert("keys/health")], [2.0, 100])
	agent.set("keys/health", 5)
	expect(agent.get_key("health"), 5)


func test_a_scene_keeps_only_what_was_given() -> void:
	var actor := Actor.new()
	var agent := GumptionAgent.new()
	agent.name = "Agent"
	agent.tree = GumptionTree.from_text(SOLDIER)
	actor.add_child(agent)
	agent.owner = actor
	agent.set("parameters/rest", 0.5)
	agent.set("keys/friend", ^"..")
	var scene := PackedScene.new()
	scene.pack(actor)
	actor.free()
	var stored := range(scene.get_state().get_node_property_count(1)).map(
		func(index: int) -> String: return scene.get_state().get_node_property_name(1, index)
	)
	expect(stored, ["script", "tree", "parameters/rest", "keys/friend"])
	var copy := scene.instantiate()
	add_child(copy)
	agent = copy.get_node("Agent")
	expect(["rest", "aim", "friend"].map(agent.get_key), [0.5, 0.5, copy])


func test_a_parameter_that_must_be_fixed_leaves_the_others_free() -> void:
	var agent := spawn(
		Node.new(), "tree t rest=1s..2s aim=0.5|  sequence|    check $aim > 0.7|    wait $rest"
	)
	agent.set_key("aim", 0.9)
	expect(agent.tick(0.0), Gumption.RUNNING)
	agent.set_key("rest", 3.0)
	expect_logged("rest")


func test_a_squad_shares_keys_signals_and_places() -> void:
	var squad := GumptionSquad.new()
	var text := (
		"tree t|  key $alarm bool shared|  selector|    sequence|      receive spotted into=$foe"
		+ "|      set $alarm = true|    claim door|      work|    running"
	)
	var agents := [spawn(Actor.new(), text), spawn(Actor.new(), text)]
	var scout := spawn(Node.new(), "tree t|  send spotted value=7 to=squad")
	for agent: GumptionAgent in agents + [scout]:
		agent.squad = squad
	for agent: GumptionAgent in agents:
		agent.tick(0.0)
	expect(
		[Array(agents[0].get_running_tasks()), Array(agents[1].get_running_tasks())], [["work"], []]
	)
	agents[0].get_parent().free()
	agents[1].tick(0.0)
	expect(agents[1].get_running_tasks(), ["work"])
	scout.tick(0.0)
	agents[1].tick(0.0)
	expect(
		[agents[1].get_key("foe"), squad.get_key("alarm"), squad.get_actors().size()], [7, true, 2]
	)


func test_a_signal_goes_to_a_node() -> void:
	var friend := spawn(Node.new(), "tree t|  receive hello")
	var agent := spawn(Node.new(), "tree t|  send hello to=$friend")
	agent.set_key("friend", friend.get_parent())
	agent.tick(0.0)
	expect(friend.tick(0.0), Gumption.SUCCESS)
	agent.set_key("friend", self)
	agent.tick(0.0)
	expect_logged("tree.bt:2")
