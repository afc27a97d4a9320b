extends "../case.gd"


class Door:
	extends Node2D
	signal opened
	var knocks := []

	func knock(times: int, how := "softly") -> bool:
		knocks.append([times, how])
		return times > 0

	func swing() -> void:
		await opened


func test_call_method() -> void:
	var actor := Node.new()
	var door := Door.new()
	door.name = "Door"
	actor.add_child(door)
	var text := "tree t|  sequence|    call_method! knock 2 hard on=Door"
	var agent := spawn(
		actor, text + "|    call_method swing on=$door|    call_method? knock 0 on=$door"
	)
	agent.set_key("door", door)
	expect(agent.tick(0.0), Gumption.RUNNING)
	door.opened.emit()
	expect(agent.tick(0.0), Gumption.FAILURE)
	expect(door.knocks, [[2, "hard"], [0, "softly"]])


func test_mistakes_are_faults() -> void:
	var mistakes := {
		"call_method! nock": "no method `nock`",
		"call_method! knock 1 on=Nowhere": "`Nowhere` is not a node",
		"set_property! colour to=1": "no property `colour`",
		"play_animation run": "no AnimationPlayer",
		"move_to Nowhere speed=1": "no NavigationAgent2D",
	}
	for line: String in mistakes:
		expect(spawn(Door.new(), "tree t|  " + line).tick(0.0), Gumption.FAILURE)
		expect_logged(mistakes[line])


func test_arguments_that_do_not_fit_are_faults() -> void:
	for line: String in ["call_method! knock", "call_method! knock twice"]:
		expect(spawn(Door.new(), "tree t|  " + line).tick(0.0), Gumption.FAILURE)
		expect_logged("tree.bt:2")
		expect_logged("common_tasks.gd")


func test_set_property() -> void:
	var actor := Node2D.new()
	var text := "tree t|  sequence|    set_property! `modulate:a` to=0.5"
	spawn(actor, text + "|    set_property! position to=(vec(3, 4, 0))").tick(0.0)
	expect([actor.modulate.a, actor.position], [0.5, Vector2(3, 4)])


func test_play_animation() -> void:
	var actor := Node.new()
	var player := AnimationPlayer.new()
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("wave", Animation.new())
	actor.add_child(player)
	var agent := spawn(
		actor, "tree t|  pause|    sequence|      on stun|      wait 1s|    play_animation wave"
	)
	agent.tick(0.0)
	player.advance(0.5)
	agent.send_signal("stun")
	agent.tick(0.5)
	expect(player.is_playing(), false)
	agent.tick(0.5)
	expect([agent.tick(0.0), player.is_playing()], [Gumption.RUNNING, true])
	expect(player.current_animation_position, 0.5)
	player.advance(0.0)
	player.advance(0.6)
	expect(agent.tick(0.0), Gumption.SUCCESS)
	agent.tick(0.0)
	agent.reset()
	expect(player.is_playing(), false)


func test_play_animation_of_a_sprite() -> void:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	sprite.sprite_frames.set_animation_loop("default", false)
	sprite.sprite_frames.add_frame("default", PlaceholderTexture2D.new())
	expect(await _result(spawn(sprite, "tree t|  play_animation default")))


func test_move_to_goes_round_a_corner() -> void:
	var region := NavigationRegion2D.new()
	var floor_plan := NavigationPolygon.new()
	floor_plan.vertices = [
		Vector2(0, 0),
		Vector2(200, 0),
		Vector2(150, 50),
		Vector2(0, 50),
		Vector2(200, 200),
		Vector2(150, 200)
	]
	floor_plan.add_polygon([0, 1, 2, 3])
	floor_plan.add_polygon([1, 4, 5, 2])
	region.navigation_polygon = floor_plan
	add_child(region)
	for actor: Node2D in [Node2D.new(), CharacterBody2D.new(), CharacterBody2D.new()]:
		actor.position = Vector2(10, 25)
		var navigator := NavigationAgent2D.new()
		navigator.avoidance_enabled = get_child_count() == 3
		navigator.max_speed = 200.0
		actor.add_child(navigator)
		var agent := spawn(actor, "tree t|  move_to $goal speed=200")
		agent.set_key("goal", Vector2(175, 190))
		agent.tick_mode = GumptionAgent.TickMode.PHYSICS
		await until(func() -> bool: return actor.position.y > 80.0)
		expect(actor.position.x > 130.0)
		expect(await _result(agent))
		expect(actor.position.distance_to(Vector2(175, 190)) <= 10.0)
		agent.set_key("goal", Vector2(0, 200))
		expect(
			[await _result(agent), agent.get_failure()], [false, "there is no way to the target"]
		)


func test_move_to_follows_a_node_in_3d() -> void:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = [
		Vector3(0, 0, 0), Vector3(20, 0, 0), Vector3(20, 0, 20), Vector3(0, 0, 20)
	]
	region.navigation_mesh.add_polygon([0, 1, 2, 3])
	add_child(region)
	var prey := Node3D.new()
	prey.position = Vector3(15, 0, 2)
	add_child(prey)
	var actor := CharacterBody3D.new()
	actor.add_child(NavigationAgent3D.new())
	var agent := spawn(actor, "tree t|  move_to $prey speed=10 within=0.3")
	agent.set_key("prey", prey)
	agent.tick_mode = GumptionAgent.TickMode.PHYSICS
	await until(func() -> bool: return actor.position.x > 3.0)
	prey.position = Vector3(2, 0, 15)
	expect(await _result(agent))
	expect(actor.position.distance_to(prey.position) <= 0.3)


func _result(agent: GumptionAgent) -> Variant:
	var results := []
	agent.finished.connect(results.append, CONNECT_ONE_SHOT)
	agent.tick_mode = GumptionAgent.TickMode.PHYSICS
	await until(func() -> bool: return not results.is_empty())
	agent.tick_mode = GumptionAgent.TickMode.MANUAL
	return results.pop_back()
