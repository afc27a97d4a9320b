std = "lua54+luajit"
max_line_length = 120
self = false
exclude_files = { "target" }
files.example = { std = "luajit+love" }
