@tool
extends EditorPlugin
# Uses the addon in the editor, on a copy of the example. What it finds wrong it logs as an error.


func _ready() -> void:
	await _until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	await get_tree().create_timer(1.0).timeout
	EditorInterface.open_scene_from_path("res://guard.tscn")
	await _until(func() -> bool: return _agent() != null)
	_check_the_inspector()
	await _check_the_button()
	await _check_an_edit()
	print("The editor's checks are done.")
	get_tree().quit()


func _check_the_inspector() -> void:
	_expect(_agent()._get_configuration_warnings().is_empty(), "the guard has warnings")
	_expect(_agent().get("parameters/pace") == 60.0, "a parameter lacks its default")
	_agent().set("parameters/pace", 70.0)
	_agent().set("parameters/sight", 1.0)
	_agent().set("parameters/sight", _agent().property_get_revert("parameters/sight"))
	var scene := PackedScene.new()
	scene.pack(EditorInterface.get_edited_scene_root())
	ResourceSaver.save(scene, "user://guard.tscn")
	var saved := FileAccess.get_file_as_string("user://guard.tscn")
	_expect(
		"parameters/pace = 70" in saved and "sight" not in saved, "the scene is saved as " + saved
	)


func _check_the_button() -> void:
	var launcher := get_tree().root.find_child("GumptionLauncher", true, false)
	launcher.opened.disconnect(OS.shell_open)
	var addresses := []
	launcher.opened.connect(addresses.append)
	EditorInterface.inspect_object(_agent())
	for button: Button in EditorInterface.get_inspector().find_children("*", "Button", true, false):
		if button.text == "Edit Tree":
			button.pressed.emit()
	await _until(func() -> bool: return not addresses.is_empty())

	var request := HTTPRequest.new()
	add_child(request)
	request.request(addresses[0])
	var response: Array = await request.request_completed
	_expect(response[1] == HTTPClient.RESPONSE_OK, "the page is not served")

	var manifest: String = launcher._manifest("res://ai/guard.bt")
	var tasks := {}
	for task: Dictionary in JSON.parse_string(FileAccess.get_file_as_string(manifest)).tasks:
		tasks["%s %s" % [task.kind, task.name]] = task
	for task: String in [
		"instant spot", "action look_around", "action move_to", "instant set_mood"
	]:
		_expect(tasks.has(task), "the manifest lacks the " + task)
	_expect(not tasks.has("instant look_around"), "a coroutine is offered as an instant")
	_expect(tasks["action look_around"].doc == "Looks left and right.", "a task lacks its comment")
	var tree := ProjectSettings.globalize_path("res://ai/guard.bt")
	var status := OS.execute(launcher._program(), ["check", tree, "--tasks", manifest])
	_expect(status == 0, "the tree does not fit the manifest")


func _check_an_edit() -> void:
	var text := FileAccess.get_file_as_string("res://ai/rounds.bt").replace("look_around", "loiter")
	FileAccess.open("res://ai/rounds.bt", FileAccess.WRITE).store_string(text)
	await _until(func() -> bool: return not _agent()._get_configuration_warnings().is_empty())
	var warning: String = _agent()._get_configuration_warnings()[0]
	_expect(warning.begins_with("res://ai/rounds.bt:4:"), "the warning is " + warning)


func _agent() -> GumptionAgent:
	var scene := EditorInterface.get_edited_scene_root()
	return scene.get_node_or_null("Agent") if scene else null


func _expect(is_right: bool, mistake: String) -> void:
	if not is_right:
		push_error(mistake)


func _until(is_done: Callable) -> void:
	while not is_done.call():
		await get_tree().process_frame
