extends SceneTree
# Starts the example paused, so that no agent ever ticks.


func _initialize() -> void:
	paused = true
	root.add_child(load("res://vault.tscn").instantiate())
