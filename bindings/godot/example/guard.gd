extends CharacterBody2D
## A guard's senses and deeds. What it does with them is in ai/guard.bt.

enum Mood { CALM, WARY, ANGRY }

const COLORS: Array[Color] = [Color.LIGHT_GRAY, Color.GOLD, Color.TOMATO]
const FIELD_OF_VIEW := 1.6
const WALLS := 1

@export var color := Color.CORNFLOWER_BLUE

var mood := Mood.CALM
var facing := 0.0

@onready var agent: GumptionAgent = $Agent


func _process(delta: float) -> void:
	if velocity.length() > 1.0:
		facing = rotate_toward(facing, velocity.angle(), 8.0 * delta)
	$Label.text = " ".join(agent.get_states())
	queue_redraw()


func _draw() -> void:
	var reach: float = agent.get_key("sight")
	var previous := Vector2.ZERO
	for ray in 25:
		var towards := Vector2.from_angle(facing + FIELD_OF_VIEW * (ray / 24.0 - 0.5))
		var point := _end_of_sight(position + towards * reach) - position
		draw_primitive([Vector2.ZERO, previous, point], [Color(COLORS[mood], 0.16)], [])
		previous = point
	draw_circle(Vector2.ZERO, 11.0, color, true, -1.0, true)
	draw_circle(Vector2.from_angle(facing) * 6.0, 3.5, COLORS[mood], true, -1.0, true)


## Looks for the thief, and notes where it is.
func spot(into: GumptionKey, at: GumptionKey, reach: float) -> bool:
	var thief: Node2D = get_tree().get_first_node_in_group(&"thief")
	var offset := thief.position - position
	var is_ahead := absf(angle_difference(facing, offset.angle())) < FIELD_OF_VIEW / 2.0
	if offset.length() > (reach if is_ahead else 30.0):
		return false
	if _end_of_sight(thief.position) != thief.position:
		return false
	into.value = thief
	at.value = thief.position
	return true


## Colors its field of view.
func set_mood(to: Mood) -> void:
	mood = to


## Stands, and keeps its eyes on someone.
func watch(delta: float, whom: Node2D) -> Gumption.Status:
	facing = rotate_toward(facing, position.angle_to_point(whom.position), 6.0 * delta)
	return Gumption.RUNNING


## Looks left and right.
func look_around(tick: GumptionTick) -> void:
	for turn: float in [-1.0, 2.0, -1.0]:
		facing += turn
		await tick.wait(0.5)


## Catches someone who is within reach.
func grab(whom: Node2D) -> void:
	whom.get_caught()


func _end_of_sight(goal: Vector2) -> Vector2:
	var ray := PhysicsRayQueryParameters2D.create(position, goal, WALLS)
	return get_world_2d().direct_space_state.intersect_ray(ray).get("position", goal)
