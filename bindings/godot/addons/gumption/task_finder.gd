@tool
extends RefCounted
# Describes the methods of scripts as tasks, for the library to bind.

const MARKS := {"?": "condition", "!": "instant"}
const STATUS := &"Gumption.Status"
const TYPES := {
	TYPE_BOOL: "bool",
	TYPE_INT: "int",
	TYPE_FLOAT: "float",
	TYPE_STRING: "text",
	TYPE_STRING_NAME: "text",
	TYPE_NODE_PATH: "text",
	TYPE_VECTOR2: "vector2",
	TYPE_VECTOR2I: "vector2",
	TYPE_VECTOR3: "vector3",
	TYPE_VECTOR3I: "vector3",
}


# It takes ids, since a tree keeps the call, and a script may keep the tree.
static func find_all(script_ids: PackedInt64Array) -> Array:
	var tasks := []
	for provider in script_ids.size():
		var script := instance_from_id(script_ids[provider]) as Script
		if script:
			tasks.append_array(find(script, provider))
	return tasks


static func find(script: Script, provider := 0) -> Array:
	var methods := {}
	# A script's own methods come before those that they override.
	for method in script.get_script_method_list():
		methods.get_or_add(method.name, method)
	var base := script
	while base and base.get_global_name() != &"GumptionAgent":
		base = base.get_base_script()
	for method: Dictionary in base.get_script_method_list() if base else []:
		methods.erase(method.name)
	var constants := _constants(script)
	var names: Dictionary = constants.get("TASK_NAMES", {})
	var tasks := []
	for spelling: String in names:
		if not methods.has(names[spelling]):
			push_error(
				"%s: TASK_NAMES has no method `%s`." % [script.resource_path, names[spelling]]
			)
			continue
		var task := _describe(methods[names[spelling]], methods, constants)
		var kind: String = MARKS.get(spelling.right(1), "")
		task.name = spelling.left(-1) if kind else spelling
		task.is_named = true
		if kind:
			task.kinds = [kind]
		elif "action" in task.kinds:
			task.kinds = ["action"]
		tasks.append(task)
	for name: String in methods:
		if not name.begins_with("_") and not name.begins_with("@") and name not in names.values():
			tasks.append(_describe(methods[name], methods, constants))
	for task: Dictionary in tasks:
		task.provider = provider
	return tasks


static func _describe(method: Dictionary, methods: Dictionary, constants: Dictionary) -> Dictionary:
	var settings := []
	var first_default: int = method.args.size() - method.default_args.size()
	for index: int in method.args.size():
		if not _role(method.args[index]):
			settings.append(_setting(method.args[index], constants))
			if index >= first_default:
				settings.back().default = method.default_args[index - first_default]
	var run := _call(method, settings)
	return {
		name = method.name,
		doc = "",
		kinds = _kinds(method.return, run.arguments.has("delta")),
		is_void = _is_void(method.return),
		ignores_settings = settings.is_empty() and bool(method.flags & METHOD_FLAG_VARARG),
		settings = settings,
		run = run,
		abort = _call(methods.get("_abort_" + method.name, {}), settings),
		pause = _call(methods.get("_pause_" + method.name, {}), settings),
	}


# The kinds that a method can serve as, the likeliest first. The tree says which one it is.
static func _kinds(result: Dictionary, takes_time: bool) -> Array:
	if result.class_name == STATUS:
		return ["action"]
	if result.type == TYPE_FLOAT:
		return ["scorer"]
	if result.type >= TYPE_ARRAY:
		return ["targets"]
	if result.type not in [TYPE_NIL, TYPE_BOOL]:
		return []
	if takes_time:
		return ["action"]
	if result.type == TYPE_BOOL:
		return ["condition", "instant", "action"]
	if _is_void(result):
		return ["instant", "action"]
	return ["action", "instant", "condition", "scorer", "targets"]


static func _is_void(result: Dictionary) -> bool:
	return result.type == TYPE_NIL and not result.usage & PROPERTY_USAGE_NIL_IS_VARIANT


# For each parameter: "delta", "tick", or the index of its setting.
static func _call(method: Dictionary, settings: Array) -> Variant:
	if method.is_empty():
		return null
	var names := settings.map(func(setting: Dictionary) -> String: return setting.name)
	var arguments := []
	for parameter: Dictionary in method.args:
		if _role(parameter):
			arguments.append(_role(parameter))
		elif _name(parameter) in names:
			arguments.append(names.find(_name(parameter)))
		else:
			push_error("`%s` takes `%s`, which its task does not." % [method.name, parameter.name])
			return null
	return {name = method.name, arguments = arguments}


static func _role(parameter: Dictionary) -> String:
	if parameter.class_name == &"GumptionTick":
		return "tick"
	return "delta" if _name(parameter) == "delta" else ""


# An unused parameter has an underscore, which is no part of the setting's name.
static func _name(parameter: Dictionary) -> String:
	return parameter.name.trim_prefix("_")


static func _setting(parameter: Dictionary, constants: Dictionary) -> Dictionary:
	var name := _name(parameter)
	var setting := {name = name, type = TYPES.get(parameter.type, "any")}
	if parameter.class_name == &"GumptionKey":
		setting.type = "output"
	elif parameter.type == TYPE_OBJECT and _is_node(parameter.class_name):
		setting.type = "node"
	elif parameter.type == TYPE_FLOAT and (name == "duration" or name.ends_with("_duration")):
		setting.type = "duration"
	elif parameter.usage & PROPERTY_USAGE_CLASS_IS_ENUM:
		var members := _members(parameter.class_name, constants)
		for word: String in members:
			setting.type = "choice"
			setting.get_or_add("choices", {})[word.to_lower()] = members[word]
	return setting


static func _is_node(type: StringName) -> bool:
	var script := _global_script(type)
	var native := script.get_instance_base_type() if script else type
	return ClassDB.class_exists(native) and ClassDB.is_parent_class(native, &"Node")


# `type` is an enum with its owner: `Guard.Gait`, `res://guard.gd.Gait` or `Node.ProcessMode`.
static func _members(type: String, constants: Dictionary) -> Dictionary:
	var name := type.get_extension()
	var holder := type.get_basename()
	var members := {}
	if ClassDB.class_exists(holder):
		for word in ClassDB.class_get_enum_constants(holder, name):
			members[word] = ClassDB.class_get_integer_constant(holder, word)
		return members
	var script := _global_script(holder)
	if not script and holder.is_absolute_path() and ResourceLoader.exists(holder):
		script = load(holder) as Script
	var found: Variant = (_constants(script) if script else constants).get(name)
	return found if found is Dictionary else members


static func _global_script(type: StringName) -> Script:
	for entry in ProjectSettings.get_global_class_list():
		if entry["class"] == type:
			return load(entry.path)
	return null


static func _constants(script: Script) -> Dictionary:
	var constants := script.get_script_constant_map()
	if script.get_base_script():
		var inherited := _constants(script.get_base_script())
		constants.merge(inherited)
	return constants
