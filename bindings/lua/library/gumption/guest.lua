-- In a game that is written in Rust: the tasks that its mods bind, and the stand-in for whichever agent it is ticking.
local Tasks = require("gumption.behavior").Tasks
local runtime = require("gumption.runtime")

---@class gumption.StandIn
---@field behavior gumption.Tasks
---@field context? any
---@field _lasting_context? any

---By the name of their tasks, and by its number.
---@type table<string|integer, gumption.StandIn>
local agents = {}

---What the game has lent for this call.
---@type any
local lent

---A userdata is lent anew for each call. A coroutine keeps its context from tick to tick, so it gets this.
local forwarder = {}

---@type table<function, function>
local methods = setmetatable({}, {
  __mode = "v",
  __index = function(methods, method)
    local function forward(first, ...)
      return method(rawequal(first, forwarder) and lent or first, ...)
    end
    methods[method] = forward
    return forward
  end,
})

setmetatable(forwarder, {
  __index = function(_, name)
    local field = lent[name]
    return type(field) == "function" and methods[field] or field
  end,
  __newindex = function(_, name, value)
    lent[name] = value
  end,
})

local guest = {}

---@param name string
---@return gumption.Tasks
function guest.mods(name)
  if type(name) ~= "string" then
    runtime.raise('`gumption.mods` takes the name of one of the game\'s behaviors, as in `gumption.mods("guard")`')
  elseif not agents[name] then
    local tasks = Tasks._new()
    agents[name] = { behavior = tasks, _is_guest = true }
    agents[tasks._number] = agents[name]
  end
  return agents[name].behavior
end

---@param name string
---@return integer
function guest.number(name)
  return guest.mods(name)._number
end

---@param number integer
---@param context any
---@return any cast, any context What `leave` has to put back.
function guest.enter(number, context)
  local agent, cast, outer = agents[number], runtime.cast, lent
  runtime.cast, lent = agent, context
  agent.context, agent._lasting_context = context, type(context) == "userdata" and forwarder or context
  return cast, outer
end

---@param cast any
---@param context any
function guest.leave(cast, context)
  runtime.cast.context, runtime.cast._lasting_context = nil, nil
  runtime.cast, lent = cast, context
  if cast and cast._is_guest then
    guest.enter(cast.behavior._number, context)
  end
  runtime.conclude()
end

return guest
