local Agent = require("gumption.agent")
local objects = require("gumption.objects")
local runtime = require("gumption.runtime")
local saves = require("gumption.saves")
local values = require("gumption.values")
local versions = require("gumption.versions")

local request = runtime.request

---@class gumption.CrowdOptions
---@field budget? integer The steps that all its agents together may take in a frame.
---@field sleeping? boolean Frames skip agents that have nothing to do.
---@field shared? gumption.Blackboard For each agent that is not given another.

---Many agents of one behavior, packed together and ticked in one call.
---@class gumption.Crowd
---@field behavior gumption.Behavior
---@field size integer
---@field shared? gumption.Blackboard
---@field _handle userdata
---@field _tasks gumption.BoundTask[]
---@field _members (gumption.Agent|false)[]
---@field _runs? table<integer, gumption.Call>
local Crowd = {}
Crowd.__index = Crowd

---@param behavior gumption.Behavior
---@param options? gumption.CrowdOptions
---@return gumption.Crowd
function Crowd._new(behavior, options)
  options = runtime.options(options, "budget sleeping shared")
  local crowd = setmetatable({ behavior = behavior, size = 0, shared = options.shared, _members = {} }, Crowd)
  crowd._tasks = behavior._tasks
  crowd._handle = runtime.own(request("crowd.new", behavior._handle), crowd)
  crowd:set_budget(options.budget)
  request("crowd.set_sleeping", crowd._handle, options.sleeping or false)
  return crowd
end

---One that a task spawns has its first turn in the next frame.
---@param context any
---@param options? gumption.SpawnOptions
---@return gumption.Agent
function Crowd:spawn(context, options)
  return Agent._spawn(self.behavior, self, context, options)
end

---Gives each agent its turn, and then delivers the signals that they have sent.
---@param seconds number
function Crowd:tick(seconds)
  versions.taking_up(self, runtime.tick, seconds, 0)
end

---@param steps? integer
function Crowd:set_budget(steps)
  request("crowd.set_budget", self._handle, steps)
end

---For a `for` loop.
---@return fun(): gumption.Agent?
function Crowd:agents()
  local member = 0
  return function()
    repeat
      member = member + 1
      local agent = self._members[member]
      if agent and not agent.is_despawned then
        return agent
      end
    until agent == nil
  end
end

---`id_of` is also asked about each context that is an object.
---@param options? gumption.SaveOptions
---@return string
function Crowd:save(options)
  for agent in self:agents() do
    if agent.context ~= nil and not objects.entity_of(agent.context) then
      runtime.raise(
        "a crowd can be saved only if each context is an object or an id, but one is " .. tostring(agent.context)
      )
    end
    objects.refer(agent.context)
  end
  return saves.save(self, options)
end

---Despawns everyone, and goes on with the agents of a save. Each one's context is what `find` gives, or else its id.
---Returns a line for each thing that could not go on.
---@param bytes string
---@param options? gumption.RestoreOptions
---@return string[]
function Crowd:load(bytes, options)
  local function plain(context)
    return getmetatable(context) == values.Entity and context.id or context
  end
  return versions.taking_up(self, saves.load, bytes, options, function(members)
    local old = {}
    for _, agent in ipairs(self._members) do
      if agent then
        old[plain(agent.context) or old] = { context = agent.context, shared = agent.shared }
        agent:_heed({ kind = "gone" })
      end
    end
    self._members, self.size = {}, 0
    for _, member in ipairs(members) do
      Agent._admit(self, (old[plain(member[2])] or {}).context or plain(member[2]), member[1])
    end
    for agent in self:agents() do
      local shared = (old[plain(agent.context)] or {}).shared or self.shared
      if shared then
        agent:share(shared)
      end
    end
  end)
end

---Of all that a save would hold but the contexts, to find a desync.
---@param options? gumption.SaveOptions
---@return string
function Crowd:hash(options)
  return saves.hash(self, options)
end

---@param notice gumption.Notice
---@return function?
function Crowd:_heed(notice)
  local agent = self._members[notice.member]
  if agent and notice.kind == "gone" then
    self._members[notice.member], self.size = false, self.size - 1
  end
  return agent and agent:_heed(notice) or nil
end

return Crowd
