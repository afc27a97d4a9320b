extends SceneTree
# Plays the example: the thief steps out in front of a guard, and its squad gives chase.


func _initialize() -> void:
	var vault: Node = load("res://vault.tscn").instantiate()
	root.add_child(vault)
	await create_timer(1.0).timeout
	vault.thief.position = Vector2(270, 300)
	await create_timer(0.2).timeout
	var doing := []
	for guard in vault.get_node("Guards").get_children():
		doing.append(" ".join(guard.agent.get_states() + guard.agent.get_running_tasks()))
	vault.save_game()
	await vault.thief.caught
	vault.load_game()
	await vault.thief.caught
	print(doing.count("hunt move_to"), " chase, and ", doing.count("hunt watch"), " watches")
	quit()
