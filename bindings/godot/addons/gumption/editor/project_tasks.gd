@tool
extends RefCounted
# Lists the project's tasks for gumption's editor, with the comments above their methods.

const TaskFinder := preload("../task_finder.gd")

const SIGNS: PackedStringArray = ["GumptionAgent", "GumptionTick", "GumptionKey", "Gumption.Status"]


# The tasks of the scripts in `first` come before any others of their names.
static func manifest(first: PackedInt64Array) -> String:
	var files := {}
	_list(EditorInterface.get_resource_filesystem().get_filesystem(), files)
	var calls := PackedStringArray()
	for path: String in files.get(&"GumptionTree", []):
		calls += GumptionTools.list_calls(load(path))
	var tasks := []
	for script in _scripts(first, files):
		for task: Dictionary in TaskFinder.find(script):
			tasks.append(_as_written(task, script, calls))
	return GumptionTools.write_manifest(tasks)


static func _list(folder: EditorFileSystemDirectory, files: Dictionary) -> void:
	for index in folder.get_file_count():
		files.get_or_add(StringName(folder.get_file_type(index)), []).append(
			folder.get_file_path(index)
		)
	for index in folder.get_subdir_count():
		_list(folder.get_subdir(index), files)


# Those that serve an agent in some scene, and those that name one of the addon's types.
static func _scripts(first: PackedInt64Array, files: Dictionary) -> Array[Script]:
	var scripts: Array[Script] = []
	_add(first, scripts)
	var agent_script: Script = GumptionAgent
	for path: String in files.get(&"PackedScene", []):
		if agent_script.resource_path in " ".join(ResourceLoader.get_dependencies(path)):
			var scene: PackedScene = load(path)
			var root := scene.instantiate() if scene else Node.new()
			for agent: GumptionAgent in root.find_children("*", "GumptionAgent"):
				_add(agent._script_ids(agent._providers()), scripts)
			root.free()
	for path: String in files.get(&"GDScript", []):
		if not path.begins_with(agent_script.resource_path.get_base_dir()):
			var source := FileAccess.get_file_as_string(path)
			if Array(SIGNS).any(func(word: String) -> bool: return word in source):
				scripts.append(load(path))
	scripts.erase(GumptionCommonTasks)
	scripts.append(GumptionCommonTasks)
	return scripts.filter(is_instance_valid)


static func _add(ids: PackedInt64Array, scripts: Array[Script]) -> void:
	for id in ids:
		var script := instance_from_id(id) as Script
		if script and script not in scripts:
			scripts.append(script)


# A game binds a method as every kind that it could be. To offer are the kinds that trees use it as,
# and the likeliest.
static func _as_written(task: Dictionary, script: Script, calls: PackedStringArray) -> Dictionary:
	var pattern := r"(?m)^((?:##.*\n)*)(?:@.*\n)*(?:static )?func %s\b.*\n((?:[\t )#].*\n?|\r?\n)*)"
	var method := RegEx.create_from_string(pattern % task.run.name)
	var found: RegExMatch
	while script and not found:
		found = method.search(script.source_code)
		script = script.get_base_script()
	if found:
		var lines := Array(found.get_string(1).split("\n", false))
		task.doc = _plain(
			" ".join(lines.map(func(line: String) -> String: return line.substr(2).strip_edges()))
		)
	if task.get("is_named"):
		return task
	var awaits := found and RegEx.create_from_string(r"\bawait\b").search(found.get_string(2))
	var likeliest: Variant = "action" if awaits else task.kinds.slice(0, 1).pop_back()
	task.kinds = task.kinds.filter(
		func(kind: String) -> bool: return kind == likeliest or "%s %s" % [kind, task.name] in calls
	)
	return task


# Without the tags of Godot's help.
static func _plain(doc: String) -> String:
	var code := RegEx.create_from_string(r"\[/?code\]").sub(doc, "`", true)
	return RegEx.create_from_string(r"\[(?:[a-z]+ )?([\w.]+)\]").sub(code, "`$1`", true)
