local engine = require("gumption.engine")
local runtime = require("gumption.runtime")
local values = require("gumption.values")

local request = runtime.request

---@class gumption.TreeOptions
---@field variables? table<string, gumption.Value>|fun(name: string): gumption.Value Text is read as needed: `"2s"`.
---@field main? string The tree in the file that agents start in.

---@class gumption.ParseOptions: gumption.TreeOptions
---@field name? string For messages.

---@class gumption.LoadOptions: gumption.TreeOptions
---@field read? fun(path: string): string?, any Gives each file in the game's own way, or nil and why not.

---@class gumption.Place
---@field kind string A built-in node's keyword, or the kind of a task.
---@field name string
---@field text string Its line.
---@field settings gumption.Settings As they are written.
---@field label? string
---@field title? string
---@field file? string
---@field line? integer
---@field path? string For one that an agent is at.

---@class gumption.Node: gumption.Place
---@field tree string The name of the tree that it is in.
---@field description? string
---@field properties table<string, any>
---@field parent? gumption.Node
---@field children gumption.Node[]

---@alias gumption.TaskKind "condition"|"instant"|"action"|"scorer"|"targets"
---@alias gumption.TaskName { name: string, kind: gumption.TaskKind|"composite" }

---A tree as it was read, in any of gumption's formats. It never changes.
---@class gumption.Tree
---@field name string Of the entry.
---@field title? string
---@field description? string
---@field properties table<string, any>
---@field parameters { name: string, default: any }[]
---@field trees string[] The names of all the trees in the file.
---@field _handle userdata
local Tree = {}
Tree.__index = Tree

---@param number integer
---@return gumption.Tree
function Tree._of(number)
  local handle = runtime.own(number)
  local tree = request("tree.about", handle)
  tree._handle = handle
  return setmetatable(tree, Tree)
end

---@param described table[] Nodes, as the engine describes them.
---@return any[]
function Tree._with_settings(described)
  for _, node in ipairs(described) do
    node.settings, node.names, node.values = values.settings(node.names, node.values), nil, nil
  end
  return described
end

---@param path string
---@param read fun(path: string): string?, any
---@return gumption.Tree
local function read_files(path, read)
  local files = {}
  while true do
    local reply = request("tree.read", path, files)
    if reply.tree then
      return Tree._of(reply.tree)
    end
    for _, missing in ipairs(reply.missing) do
      local contents, why = read(missing)
      files[#files + 1] = { missing, contents or { error = tostring(why or "there is no such file") } }
    end
  end
end

---Reads a file's contents.
---@param text string
---@param options? gumption.ParseOptions
---@return gumption.Tree
function Tree.parse(text, options)
  options = runtime.options(options, "name variables main")
  if type(text) ~= "string" then
    runtime.raise("a tree is a string, and not a " .. type(text))
  end
  local unread = { text }
  local tree = read_files(options.name or "tree", function()
    return table.remove(unread), "a tree that uses other files has to be read with `gumption.load`"
  end)
  return tree:with({ variables = options.variables, main = options.main })
end

---Reads a file, with those that it uses.
---@param path string
---@param options? gumption.LoadOptions
---@return gumption.Tree
function Tree.load(path, options)
  options = runtime.options(options, "read variables main")
  if not options.read and not engine.is_native then
    runtime.raise("in this game, `gumption.load` needs a function to `read` files with")
  end
  local tree = options.read and read_files(path, options.read) or Tree._of(request("file.load", path))
  return tree:with({ variables = options.variables, main = options.main })
end

---The same tree with more of its variables filled in, or with another entry.
---@param options gumption.TreeOptions
---@return gumption.Tree
function Tree:with(options)
  local variables, given = runtime.options(options, "variables main").variables, {}
  if not variables and not options.main then
    return self
  end
  for _, name in ipairs(variables and self:variables() or {}) do
    if type(variables) == "function" then
      given[name] = variables(name)
    elseif variables then
      given[name] = variables[name]
    end
  end
  return Tree._of(request("tree.choose", self._handle, given, options.main))
end

---Those that have no value yet.
---@return string[]
function Tree:variables()
  return request("tree.variables", self._handle)
end

---Every task that it names. A behavior tells which are `unbound`.
---@return gumption.TaskName[]
function Tree:tasks()
  return request("tree.tasks", self._handle)
end

---The nodes of all its trees, each before its children.
---@return gumption.Node[]
function Tree:nodes()
  local nodes = Tree._with_settings(request("tree.nodes", self._handle))
  for _, node in ipairs(nodes) do
    node.parent, node.children = nodes[node.parent], {}
    if node.parent then
      table.insert(node.parent.children, node)
    end
  end
  return nodes
end

---As `.bt` text.
---@return string
function Tree:__tostring()
  return request("tree.text", self._handle)
end

return Tree
