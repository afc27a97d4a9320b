local Agent = require("gumption.agent")
local Crowd = require("gumption.crowd")
local Tree = require("gumption.tree")
local runtime = require("gumption.runtime")
local tasks = require("gumption.tasks")

local request = runtime.request

---A mistake that has shown while an agent ran. Its node has failed, and the tree has gone on.
---@class gumption.Fault
---@field message string
---@field name? string Of the node.
---@field file? string
---@field line? integer
---@field traceback? string Where the task raised its error.

---@class gumption.BehaviorOptions
---@field allow_unbound? boolean A task that is not bound fails when it is reached, and is no error before.
---@field per_agent? string[] Parameters of the tree that each agent has its own value for, as keys.
---@field budget? integer The steps that a tick may take.
---@field on_fault? fun(fault: gumption.Fault, agent: gumption.Agent) By default the first of each line is printed.
---@field on_signal? fun(name: string, value: any, sender: gumption.Agent) Hears what trees send to others.

---@class gumption.Problem
---@field message string
---@field severity "error"|"warning"|"hint"
---@field help? string
---@field file? string
---@field line? integer
---@field column? integer

---Each method returns a function that takes those children away again.
---@class gumption.Children
---@field append fun(self: gumption.Children, ...: gumption.Branch|gumption.Tree): fun()
---@field prepend fun(self: gumption.Children, ...: gumption.Branch|gumption.Tree): fun()

---Tasks by name. An action whose node and task are still there after a change goes on, and any other gets its abort.
---After an error nothing has changed.
---@class gumption.Tasks
---@field _handle userdata
---@field _number integer
---@field _tasks gumption.BoundTask[] By the engine's numbers.
---@field _uses gumption.Use[]
---@field _printed table<string, true>
local Tasks = {}
Tasks.__index = Tasks

---A tree and the game's tasks, checked and compiled once for all its agents.
---@class gumption.Behavior: gumption.Tasks
---@field on_fault? fun(fault: gumption.Fault, agent: gumption.Agent)
---@field on_signal? fun(name: string, value: any, sender: gumption.Agent)
local Behavior = setmetatable({}, Tasks)
Behavior.__index = Behavior

---@param class? table
---@return any
function Tasks._new(class)
  local number = request("behavior.new")
  return setmetatable({ _number = number, _handle = runtime.own(number), _tasks = {}, _uses = {} }, class or Tasks)
end

---@param self gumption.Tasks
---@param what string
---@param bound gumption.BoundTask[]
---@param ... any
---@return any
local function change(self, what, bound, ...)
  local reply = request("behavior." .. what, self._handle, ...)
  local old = self._tasks
  self._printed = {}
  -- The agents of a game in Rust cannot keep what they need, so there an old task stays until its number is used again.
  self._tasks, self._uses = getmetatable(self) == Tasks and old or {}, {}
  for _, number in ipairs(reply.live) do
    self._tasks[number] = old[number]
  end
  for index, task in ipairs(bound) do
    self._tasks[reply.tasks[index]] = task
  end
  return reply.result
end

