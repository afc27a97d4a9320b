-- Turns what a game binds into what the engine is told.
local Tree = require("gumption.tree")
local runtime = require("gumption.runtime")

local tasks = {}

---Returning nothing or `true` is success, `false` is failure, and a string is failure with that reason.
---@alias gumption.TaskFunction fun(context: any, settings: gumption.Settings, call: gumption.Call): any
---@alias gumption.TaskMethod fun(self: any, context: any, settings: gumption.Settings, call: gumption.Call): any

---@class gumption.Setting
---@field [1] string Its name.
---@field type? "any"|"bool"|"int"|"float"|"text"|"duration"|"vector"|"entity"|"output"
---@field default? gumption.Value
---@field optional? boolean
---@field choices? string[] The words that it may be.
---@field min? number
---@field max? number
---@field doc? string

---What a task can say of itself.
---@class gumption.Declaration
---@field kind? gumption.TaskKind With none, it serves as whatever the tree uses it for.
---@field settings? (string|gumption.Setting)[] With none, it takes whatever the tree gives.
---@field doc? string For the manifest.
---@field sure? boolean It is an instant that cannot fail.
---@field draws? boolean It uses `call:random()`.

---@class gumption.FunctionOptions: gumption.Declaration
---@field abort? gumption.TaskFunction
---@field pause? gumption.TaskFunction

---In each run of an action `self` is a new table, which inherits from this one.
---@class gumption.TaskObject: gumption.Declaration
---@field tick? gumption.TaskMethod
---@field run? gumption.TaskMethod In place of `tick`: a coroutine.
---@field abort? gumption.TaskMethod
---@field pause? gumption.TaskMethod
---@field [string] any

---A task, `.bt` text, or a list of a line and its children.
---@alias gumption.Branch gumption.TaskFunction|gumption.TaskObject|string|gumption.Branch[]

---A task in the form in which it is called.
---@class gumption.BoundTask
---@field body function
---@field abort? function
---@field pause? function
---@field is_coroutine boolean
---@field is_blind boolean It is a plain function with no hooks, and no parameter for the call.
---@field class? table The metatable of its states, if its functions take `self`.

---The metatable of a function that has been given options.
local Declared = {}

---@param settings? (string|gumption.Setting)[]
---@return table[]?
local function describe_settings(settings)
  if settings and next(settings) and #settings == 0 then
    runtime.raise('`settings` must be a list, such as { "speed", { "range", type = "float" } }')
  end
  local described = {}
  for index, setting in ipairs(settings or {}) do
    described[index] = {}
    for field, value in pairs(type(setting) == "table" and setting or { setting }) do
      described[index][field == 1 and "name" or tostring(field)] = value
    end
  end
  return settings and described
end

---@param body function
---@return debuginfo?
local function info_of(body)
  return debug and debug.getinfo and debug.getinfo(body, "Su")
end

---Adds the tasks in a branch to `bound`, in the order in which the engine will number them.
---@param branch any
---@param bound gumption.BoundTask[]
---@param is_named? boolean
---@param level? integer
---@return any
function tasks.describe(branch, bound, is_named, level)
  if type(branch) == "string" then
    return branch
  elseif getmetatable(branch) == Tree then
    return not level and branch._handle
      or runtime.raise("a tree cannot stand in a list: bind it to a name, and use that")
  elseif type(branch) == "thread" then
    runtime.raise("each run needs a coroutine of its own, so bind `gumption.coroutine(your_function)`")
  end

  local task = type(branch) == "function" and setmetatable({ tick = branch }, Declared) or branch
  local body = type(task) == "table" and (task.tick or task.run)
  if not body and type(task) == "table" and task[1] and (level or 0) < 64 then
    local children = {}
    for index = 1, #task do
      children[index] = tasks.describe(task[index], bound, false, (level or 0) + 1)
    end
    return children
  elseif type(body) ~= "function" then
    runtime.raise("a task must be a function, a table with a `tick` or a `run` method, or a branch")
  end

  local class = getmetatable(task) ~= Declared and { __index = task } or nil
  local is_coroutine = not task.tick
  local is_action, info = is_coroutine or task.abort or task.pause, info_of(body)
  bound[#bound + 1] = {
    body = body,
    abort = task.abort,
    pause = task.pause,
    is_coroutine = is_coroutine,
    is_blind = not (class or is_action or not info or info.isvararg or info.nparams > 2),
    class = class,
  }
  -- Saves know a task with no name by where it is written, and not by when it was added.
  local written = info and info.short_src:match("[^/\\]*[/\\]?[^/\\]*$") .. ":" .. info.linedefined or ""
  return {
    name = not is_named and "#" .. written or nil,
    kind = task.kind or (task.sure and "instant") or (is_action and "action") or nil,
    settings = describe_settings(task.settings),
    doc = task.doc,
    sure = task.sure or false,
    draws = task.draws,
  }
end

---@param kind gumption.TaskKind
---@param field "tick"|"run"
---@return fun(task: gumption.TaskFunction, options?: gumption.FunctionOptions): gumption.TaskObject
function tasks.declarer(kind, field)
  return function(body, options)
    local task = { kind = kind, [field] = body }
    for name, value in pairs(runtime.options(options, "settings doc sure draws abort pause")) do
      task[name] = value
    end
    return setmetatable(task, Declared)
  end
end

return tasks
