extends "../case.gd"

const ERRAND := "tree t|  key $foe|  key $bag|  sequence|    wait 3s|    work|    chat"


class Actor:
	extends Node
	var seen := []

	func work(tick: GumptionTick) -> Gumption.Status:
		seen.append(tick.elapsed)
		return Gumption.RUNNING if tick.elapsed < 3.0 else Gumption.SUCCESS

	func chat(tick: GumptionTick) -> void:
		seen.append("hello")
		await tick.wait(5.0)

	func go_back(tick: GumptionTick, save: PackedByteArray) -> bool:
		return tick.agent.load_state(save) == OK

	func _abort_chat() -> void:
		seen.append("abort")


func test_waits_and_actions_go_on() -> void:
	var agent := spawn(Actor.new(), ERRAND)
	agent.tick(2.0)
	var actor := Actor.new()
	var copy := spawn(actor, ERRAND)
	expect(copy.load_state(agent.save_state()), OK)
	copy.tick(2.0)
	expect(copy.load_state(copy.save_state()), OK)
	copy.tick(1.0)
	expect(actor.seen, [1.0, 2.0])


func test_a_task_loads_its_own_agent() -> void:
	var actor := Actor.new()
	var agent := spawn(actor, "tree t|  sequence|    work|    go_back! $save|    chat")
	agent.tick(1.0)
	agent.set_key("save", agent.save_state())
	agent.tick(2.0)
	agent.tick(0.5)
	expect(actor.seen, [1.0, 3.0, 1.5])


func test_a_coroutine_starts_again() -> void:
	var agent := spawn(Actor.new(), "tree t|  chat")
	agent.tick(1.0)
	var actor := Actor.new()
	var copy := spawn(actor, "tree t|  chat")
	copy.load_state(agent.save_state())
	expect_logged("a coroutine cannot be saved")
	copy.tick(1.0)
	expect(actor.seen, ["abort", "hello"])


func test_nodes_are_found_by_their_paths() -> void:
	var agent := spawn(Actor.new(), ERRAND)
	var squad := GumptionSquad.new()
	var foe := _add_foe()
	agent.set_key("foe", foe)
	squad.set_key("foe", foe)
	agent.set_key("bag", {gold = [1, Color.RED]})
	var saves := [agent.save_state(), squad.save_state()]
	foe.free()
	foe = _add_foe()
	expect([agent.load_state(saves[0]), squad.load_state(saves[1])], [OK, OK])
	expect([agent.get_key("foe"), squad.get_key("foe")], [foe, foe])
	expect(agent.get_key("bag"), {gold = [1, Color.RED]})
	foe.free()
	agent.load_state(saves[0])
	expect(agent.get_key("foe"), null)


func test_resources_go_by_their_files_and_other_objects_are_reported() -> void:
	var agent := spawn(Actor.new(), ERRAND)
	var resource := load("res://trees/main.bt")
	agent.set_key("foe", resource)
	agent.set_key("bag", [RefCounted.new()])
	agent.load_state(agent.save_state())
	expect_logged("$bag")
	expect([agent.get_key("foe"), agent.get_key("bag")], [resource, null])


func test_a_damaged_save_changes_nothing() -> void:
	var agent := spawn(Actor.new(), ERRAND)
	var save := agent.save_state()
	agent.set_key("bag", 1)
	var flipped := save.duplicate()
	flipped[30] ^= 1
	for bytes: PackedByteArray in [
		PackedByteArray(), save.slice(0, 20), flipped, GumptionSquad.new().save_state()
	]:
		expect(agent.load_state(bytes), ERR_INVALID_DATA)
		expect_logged("save")
	expect(agent.get_key("bag"), 1)


func _add_foe() -> Node:
	var foe := Node.new()
	foe.name = "Foe"
	add_child(foe)
	return foe
