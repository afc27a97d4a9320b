extends Node
# Gives the answers that a scenario has scripted, and notes each call.

var tasks: Array
var events := []
var mistake := ""

var _calls := {}


func _answer(what: String, index: int, seconds := 0.0) -> Gumption.Status:
	var task: Dictionary = tasks[index]
	var results: String = "S" if task.is_sure and not task.results else task.results
	var letter: String = _next(task, results.split() if results else [], "F")
	events.append({what = what, task = task.name, seconds = seconds, result = letter})
	return {S = Gumption.SUCCESS, F = Gumption.FAILURE, R = Gumption.RUNNING}[letter]


func _score(index: int) -> float:
	_note("score", index)
	return _next(tasks[index], tasks[index].scores, 0.0)


func _note(what: String, index: int) -> void:
	events.append({what = what, task = tasks[index].name})


func _next(task: Dictionary, answers: Variant, otherwise: Variant) -> Variant:
	if answers.is_empty():
		mistake = "`%s` was called, but the scenario has no answer for it" % task.name
		return otherwise
	var count: int = _calls.get(task.name, 0)
	_calls[task.name] = count + 1
	return answers[count % answers.size()]
