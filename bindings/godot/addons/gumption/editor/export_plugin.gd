@tool
extends EditorExportPlugin
# Godot exports a tree as it does any resource. A file that the tree uses may be none.

var _added := {}


func _get_name() -> String:
	return "Gumption"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_added.clear()


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if type != "GumptionTree":
		return
	var tree: GumptionTree = load(path)
	for file in tree.get_used_files():
		if (
			FileAccess.file_exists(file)
			and not ResourceLoader.exists(file)
			and not _added.has(file)
		):
			_added[file] = true
			add_file(file, FileAccess.get_file_as_bytes(file), false)
