extends Logger
# GDScript has no exceptions. This is how an agent learns that its task has run into an error.


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_SCRIPT:
		GumptionTools.note_error("%s (%s:%d)" % [rationale if rationale else code, file, line])
