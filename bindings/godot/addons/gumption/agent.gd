@tool
@icon("icons/agent.svg")
class_name GumptionAgent
extends Node
## Runs a behavior tree for its parent node.
##
## The tree's tasks are methods, which are found by name: first in the script of the [member actor],
## then in a script that extends this class, in those of this node's children, and last among the
## [GumptionCommonTasks].
## [codeblock]
## # can_see? reach=200
## func can_see(reach: float) -> bool:
##     return position.distance_to(player.position) < reach
##
## # chase speed=120
## func chase(delta: float, speed: float) -> Gumption.Status:
##     position = position.move_toward(player.position, speed * delta)
##     return Gumption.RUNNING
##
## func _abort_chase() -> void:
##     print("Must have been the wind.")
## [/codeblock]
## The agent follows the scene's pause and time scale, and aborts what runs when it leaves the scene
## tree. Its tree's parameters and declared keys are in the inspector.

## The tree's root has ended. The next tick starts it again.
signal finished(succeeded: bool)
## A mistake has shown at run time, such as an error in a task. Its node has failed.
signal faulted(message: String)
## The tree has sent a signal to its squad or to another agent.
signal signal_sent(signal_name: StringName, value: Variant)

## When an agent is ticked.
enum TickMode {
	PHYSICS,  ## In each physics frame.
	PROCESS,  ## In each drawn frame.
	MANUAL,  ## Only by [method tick].
}

const _TaskFinder := preload("task_finder.gd")
const _KeyProperties := preload("key_properties.gd")

static var _common_tasks: GumptionCommonTasks

## The tree that it runs. Giving it another aborts what runs, and starts afresh.
@export var tree: GumptionTree:
	set(value):
		if value != tree:
			if tree and tree.changed.is_connected(_on_tree_changed):
				tree.changed.disconnect(_on_tree_changed)
			tree = value
			_restart()
## The tree in the file that it starts in. By default that is [code]main[/code], or else the first.
@export var entry := "":
	set(value):
		if value != entry:
			entry = value
			_restart()
## The node that it acts for, and whose script has the tasks. By default that is its parent.
@export var actor: Node:
	set(value):
		if value != actor:
			actor = value
			_restart()
## The squad that it shares keys, signals and claims with.
@export var squad: GumptionSquad:
	set(value):
		squad = value
		_core.set_squad(squad)
## When it is ticked.
@export var tick_mode := TickMode.PHYSICS:
	set(value):
		tick_mode = value
		_update_processing()
## How fast its own time passes, on top of [member Engine.time_scale]. At 0 it is frozen.
@export_range(0.0, 4.0, 0.01, "or_greater") var time_scale := 1.0:
	set(value):
		if value == 0.0 and time_scale != 0.0:
			_core.pause()
		time_scale = value
		_core.set_time_scale(value)
## The seed of its random draws. With -1, no two agents draw alike.
@export var random_seed := -1
## The steps after which a tick stops, to go on in the next. With 0, the tree has enough.
@export_range(0, 1000, 1, "or_greater") var budget := 0

var _core := GumptionAgentCore.new()
var _is_started := false
# The values of keys that were given before it started, and the signals.
var _given := {}
var _early_signals := []


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_PHYSICS_PROCESS:
			if tick_mode == TickMode.PHYSICS:
				_core.tick_frame(get_physics_process_delta_time(), budget)
		NOTIFICATION_PROCESS:
			if tick_mode == TickMode.PROCESS:
				_core.tick_frame(get_process_delta_time(), budget)
		NOTIFICATION_ENTER_TREE:
			_core.join()
		NOTIFICATION_READY:
			_update_processing()
			_start()
		NOTIFICATION_EXIT_TREE:
			_core.leave()
		NOTIFICATION_PAUSED:
			if tick_mode != TickMode.MANUAL and not GumptionAgentCore.is_held_by_debugger():
				_core.pause()
		NOTIFICATION_PARENTED:
			if _is_started and not actor and get_parent() != _core.get_actor():
				_restart()
			elif is_node_ready():
				_start.call_deferred()
		NOTIFICATION_PREDELETE:
			if _core.is_in_use():
				_put_off_free()
			else:
				_core.stop()


