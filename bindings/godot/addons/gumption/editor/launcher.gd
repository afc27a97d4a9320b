@tool
extends Node
# Runs `gumption edit`, and keeps its list of the project's tasks up to date.

signal opened(address: String)

const ProjectTasks := preload("project_tasks.gd")

# By the file or folder that each has opened.
var _servers := {}


func _ready() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_write_all_tasks)


func _exit_tree() -> void:
	for server: Dictionary in _servers.values():
		if OS.is_process_running(server.pid):
			OS.kill(server.pid)
	_servers.clear()


# Where scripts have tasks of one name, those of `agent` count.
func open(path: String, agent: GumptionAgent = null) -> void:
	var server: Dictionary = _servers.get(path, {})
	if not server or not OS.is_process_running(server.pid):
		server = {}
	server.scripts = agent._script_ids(agent._providers()) if agent else PackedInt64Array()
	_write_tasks(path, server)
	if not server.has("pid"):
		var arguments := ["edit", ProjectSettings.globalize_path(path), "--no-open"]
		arguments += ["--tasks", _manifest(path)]
		server.merge(OS.execute_with_pipe(_program(), arguments, false))
		if not server.has("pid"):
			push_error("gumption's editor could not be started: %s" % _program())
			return
		_servers[path] = server
		server.address = await _read_address(server)
	if server.get("address"):
		opened.emit(server.address)


func _read_address(server: Dictionary) -> String:
	var address := RegEx.create_from_string(r"(http://\S+)\s")
	var output := ""
	while OS.is_process_running(server.pid):
		output += server.stdio.get_buffer(4096).get_string_from_utf8()
		var found := address.search(output)
		if found:
			return found.get_string(1)
		await get_tree().create_timer(0.05).timeout
	var complaint: String = server.stderr.get_buffer(4096).get_string_from_utf8()
	push_error("gumption's editor (%s) has stopped. %s" % [_program(), complaint])
	return ""


func _write_all_tasks() -> void:
	for path: String in _servers:
		_write_tasks(path, _servers[path])


func _write_tasks(path: String, server: Dictionary) -> void:
	var manifest := ProjectTasks.manifest(server.scripts)
	if manifest != server.get("manifest"):
		server.manifest = manifest
		var file := FileAccess.open(_manifest(path), FileAccess.WRITE)
		if file:
			file.store_string(manifest)


func _manifest(path: String) -> String:
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir()
	return ProjectSettings.globalize_path(folder.path_join("gumption-%s.json" % path.md5_text()))


# The addon's own, or else one on the PATH.
func _program() -> String:
	var platform := OS.get_name().to_lower()
	if platform != "macos":
		platform += "-" + Engine.get_architecture_name()
	var program := "gumption.exe" if OS.has_feature("windows") else "gumption"
	var addon: String = get_script().resource_path.get_base_dir().get_base_dir()
	var path := ProjectSettings.globalize_path("%s/bin/%s/%s" % [addon, platform, program])
	if not FileAccess.file_exists(path):
		return program
	# Unpacking an addon loses the right to run its files.
	if not OS.has_feature("windows"):
		var rights := FileAccess.get_unix_permissions(path) | FileAccess.UNIX_EXECUTE_OWNER
		FileAccess.set_unix_permissions(path, rights)
	return path
