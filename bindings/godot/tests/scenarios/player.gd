extends SceneTree
# Plays the scenarios in one file, and writes what their tasks saw to another. Each scenario gets a
# script with a method for each of its tasks, which the agent finds as it would a game's.

const LETTERS := "FSR"
const MARKS := {condition = "?", instant = "!"}
const METHODS := {
	condition = 'func {method}(..._settings) -> bool:\n\treturn _answer("test", {index}) == 1\n',
	instant = 'func {method}(..._settings) -> bool:\n\treturn _answer("do", {index}) == 1\n',
	sure = 'func {method}(..._settings) -> void:\n\t_answer("do", {index})\n',
	scorer = "func {method}(..._settings) -> float:\n\treturn _score({index})\n",
	action =
	"""
func {method}(delta: float, tick: GumptionTick, ..._settings) -> Gumption.Status:
	return _answer("start" if tick.is_first else "tick", {index}, delta)
func _abort_{method}() -> void:
	_note("abort", {index})
func _pause_{method}() -> void:
	_note("pause", {index})
""",
}
const MOST_CALLS := 1_000_000


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var output := FileAccess.open(paths[1], FileAccess.WRITE)
	for line in FileAccess.get_file_as_string(paths[0]).split("\n", false):
		output.store_line(JSON.stringify(_play(JSON.parse_string(line)), "", false, true))
		output.flush()
	quit()


func _play(setup: Dictionary) -> Dictionary:
	var actor := Node.new()
	actor.set_script(_write_script(setup.tasks))
	actor.tasks = setup.tasks
	var agent := GumptionAgent.new()
	agent.tree = GumptionTree.from_text(setup.text if setup.text else "")
	agent.tree.file = setup.file if setup.file else ""
	agent.entry = setup.main if setup.main else ""
	agent.random_seed = int(setup.seed)
	agent.tick_mode = GumptionAgent.TickMode.MANUAL
	for key: Dictionary in setup.blackboard:
		agent.set_key(key.name, int(key.value) if key.is_whole else key.value)
	actor.add_child(agent)
	root.add_child(actor)
	var ticks := []
	for tick: Dictionary in setup.ticks:
		ticks.append(_tick(agent, actor, tick, setup.settle))
	var mistake: String = actor.mistake if agent.is_started() else "the agent did not start"
	actor.free()
	return {error = mistake} if mistake else {ticks = ticks}


func _tick(agent: GumptionAgent, actor: Node, tick: Dictionary, settle: bool) -> Dictionary:
	actor.events = []
	if tick.reset:
		agent.reset()
	for name: String in tick.signals:
		agent.send_signal(name)
	agent.budget = int(tick.budget)
	var status := agent.tick(tick.seconds)
	for _call in MOST_CALLS:
		if not settle or not agent.is_suspended():
			break
		status = agent.tick(0.0)
	var blackboard := {}
	for key in agent.get_key_names():
		blackboard[key] = agent.get_key(key)
	return {
		status = LETTERS[status],
		suspended = agent.is_suspended(),
		active = agent.get_running_tasks(),
		states = agent.get_states(),
		blackboard = blackboard,
		events = actor.events.duplicate(),
	}


func _write_script(tasks: Array) -> GDScript:
	var names := {}
	var methods := ""
	for index in tasks.size():
		var task: Dictionary = tasks[index]
		var method := "task_%d" % index
		names[task.name + MARKS.get(task.kind, "")] = method
		var template: String = METHODS.get("sure" if task.is_sure else task.kind, "")
		methods += template.format({method = method, index = index})
	var script := GDScript.new()
	var head := 'extends "res://scripted_tasks.gd"\nconst TASK_NAMES := %s\n'
	script.source_code = head % JSON.stringify(names) + methods
	script.reload()
	return script
