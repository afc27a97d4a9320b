@tool
extends EditorInspectorPlugin
# Heads an agent or a tree with a button that opens it, and with its mistakes.

const STARTER := "tree main\n  wait 1s\n"

var open: Callable


func _can_handle(object: Object) -> bool:
	return object is GumptionAgent or object is GumptionTree


func _parse_begin(object: Object) -> void:
	var agent := object as GumptionAgent
	var tree: GumptionTree = agent.tree if agent else object
	var button := Button.new()
	add_custom_control(button)
	if not tree or tree.file.is_empty():
		button.text = "New Tree..."
		button.visible = agent != null
		button.pressed.connect(_ask_for_file.bind(agent))
		return
	button.text = "Edit Tree"
	button.pressed.connect(open.bind(tree.file, agent))

	var mistakes := Label.new()
	mistakes.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	var red := EditorInterface.get_editor_theme().get_color(&"error_color", &"Editor")
	mistakes.add_theme_color_override(&"font_color", red)
	add_custom_control(mistakes)
	var show_mistakes := func() -> void:
		mistakes.text = "\n".join(
			agent._get_configuration_warnings() if agent else tree.get_errors()
		)
		mistakes.visible = not mistakes.text.is_empty()
	show_mistakes.call()
	tree.changed.connect(show_mistakes)
	mistakes.tree_exiting.connect(tree.changed.disconnect.bind(show_mistakes), CONNECT_ONE_SHOT)


func _ask_for_file(agent: GumptionAgent) -> void:
	var dialog := EditorFileDialog.new()
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	dialog.add_filter("*.bt", "Behavior tree")
	dialog.file_selected.connect(_create.bind(agent))
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.get_base_control().add_child(dialog)
	dialog.popup_file_dialog()


func _create(path: String, agent: GumptionAgent) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		push_error("%s: %s" % [path, error_string(FileAccess.get_open_error())])
		return
	file.store_string(STARTER)
	file.close()
	EditorInterface.get_resource_filesystem().update_file(path)
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("New Tree")
	history.add_do_property(agent, &"tree", load(path))
	history.add_undo_property(agent, &"tree", agent.tree)
	history.commit_action()
