extends Node2D
## Steal the coins, and keep out of sight. Two squads guard them.

var _save := {}

@onready var thief: Node2D = $Thief


func _ready() -> void:
	$Floor.bake_navigation_polygon(false)


func _physics_process(_delta: float) -> void:
	var left := 0
	for coin: Node2D in $Coins.get_children():
		if coin.position.distance_to(thief.position) < 20.0:
			coin.hide()
		left += int(coin.visible)
	var goal := "%d coins to go" % left if left else "The vault is yours!"
	$Help.text = "%s     Arrows: move     S: save     L: load" % goal


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.keycode == KEY_S:
		save_game()
	elif event.is_pressed() and event.keycode == KEY_L and _save:
		load_game()


func save_game() -> void:
	_save = {thief: thief.position}
	for coin in $Coins.get_children():
		_save[coin] = coin.visible
	for guard in $Guards.get_children():
		var agent: GumptionAgent = guard.agent
		_save[guard] = [agent.save_state(), guard.position, guard.facing, guard.mood]
		_save[agent.squad] = agent.squad.save_state()


func load_game() -> void:
	thief.position = _save[thief]
	for coin in $Coins.get_children():
		coin.visible = _save[coin]
	for guard in $Guards.get_children():
		var saved: Array = _save[guard]
		guard.agent.load_state(saved[0])
		guard.position = saved[1]
		guard.facing = saved[2]
		guard.mood = saved[3]
	for guard in $Guards.get_children():
		guard.agent.squad.load_state(_save[guard.agent.squad])


func _on_thief_caught() -> void:
	$Coins.propagate_call(&"show")
	for guard in $Guards.get_children():
		guard.agent.reset()
