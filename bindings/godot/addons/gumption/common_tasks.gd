class_name GumptionCommonTasks
extends RefCounted
## The tasks that every agent has.
##
## A method of the same name in the actor's script takes the place of one of these. Where a task
## takes a node, that is a [code]$key[/code], or a path from the actor.
## [codeblock lang=text]
## sequence
##   move_to $door speed=120
##   play_animation knock
##   call_method! open on=$door
##   set_property! `modulate:a` to=0.5
## [/codeblock]

## How trees call these methods.
const TASK_NAMES := {
	"play_animation!": "start_animation",
	"call_method": "call_method",
	"call_method!": "call_method",
	"call_method?": "call_method",
	"set_property!": "set_property",
}

const _SAFE_VELOCITY := &"gumption_safe_velocity"


## Plays an animation of the actor's [AnimationPlayer] or animated sprite, and succeeds at its end.
## One that loops runs until it is aborted, which stops it. It fails if another takes its place.
func play_animation(
	tick: GumptionTick, name: StringName, speed := 1.0, on: Variant = null
) -> Gumption.Status:
	if tick.is_first and not start_animation(tick, name, speed, on):
		return Gumption.FAILURE
	var player := _player(tick, on)
	if not player or _animation(player) != name:
		tick.fail("another animation has taken the place of `%s`" % name)
		return Gumption.FAILURE
	if tick.was_paused and player.get_meta(&"gumption_paused", false):
		player.remove_meta(&"gumption_paused")
		_play(player, name, speed)
	return Gumption.RUNNING if player.is_playing() else Gumption.SUCCESS


## Starts an animation, and does not wait for it. In a tree it is [code]play_animation![/code].
func start_animation(
	tick: GumptionTick, name: StringName, speed := 1.0, on: Variant = null
) -> bool:
	var player := _player(tick, on)
	if not player:
		return _refuse(tick, "there is no AnimationPlayer or animated sprite")
	var library: Object = player if player is AnimationPlayer else player.sprite_frames
	if not library or not library.has_animation(name):
		return _refuse(tick, "%s has no animation `%s`" % [player.name, name])
	player.remove_meta(&"gumption_paused")
	_play(player, name, speed)
	return true


## Calls a method of the actor or of another node, with up to three arguments. It fails if that
## returns [code]false[/code]. As an action it waits for a method that uses [code]await[/code].
func call_method(
	tick: GumptionTick,
	method: StringName,
	first: Variant = null,
	second: Variant = null,
	third: Variant = null,
	on: Variant = null
) -> bool:
	var target := _target(tick, on)
	if not target:
		return false
	if not target.has_method(method):
		return _refuse(tick, "%s has no method `%s`" % [target, method])
	var arguments := [first, second, third]
	while arguments and arguments.back() == null:
		arguments.pop_back()
	# `callv` would only log arguments that do not fit.
	return not is_same(await Callable(target, method).bindv(arguments).call(), false)


## Sets a property of the actor or of another node. It may be part of one: [code]position:x[/code].
func set_property(tick: GumptionTick, property: NodePath, to: Variant, on: Variant = null) -> bool:
	var target := _target(tick, on)
	if not target:
		return false
	var path := property.get_as_property_path()
	if path.is_empty() or path.get_subname(0) not in target:
		return _refuse(tick, "%s has no property `%s`" % [target, property])
	target.set_indexed(path, to)
	return true


