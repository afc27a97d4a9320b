@tool
extends RefCounted
# Shows an agent's parameters and keys as its properties: `parameters/aim` and `keys/health`.

const GROUPS: PackedStringArray = ["parameters", "keys"]
const TYPES := {
	"bool": TYPE_BOOL,
	"int": TYPE_INT,
	"float": TYPE_FLOAT,
	"duration": TYPE_FLOAT,
	"text": TYPE_STRING,
	"vector": TYPE_VECTOR3,
	"entity": TYPE_NODE_PATH,
	"object": TYPE_OBJECT,
}


static func list(agent: Node, given: Dictionary) -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	var listed := {}
	for key: Dictionary in _keys(agent):
		var property := {name = "%s/%s" % [key.group, key.name], type = _type(agent, key)}
		# Only what was given is stored, so the others follow an edit of the tree.
		property.usage = PROPERTY_USAGE_DEFAULT if given.has(key.name) else PROPERTY_USAGE_EDITOR
		if key.type == "duration":
			property.merge(
				{hint = PROPERTY_HINT_RANGE, hint_string = "0,10,0.001,or_greater,suffix:s"}
			)
		elif key.type == "object":
			property.merge({hint = PROPERTY_HINT_RESOURCE_TYPE, hint_string = "Resource"})
		elif key.type == "any":
			property.usage |= PROPERTY_USAGE_NIL_IS_VARIANT
		properties.append(property)
		listed[key.name] = true
	# Saving a scene while its tree is broken must lose nothing.
	for name: String in given:
		if not listed.has(name) and (not agent.tree or agent.tree.get_errors()):
			properties.append(
				{name = "keys/" + name, type = TYPE_NIL, usage = PROPERTY_USAGE_STORAGE}
			)
	return properties


static func key_name(property: String) -> String:
	var group := property.get_slice("/", 0)
	return property.substr(group.length() + 1) if group in GROUPS else ""


static func describe(agent: Node, property: String) -> Dictionary:
	var name := key_name(property)
	if name.is_empty():
		return {}
	var key := find(agent, name)
	return key if key else {name = name, type = "any", default = null}


static func find(agent: Node, name: String) -> Dictionary:
	for key: Dictionary in _keys(agent):
		if key.name == name:
			return key
	return {}


# Whether the editor has set a property back, so that the scene need not store it.
static func is_reverted(agent: Node, property: String, value: Variant) -> bool:
	if not Engine.is_editor_hint() or not _is_from_edited_scene(agent):
		return false
	var key := describe(agent, property)
	# With no default, zero is a value like any other.
	if key.default == null:
		return value == null or (value is NodePath and value.is_empty())
	return is_same(shown(agent, key, key.default), value)


# A key's value as its property has it.
static func shown(agent: Node, key: Dictionary, value: Variant) -> Variant:
	var type := _type(agent, key)
	if type == TYPE_NODE_PATH and value is Node:
		var is_near: bool = agent.is_inside_tree() and value.is_inside_tree()
		return agent.get_path_to(value) if is_near else NodePath()
	return value if type == TYPE_NIL or value == null else type_convert(value, type)


# A property's value as its key has it.
static func meant(agent: Node, name: String, value: Variant) -> Variant:
	if typeof(value) == TYPE_NODE_PATH and find(agent, name).get("type") == "entity":
		return null if value.is_empty() else agent.get_node(value)
	return value


# One from another scene may have a value there, which even the tree's default must override.
static func _is_from_edited_scene(agent: Node) -> bool:
	if not agent.is_inside_tree() or agent.owner != agent.get_tree().edited_scene_root:
		return false
	var path := agent.owner.scene_file_path if agent.owner else ""
	return path.is_empty() or load(path).get_state().get_node_instance(0) == null


static func _keys(agent: Node) -> Array:
	return GumptionTools.describe_keys(agent.tree, agent.entry) if agent.tree else []


static func _type(agent: Node, key: Dictionary) -> int:
	var actor: Node = agent.actor if agent.actor else agent.get_parent()
	if key.type == "vector" and actor is CanvasItem:
		return TYPE_VECTOR2
	return TYPES.get(key.type, TYPE_NIL)
