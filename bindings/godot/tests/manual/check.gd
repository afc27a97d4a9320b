extends SceneTree
# Takes the manual's steps 3 to 5. Without a screen, the mouse is at the origin.


func _initialize() -> void:
	var guard := Node2D.new()
	guard.set_script(load("res://guard.gd"))
	var agent := GumptionAgent.new()
	agent.tree = load("res://guard.bt")
	guard.add_child(agent)
	guard.position = Vector2(100, 0)
	root.add_child(guard)
	await create_timer(0.5).timeout
	print("Chases: ", guard.position.x < 30.0)
	guard.position = Vector2(700, 300)
	await create_timer(3.0).timeout
	print("Walks back: ", guard.position.x < 790.0 and guard.post.x == 300.0)
	quit()
