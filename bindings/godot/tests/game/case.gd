extends Node
# What the tests have in common.

var mistakes := PackedStringArray()
var logged: Array


class Log:
	extends Logger
	var errors := []

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		errors.append("%s:%d %s%s" % [file, line, code, rationale])


# Gives `actor` an agent that is ticked by hand. `|` stands for the end of a line.
func spawn(actor: Node, text: String, parent: Node = self) -> GumptionAgent:
	var agent := GumptionAgent.new()
	agent.name = "Agent"
	agent.tree = GumptionTree.from_text(text.replace("|", "\n"))
	agent.tick_mode = GumptionAgent.TickMode.MANUAL
	actor.add_child(agent)
	parent.add_child(actor)
	return agent


func expect(actual: Variant, expected: Variant = true) -> void:
	if typeof(actual) == TYPE_PACKED_STRING_ARRAY:
		actual = Array(actual)
	if typeof(actual) != typeof(expected) or actual != expected:
		_fail("expected %s, got %s" % [var_to_str(expected), var_to_str(actual)])


func expect_logged(words: String) -> void:
	var index := logged.find_custom(func(entry: String) -> bool: return words in entry)
	if index < 0:
		_fail("nothing was logged with: " + words)
	else:
		logged.remove_at(index)


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame
	await get_tree().process_frame


# Waits for something that takes real time.
func until(is_done: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 30_000
	while not is_done.call():
		if Time.get_ticks_msec() > deadline:
			_fail("it never came")
			return
		OS.delay_msec(5)
		await get_tree().process_frame


func _fail(why: String) -> void:
	mistakes.append("line %d: %s" % [get_stack()[2].line if get_stack().size() > 2 else 0, why])
