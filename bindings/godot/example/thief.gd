extends CharacterBody2D
## The player.

signal caught

const SPEED := 175.0

@onready var _entrance := position


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * SPEED
	move_and_slide()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10.0, Color.WHITE, true, -1.0, true)


func get_caught() -> void:
	position = _entrance
	caught.emit()
