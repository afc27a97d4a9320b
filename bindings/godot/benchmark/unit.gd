extends Node
# One agent of the benchmark: its leaves, and the same four trees written by hand.

const MASK := 0xFFFFFFFF

var id := 0
var alarm := 0
var job := 0
var left := 0
var sum := 0

# For the trees that are written by hand. Branch 8 is the rest, and -1 is none.
var _branch := -1
var _step := 0


func is_alarm(k: int) -> bool:
	return alarm == k


func work(k: int) -> Gumption.Status:
	if job != k or left == 0:
		job = k
		left = 8 + (id + k) % 8
	left -= 1
	sum = (sum * 31 + k) & MASK
	return Gumption.SUCCESS if left == 0 else Gumption.RUNNING


func _errand() -> void:
	if _branch < 0:
		_choose(8, 8)
	_carry_on()


func _soldier() -> void:
	if _branch < 0:
		_choose(8, 8)
	else:
		_choose(_branch, -1)
	_carry_on()


func _sentry() -> void:
	for k in 8:
		if alarm == k:
			work(10 * k + 11)
			return
	work(1)


func _deep() -> void:
	while work(_step + 1) == Gumption.SUCCESS:
		_step = (_step + 1) % 17
		if _step == 0:
			return


func _choose(guards: int, otherwise: int) -> void:
	for k in guards:
		if alarm == k:
			_branch = k
			_step = 0
			return
	if otherwise >= 0:
		_branch = otherwise
		_step = 0


func _carry_on() -> void:
	while work(_step + (1 if _branch == 8 else 10 * _branch + 11)) == Gumption.SUCCESS:
		_step += 1
		if _step == (2 if _branch == 8 else 3):
			_branch = -1
			return
