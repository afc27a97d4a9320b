extends Node
# The main scene, for the tests of exports.


func _ready() -> void:
	$Agent.tick(0.0)
	print($Agent.get_key("greeting"))
	get_tree().quit()