## Hands the agent [param delta] seconds, and lets it decide. It is for [constant MANUAL].
func tick(delta: float) -> Gumption.Status:
	if not _is_started:
		_start()
	return _core.tick(delta, budget) as Gumption.Status


## Aborts what runs, and clears cooldowns, choices and waiting signals. Keys stay as they are.
func reset() -> void:
	_core.reset()


## Wakes the actions that have called [method GumptionTick.sleep].
func wake() -> void:
	_core.wake()


## What a key or a parameter holds. It is [code]null[/code] if that is nothing, or a freed node.
func get_key(key: String) -> Variant:
	if _is_started:
		return _core.get_key(key)
	return _given.get(key, _KeyProperties.find(self, key).get("default"))


## Writes a key or a parameter. [code]null[/code] clears it, and a duration is given in seconds.
func set_key(key: String, value: Variant) -> void:
	if _is_started:
		_core.set_key(key, value)
	else:
		_given[key] = value


## The names of the keys and parameters of an agent that has started.
func get_key_names() -> PackedStringArray:
	return _core.get_key_names()


## Gives the tree a signal, for its [code]on[/code], [code]receive[/code] and [code]await[/code].
func send_signal(signal_name: String, value: Variant = null) -> void:
	if _is_started:
		_core.send_signal(signal_name, value)
	else:
		_early_signals.append([signal_name, value])


## Passes a signal of Godot's on to the tree, under its own name or another.
## Its argument is the value, and several arguments are an array.
## [codeblock]
## $Agent.listen($Hitbox.body_entered, "touched")  # receive touched into=$body
## [/codeblock]
func listen(source: Signal, signal_name := "") -> void:
	source.connect(relay.bind(signal_name if signal_name else String(source.get_name())))


## What [method listen] connects to. In the editor, connect any signal to it, and add the name for
## the tree as an extra argument.
func relay(...arguments: Array) -> void:
	var signal_name: Variant = arguments.pop_back()
	if typeof(signal_name) not in [TYPE_STRING, TYPE_STRING_NAME]:
		push_error("%s: the last argument of relay() must be the signal's name." % name)
		return
	send_signal(signal_name, arguments if arguments.size() > 1 else arguments.pop_back())


## The names of the actions that are running.
func get_running_tasks() -> PackedStringArray:
	return _core.get_running_tasks()


## The states that it is in, outer ones first.
func get_states() -> PackedStringArray:
	return _core.get_states()


## The steps that its plan has yet to finish, the running one first. Ask between ticks.
func get_plan() -> PackedStringArray:
	return _core.get_plan()


## The last reason that a task gave for failing, since the last reset. Ask between ticks.
func get_failure() -> String:
	return _core.get_failure()


## Whether its last tick has run out of [member budget].
func is_suspended() -> bool:
	return _core.is_suspended()


## Whether it has a tree that could be built. If not, the reasons are in the output.
func is_started() -> bool:
	return _is_started


## All of its state, for a saved game. Nodes in its keys are saved by their paths.
## It is empty after an error, such as a call from one of its own tasks.
func save_state() -> PackedByteArray:
	_start()
	return _core.save_state()


## Aborts what runs, and goes on from what [method save_state] gave, even if the tree has been
## edited since. A coroutine starts again. After an error nothing has changed.
## From one of its own tasks, the load comes at the end of the tick.
func load_state(bytes: PackedByteArray) -> Error:
	_start()
	return _core.load_state(bytes) as Error


func _get_property_list() -> Array[Dictionary]:
	return _KeyProperties.list(self, _given)


func _get(property: StringName) -> Variant:
	var key := _KeyProperties.describe(self, property)
	return _KeyProperties.shown(self, key, get_key(key.name)) if key else null


