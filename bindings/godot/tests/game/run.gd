extends SceneTree
# Runs each `test_` method in `cases/`, or those whose names have one of the arguments.

const Case := preload("case.gd")

var _log := Case.Log.new()


func _initialize() -> void:
	OS.add_logger(_log)
	await process_frame
	var counts := {true: 0, false: 0}
	for file in ResourceLoader.list_directory("res://cases"):
		var script: GDScript = load("res://cases/" + file)
		if not script.can_instantiate():
			counts[false] += 1
		for method in script.get_script_method_list():
			if method.name.begins_with("test_") and _is_wanted(file + ":" + method.name):
				counts[await _passes(script, method.name)] += 1
	OS.remove_logger(_log)
	print("%d passed, %d failed" % [counts[true], counts[false]])
	quit(0 if counts[true] and not counts[false] else 1)


func _is_wanted(name: String) -> bool:
	var words := Array(OS.get_cmdline_user_args())
	return words.is_empty() or words.any(func(word: String) -> bool: return word in name)


# A test fails if anything is logged that it has not taken with `expect_logged`.
func _passes(script: GDScript, method: String) -> bool:
	var case: Case = script.new()
	case.logged = _log.errors
	root.add_child(case)
	await case.call(method)
	var mistakes := case.mistakes
	case.free()
	await process_frame
	mistakes += PackedStringArray(_log.errors)
	_log.errors.clear()
	if mistakes:
		print("FAIL %s %s\n  %s" % [script.resource_path, method, "\n  ".join(mistakes)])
	return mistakes.is_empty()
