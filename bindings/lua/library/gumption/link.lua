local engine = require("gumption.engine")
local objects = require("gumption.objects")
local runtime = require("gumption.runtime")

local request = runtime.request

---Lets `gumption edit` find the game, until it is closed.
---@class gumption.Link
---@field _handle userdata
local Link = {}
Link.__index = Link

---They stay open though the game keeps none.
---@type table<gumption.Link, true>
local open = {}

---Leave it out of a game that you ship.
---@param name? string The game's, as the debugger lists it.
---@return gumption.Link
function Link._open(name)
  if not engine.is_native then
    runtime.raise("only the game itself can open the debug link")
  end
  local link = setmetatable({ _handle = runtime.own(request("link.open", name)) }, Link)
  open[link] = true
  return link
end

---@param behavior gumption.Behavior
function Link:attach(behavior)
  request("link.attach", self._handle, behavior._handle)
end

---Whether the debugger holds the game. One that never asks is held inside a tick, and so stops drawing.
---@return boolean
function Link:is_paused()
  return request("link.is_paused", self._handle)
end

---Gives the debugger an agent's name and place. Call it in each frame, in a pause too.
---@param agent gumption.Agent
---@param name string
---@param x? number
---@param y? number
function Link.describe(_, agent, name, x, y)
  agent:_ask("link.describe", name, x, y)
end

---Names an object or an entity that keys may hold, or with nil forgets it.
---@param object any
---@param name? string
function Link:name(object, name)
  request("link.name", self._handle, objects.entity_of(object), name)
end

---@param blackboard gumption.Blackboard
---@param name string
function Link:name_squad(blackboard, name)
  request("link.name_squad", self._handle, blackboard._handle, name)
end

function Link:close()
  if open[self] then
    open[self] = nil
    engine.release(self._handle)
  end
end

return Link