func _set(property: StringName, value: Variant) -> bool:
	var key := _KeyProperties.key_name(property)
	if key.is_empty():
		return false
	if _is_started:
		_core.set_key(key, _KeyProperties.meant(self, key, value))
	elif _KeyProperties.is_reverted(self, property, value):
		_given.erase(key)
	else:
		_given[key] = value
	return true


func _property_can_revert(property: StringName) -> bool:
	return not _KeyProperties.describe(self, property).is_empty()


func _property_get_revert(property: StringName) -> Variant:
	var key := _KeyProperties.describe(self, property)
	return _KeyProperties.shown(self, key, key.default) if key else null


func _get_configuration_warnings() -> PackedStringArray:
	if not tree:
		return ["Give it a tree: a .bt file."]
	return GumptionTools.check(tree, entry, _TaskFinder.find_all(_script_ids(_providers())))


func _start() -> void:
	if _is_started or not tree:
		return
	if not Engine.is_editor_hint() and _acting_node():
		if not _common_tasks:
			_common_tasks = GumptionCommonTasks.new()
			GumptionTools.add_logger(preload("error_logger.gd").new())
		var providers := _providers()
		var scripts := _script_ids(providers)
		var find_tasks := _TaskFinder.find_all.bind(scripts)
		_is_started = _core.start(self, _acting_node(), providers, scripts, find_tasks)
	if _is_started:
		_hand_over()
	elif not tree.changed.is_connected(_on_tree_changed):
		tree.changed.connect(_on_tree_changed, CONNECT_DEFERRED)


func _hand_over() -> void:
	if squad:
		_core.set_squad(squad)
	if time_scale != 1.0:
		_core.set_time_scale(time_scale)
	for key: String in _given:
		_core.set_key(key, _KeyProperties.meant(self, key, _given[key]))
	for early: Array in _early_signals:
		_core.send_signal(early[0], early[1])
	_early_signals.clear()


func _restart() -> void:
	var was_started := _is_started
	_core.stop()
	_is_started = false
	if was_started and tree:
		for key: String in _given.keys():
			if not _KeyProperties.find(self, key):
				_given.erase(key)
	if was_started or is_node_ready():
		_on_tree_changed()


func _on_tree_changed() -> void:
	_start()
	notify_property_list_changed()
	update_configuration_warnings()


func _update_processing() -> void:
	var runs := not Engine.is_editor_hint()
	set_physics_process(runs and (tick_mode == TickMode.PHYSICS or has_method(&"_physics_process")))
	set_process(runs and (tick_mode == TickMode.PROCESS or has_method(&"_process")))


func _acting_node() -> Node:
	return actor if is_instance_valid(actor) else get_parent()


func _providers() -> Array:
	var providers := []
	for node: Node in [_acting_node(), self] + get_children():
		if node and node.get_script() and node.get_script() != GumptionAgent:
			providers.append(node)
	providers.append(_common_tasks)
	return providers


func _script_ids(providers: Array) -> PackedInt64Array:
	var ids := PackedInt64Array()
	for provider: Object in providers:
		var script: Script = provider.get_script() if provider else GumptionCommonTasks
		ids.append(script.get_instance_id())
	return ids


# A task is freeing this node, or a node above it. Both it and the actor must last until the tick is
# over and the aborts are given. If the actor is being freed, so is a child that it gets now.
func _put_off_free() -> void:
	cancel_free()
	_core.leave()
	var holder := _core.get_actor()
	if holder and holder.is_ancestor_of(self) and not holder.is_inside_tree():
		var witness := Node.new()
		holder.add_child(witness, false, INTERNAL_MODE_FRONT)
		holder.cancel_free()
		_free_with.call_deferred(holder.get_instance_id(), witness.get_instance_id())
	queue_free()


static func _free_with(holder_id: int, witness_id: int) -> void:
	var doomed := instance_from_id(witness_id if is_instance_id_valid(witness_id) else holder_id)
	if doomed:
		doomed.queue_free()
