-- In a game that is written in Rust: the tasks that its mods bind, and the stand-in for whichever agent it is ticking.
local Tasks = require("gumption.behavior").Tasks
local runtime = require("gumption.runtime")

---@type gumption.Tasks
local mods = Tasks._new()
local agent = { behavior = mods, _is_guest = true }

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

---@param context any
local function lend(context)
  lent, agent.context, agent._lasting_context = context, context, type(context) == "userdata" and forwarder or context
end

local guest = { mods = mods, number = mods._number }

---@param context any
---@return any cast, any context What `leave` has to put back.
function guest.enter(context)
  local cast, outer = runtime.cast, lent
  runtime.cast = agent
  lend(context)
  return cast, outer
end

---@param cast any
---@param context any
function guest.leave(cast, context)
  runtime.cast = cast
  lend(context)
  runtime.conclude()
end

return guest