## Walks to a point or a node, with the actor's [NavigationAgent2D] or [NavigationAgent3D], at
## [param speed] units a second. It succeeds [param within] that distance, or else within the
## navigation agent's own, and fails if the way ends short of that. A character body slides there.
func move_to(tick: GumptionTick, target: Variant, speed: float, within := 0.0) -> Gumption.Status:
	var actor := tick.actor
	var navigator := _navigator(actor)
	if not navigator:
		_refuse(tick, "%s has no NavigationAgent2D or NavigationAgent3D" % actor.name)
		return Gumption.FAILURE
	var goal: Variant = _point(tick, target)
	if typeof(goal) != typeof(actor.global_position):
		_refuse(tick, "%s cannot move to %s" % [actor.name, target])
		return Gumption.FAILURE
	var reach: float = within if within > 0.0 else navigator.target_desired_distance
	if actor.global_position.distance_to(goal) <= reach:
		_abort_move_to(tick)
		return Gumption.SUCCESS
	# Each new target is a new search. A map is empty until it has first been brought up to date.
	var is_lost: bool = navigator.get_current_navigation_path().is_empty()
	if tick.is_first or is_lost or navigator.target_position.distance_to(goal) > reach / 2.0:
		navigator.target_position = goal
	var next: Variant = navigator.get_next_path_position()
	if navigator.get_current_navigation_path().is_empty() and tick.elapsed < 0.5:
		return Gumption.RUNNING
	if navigator.is_navigation_finished():
		if not navigator.is_target_reachable():
			_abort_move_to(tick)
			tick.fail("there is no way to the target")
			return Gumption.FAILURE
		next = goal
	if tick.delta > 0.0:
		var step: Variant = (next - actor.global_position).limit_length(speed * tick.delta)
		_move(tick, navigator, step)
	return Gumption.RUNNING


func _abort_play_animation(tick: GumptionTick, name: StringName, on: Variant) -> void:
	var player := _player(tick, on)
	if player and _animation(player) == name:
		player.stop()


func _pause_play_animation(tick: GumptionTick, name: StringName, on: Variant) -> void:
	var player := _player(tick, on)
	if player and player.is_playing() and _animation(player) == name:
		player.set_meta(&"gumption_paused", true)
		player.pause()


func _abort_move_to(tick: GumptionTick) -> void:
	var navigator := _navigator(tick.actor)
	if navigator:
		navigator.velocity *= 0.0
		navigator.remove_meta(_SAFE_VELOCITY)
	if tick.actor is CharacterBody2D or tick.actor is CharacterBody3D:
		tick.actor.velocity *= 0.0


func _pause_move_to(tick: GumptionTick) -> void:
	_abort_move_to(tick)


func _move(tick: GumptionTick, navigator: Node, step: Variant) -> void:
	var actor := tick.actor
	# `move_and_slide` goes by the frame's time, which need not be the agent's.
	var frame := actor.get_process_delta_time()
	if Engine.is_in_physics_frame():
		frame = actor.get_physics_process_delta_time()
	if frame <= 0.0:
		frame = tick.delta
	var velocity: Variant = step / frame
	if navigator.avoidance_enabled:
		var keep := _keep_safe_velocity.bind(navigator)
		if not navigator.velocity_computed.is_connected(keep):
			navigator.velocity_computed.connect(keep)
		navigator.velocity = velocity
		velocity = navigator.get_meta(_SAFE_VELOCITY, velocity)
	if actor is CharacterBody2D or actor is CharacterBody3D:
		actor.velocity = velocity
		actor.move_and_slide()
	else:
		actor.global_position += velocity * frame


func _keep_safe_velocity(velocity: Variant, navigator: Node) -> void:
	navigator.set_meta(_SAFE_VELOCITY, velocity)


func _point(tick: GumptionTick, target: Variant) -> Variant:
	if target is String:
		target = tick.actor.get_node_or_null(target)
	return target.global_position if target is Node2D or target is Node3D else target


func _target(tick: GumptionTick, on: Variant) -> Object:
	if on == null:
		return tick.actor
	var target: Variant = tick.actor.get_node_or_null(on) if on is String else on
	if target is Object:
		return target
	_refuse(tick, "`%s` is not a node" % str(on))
	return null


func _player(tick: GumptionTick, on: Variant) -> Node:
	var holder := _target(tick, on) as Node
	if not holder:
		return null
	for type: String in ["AnimationPlayer", "AnimatedSprite2D", "AnimatedSprite3D"]:
		if holder.is_class(type):
			return holder
		for player in holder.find_children("*", type, true, false):
			return player
	return null


func _play(player: Node, name: StringName, speed: float) -> void:
	if player is AnimationPlayer:
		player.play(name, -1.0, speed, speed < 0.0)
	else:
		player.play(name, speed, speed < 0.0)


func _animation(player: Node) -> StringName:
	return player.assigned_animation if player is AnimationPlayer else player.animation


func _navigator(actor: Node) -> Node:
	for child in actor.get_children():
		if child is NavigationAgent2D or child is NavigationAgent3D:
			return child
	return null


func _refuse(tick: GumptionTick, mistake: String) -> bool:
	tick.fault(mistake)
	return false
