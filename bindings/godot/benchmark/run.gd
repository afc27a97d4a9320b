extends SceneTree
# Times a tick against the same logic written by hand in GDScript, and prints a JSON object a line.
# Its argument is the number of rounds, of which the best counts.

const Unit := preload("unit.gd")

const AGENTS := 10_000
const FRAMES := 200
const CHECKSUMS := {
	errand = 2053590296, soldier = 1254049687, sentry = 3309390096, deep = 1333158200
}


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var rounds := arguments[0].to_int() if arguments else 5
	var is_right := true
	for workload: String in CHECKSUMS:
		for engine: String in ["hand-gdscript", "gumption-godot"]:
			var best := {ns = INF}
			for _round in maxi(rounds, 1):
				var result := _measure(workload, engine == "gumption-godot")
				is_right = is_right and result.checksum == CHECKSUMS[workload]
				best = result if result.ns < best.ns else best
			print(JSON.stringify({engine = engine, workload = workload}.merged(best), "", false))
	if not is_right:
		printerr("A checksum is wrong.")
	quit(0 if is_right else 1)


func _measure(workload: String, has_agents: bool) -> Dictionary:
	var tree := GumptionTree.from_text("tree %s\n%s" % [workload, _root(workload).indent("  ")])
	var units: Array[Unit] = []
	var ticks: Array[Callable] = []
	for id in AGENTS:
		var unit := Unit.new()
		unit.id = id
		units.append(unit)
		if has_agents:
			var agent := GumptionAgent.new()
			agent.tree = tree
			unit.add_child(agent)
			ticks.append(agent.tick.bind(1.0 / 60.0))
		else:
			ticks.append(Callable(unit, "_" + workload))
		root.add_child(unit)
	var microseconds := 0.0
	for frame in FRAMES:
		for unit in units:
			unit.alarm = (
				(((unit.id + ((frame + unit.id) >> 5) * 7919) * 2654435761) & Unit.MASK) >> 26
			)
		var start := _microseconds()
		for tick in ticks:
			tick.call()
		microseconds += _microseconds() - start
	var checksum := 0
	units.reverse()
	for unit in units:
		checksum = (checksum + unit.sum) & Unit.MASK
		unit.free()
	return {ns = roundi(microseconds * 1000.0 / AGENTS / FRAMES), checksum = checksum}


# This thread's CPU time where the system tells it, and else the time on the wall.
func _microseconds() -> float:
	var counts := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return (
		counts.get_line().split_floats(" ")[0] / 1000.0 if counts else float(Time.get_ticks_usec())
	)


func _root(workload: String) -> String:
	if workload == "deep":
		var deep := "work 1"
		for k in 16:
			deep = _node("sequence", [deep, "work %d" % (k + 2)])
		return deep
	var branches := []
	for k in 8:
		var steps := ["is_alarm? %d" % k, "work %d" % (10 * k + 11)]
		if workload == "sentry":
			branches.append(_node("sequence reactive", steps))
		else:
			branches.append(
				_node("sequence", steps + ["work %d" % (10 * k + 12), "work %d" % (10 * k + 13)])
			)
	branches.append("work 1" if workload == "sentry" else _node("sequence", ["work 1", "work 2"]))
	return _node("selector memory" if workload == "errand" else "selector", branches)


func _node(head: String, children: Array) -> String:
	return head + "\n" + "\n".join(children).indent("  ")
