@tool
extends EditorPlugin
# Adds the buttons that open gumption's editor, and exports the files that trees use.

const ExportPlugin := preload("export_plugin.gd")
const InspectorPlugin := preload("inspector_plugin.gd")
const Launcher := preload("launcher.gd")

const DEBUGGER_SETTING := "gumption/debugger/enabled"

var _launcher: Launcher
var _button: Button
var _inspector := InspectorPlugin.new()
var _export := ExportPlugin.new()


func _enter_tree() -> void:
	if not ProjectSettings.has_setting(DEBUGGER_SETTING):
		ProjectSettings.set_setting(DEBUGGER_SETTING, true)
	ProjectSettings.set_initial_value(DEBUGGER_SETTING, true)
	ProjectSettings.set_as_basic(DEBUGGER_SETTING, true)

	_launcher = Launcher.new()
	_launcher.name = "GumptionLauncher"
	_launcher.opened.connect(OS.shell_open)
	add_child(_launcher)

	_button = Button.new()
	_button.text = "Trees"
	_button.tooltip_text = "Edit and debug this project's behavior trees."
	_button.flat = true
	_button.pressed.connect(_launcher.open.bind("res://"))
	add_control_to_container(CONTAINER_TOOLBAR, _button)

	_inspector.open = _launcher.open
	add_inspector_plugin(_inspector)
	add_export_plugin(_export)
	resource_saved.connect(_on_resource_saved)


func _exit_tree() -> void:
	resource_saved.disconnect(_on_resource_saved)
	remove_export_plugin(_export)
	remove_inspector_plugin(_inspector)
	remove_control_from_container(CONTAINER_TOOLBAR, _button)
	_button.free()
	_launcher.free()


# A script has other tasks now, so what agents lack may have changed.
func _on_resource_saved(resource: Resource) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if resource is Script and scene:
		for agent in scene.find_children("*", "GumptionAgent"):
			agent.update_configuration_warnings()