---Binds names, or the same ones anew: `bind(name, task)`, or `bind { name = task, ... }`.
---@param names string|table<string, gumption.Branch|gumption.Tree>
---@param task? gumption.Branch|gumption.Tree
function Tasks:bind(names, task)
  local given, described, bound = type(names) == "table" and names or { [names] = task or false }, {}, {}
  for name in pairs(given) do
    described[#described + 1] = { type(name) == "string" and name or runtime.raise("each task needs a name") }
  end
  -- Tasks with no name that are written in one place are told apart by their order.
  table.sort(described, function(a, b)
    return a[1] < b[1]
  end)
  for _, pair in ipairs(described) do
    local is_ok, result = pcall(tasks.describe, given[pair[1]], bound, true)
    pair[2] = is_ok and result or runtime.raise(("`%s` cannot be bound: %s"):format(pair[1], tostring(result)))
  end
  change(self, "bind", bound, described)
end

---Says whether it was bound. If the tree still uses it, that is an error but for `allow_unbound`.
---@param name string
---@return boolean
function Tasks:unbind(name)
  return change(self, "unbind", {}, name)
end

---The children of a subtree that is bound to this name, or of the node with this label.
---@param name string
---@return gumption.Children
function Tasks:children(name)
  local function adder(is_first)
    return function(_, ...)
      local bound, children, count = {}, {}, select("#", ...)
      for index = 1, math.max(count, 1) do
        children[index] = tasks.describe(count > 0 and select(is_first and -index or index, ...), bound)
      end
      local numbers = change(self, "add", bound, name, is_first, children)
      return function()
        change(self, "remove", {}, numbers)
      end
    end
  end
  return { append = adder(false), prepend = adder(true) }
end

---The tasks as JSON, for the editor and `gumption check`.
---@return string
function Tasks:manifest()
  return request("behavior.manifest", self._handle)
end

---@param tree gumption.Tree|string
---@return userdata
local function handle_of(tree)
  return (getmetatable(tree) == Tree and tree or Tree.parse(tree --[[@as string]]))._handle
end

---Raises an error that lists every unbound task and wrong setting.
---@param tree gumption.Tree|string A tree, or its text.
---@param bound? table<string, gumption.Branch|gumption.Tree>
---@param options? gumption.BehaviorOptions
---@return gumption.Behavior
function Behavior._build(tree, bound, options)
  options = runtime.options(options, "allow_unbound per_agent budget on_fault on_signal")
  local behavior = Tasks._new(Behavior)
  behavior.on_fault, behavior.on_signal = options.on_fault, options.on_signal
  behavior:bind(bound or {})
  local limits = { allow_unbound = options.allow_unbound, per_agent = options.per_agent, budget = options.budget }
  change(behavior, "build", {}, handle_of(tree), limits)
  -- Lua's collector cannot see the engine's memory, so it is told of about as much as a behavior takes.
  if collectgarbage and collectgarbage("isrunning") then
    collectgarbage("step", 128)
  end
  return behavior
end

---@param context any
---@param options? gumption.SpawnOptions
---@return gumption.Agent
function Behavior:spawn(context, options)
  return Agent._spawn(self, nil, context, options)
end

---@param options? gumption.CrowdOptions
---@return gumption.Crowd
function Behavior:crowd(options)
  return Crowd._new(self, options)
end

---Goes on with another tree. A `<variable>` that is left in it keeps its value.
---@param tree gumption.Tree|string
function Behavior:reload(tree)
  change(self, "reload", {}, handle_of(tree))
end

---Follows a file, and those that it uses. Call the result a few times a second: it returns true after a reload, and
---false with a message after a broken edit, which leaves the old tree running.
---@param path string
---@return fun(): boolean?, string?
function Behavior:watch(path)
  local file = runtime.own(request("file.watch", path))
  return function()
    local changed = request("file.changed", file)
    if changed then
      return pcall(function()
        self:reload(Tree._of(changed))
      end)
    end
  end
end

---Its tree as it is now, with the subtrees and children that have been added.
---@return gumption.Tree
function Behavior:tree()
  return Tree._of(request("behavior.tree", self._handle))
end

---@return gumption.TaskName[]
function Behavior:unbound()
  return request("behavior.unbound", self._handle)
end

---What is odd in the tree, though not wrong.
---@return gumption.Problem[]
function Behavior:warnings()
  return request("behavior.warnings", self._handle)
end

---@param fault gumption.Fault
---@param agent gumption.Agent
---@return function
function Behavior:_reporter(fault, agent)
  return function()
    -- A thousand agents must not print one mistake in every frame.
    local place = fault.line and table.concat({ fault.file, fault.line, fault.name }, ":") or fault.message
    if self.on_fault then
      self.on_fault(fault, agent)
    elseif not self._printed[place] then
      self._printed[place] = true
      print(fault.message .. (fault.traceback and "\n" .. fault.traceback or ""))
    end
  end
end

return { Tasks = Tasks, Behavior = Behavior }
