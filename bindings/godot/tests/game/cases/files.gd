extends "../case.gd"


class Actor:
	extends Node
	var seen := []

	func work(tick: GumptionTick, pace: int) -> Gumption.Status:
		seen = [pace, tick.elapsed]
		return Gumption.RUNNING


func test_a_tree_loads_with_the_files_that_it_uses() -> void:
	var tree: GumptionTree = load("res://trees/main.bt")
	expect(tree.get_errors(), [])
	expect(tree.get_used_files(), ["res://trees/parts/greet.bt", "res://trees/parts/count.xml"])
	expect(ResourceLoader.get_dependencies(tree.resource_path), Array(tree.get_used_files()))


func test_a_tree_loads_on_a_thread() -> void:
	_write("threaded.bt", "tree t|  work 1")
	ResourceLoader.load_threaded_request("user://threaded.bt")
	expect(_run(ResourceLoader.load_threaded_get("user://threaded.bt")).tick(0.0), Gumption.RUNNING)


func test_a_scene_is_made_on_a_thread() -> void:
	var thread := Thread.new()
	thread.start(func() -> Node: return load("res://exported.tscn").instantiate())
	await until(func() -> bool: return not thread.is_alive())
	var scene: Node = thread.wait_to_finish()
	expect(scene.get_node("Agent").tick(0.0), Gumption.SUCCESS)
	scene.free()


func test_a_broken_tree_has_its_lines_and_starts_once_it_is_mended() -> void:
	_write("broken.bt", "tree t|  sequence|    wait 2 parsecs")
	var agent := _run(load("user://broken.bt"))
	expect("broken.bt:3:" in agent.tree.get_errors()[0])
	expect_logged("broken.bt:3:")
	expect(agent.is_started(), false)
	logged.clear()
	_write("broken.bt", "tree t|  work 1")
	await until(agent.is_started)


func test_an_edit_of_a_used_file_reaches_a_running_action() -> void:
	_write("part.bt", "tree part|  work 1")
	_write("whole.bt", 'use "part.bt"|tree t|  run part')
	var agent := _run(load("user://whole.bt"))
	agent.tick(1.0)
	var changes := []
	agent.tree.changed.connect(changes.append.bind(true))

	_write("part.bt", "tree part|  work 22")
	await until(func() -> bool: return changes.size() == 1)
	agent.tick(1.0)
	expect(agent.get_parent().seen, [22, 2.0])

	_write("part.bt", "tree part|  shirk")
	await until(func() -> bool: return changes.size() == 2)
	expect_logged("part.bt:2:")
	agent.tick(1.0)
	expect(agent.get_parent().seen, [22, 3.0])


func test_a_handler_may_use_the_tree_that_has_changed() -> void:
	_write("again.bt", "tree t|  work 1")
	var tree: GumptionTree = load("user://again.bt")
	var agents := []
	var handler := func() -> void: agents.append(_run(tree))
	tree.changed.connect(handler, CONNECT_ONE_SHOT)
	tree.reload()
	expect(agents[0].tick(0.0), Gumption.RUNNING)


func _write(file: String, text: String) -> void:
	FileAccess.open("user://" + file, FileAccess.WRITE).store_string(text.replace("|", "\n") + "\n")


func _run(tree: GumptionTree) -> GumptionAgent:
	var agent := spawn(Actor.new(), "tree t|  success")
	agent.tree = tree
	return agent
