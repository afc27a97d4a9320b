local Tree = require("gumption.tree")
local objects = require("gumption.objects")
local runtime = require("gumption.runtime")
local saves = require("gumption.saves")
local values = require("gumption.values")
local versions = require("gumption.versions")

local taking_up, tick = versions.taking_up, runtime.tick
local STATUSES = { values.FAILURE, values.SUCCESS, values.RUNNING }
local BY_NAME = { failure = values.FAILURE, success = values.SUCCESS, running = values.RUNNING }
-- No member of a crowd has this number.
local GONE = 0xffffffff

---@class gumption.SpawnOptions
---@field seed? integer For its random draws. By default it counts the agents that were spawned before.
---@field keys? table<string, gumption.Value> First values for keys and parameters.
---@field shared? gumption.Blackboard

---@class gumption.Event
---@field kind string Such as `tested`, `did`, `ticked`, `aborted`, `finished`, `scored`, `chosen` and `entered`.
---@field name string Of the node.
---@field path string
---@field line? integer
---@field status? gumption.Status
---@field reason? string
---@field first? boolean An action has started.
---@field dt? number
---@field score? number
---@field by? string What has displaced a leaf, or stands in the way of a plan.
---@field signal? string
---@field value? any
---@field steps? string[]

---One character's running state. Its own tasks may use it: what cannot be done in a tick is done at the end.
---@class gumption.Agent
---@field context any What its tasks get as their first argument.
---@field behavior gumption.Behavior
---@field crowd? gumption.Crowd
---@field shared? gumption.Blackboard
---@field is_despawned? boolean
---@field _handle? userdata
---@field _tasks? gumption.BoundTask[]
---@field _later? gumption.BoundTask[][]
---@field _member? integer
---@field _held? any[] The objects that its keys and signals hold.
---@field _listener? fun(event: gumption.Event)
---@field _lasting_context? any What a coroutine gets, if the context is only lent.
---@field _runs? table<integer, gumption.Call>
local Agent = {}
Agent.__index = Agent

---@param agent gumption.Agent
---@param name string
---@param first? any
---@param second? any
---@param third? any
---@return any
function Agent._ask(agent, name, first, second, third)
  if getmetatable(agent) ~= Agent then
    runtime.raise("this is not an agent: call its methods with a colon")
  end
  local cast = agent.crowd or agent
  return runtime.request_for(cast, nil, name, cast._handle, agent._member or 0, first, second, third)
end

local ask = Agent._ask

---@param agent gumption.Agent
---@param done string
---@return gumption.Agent
local function alone(agent, done)
  if getmetatable(agent) ~= Agent then
    runtime.raise("this is not an agent: call its methods with a colon")
  elseif agent.crowd then
    runtime.raise(("a member of a crowd is %s with its crowd"):format(done))
  end
  return agent
end

---@param crowd gumption.Crowd
---@param context any
---@param member integer
---@return gumption.Agent
function Agent._admit(crowd, context, member)
  local agent = setmetatable({ context = context, behavior = crowd.behavior, crowd = crowd, _member = member }, Agent)
  crowd._members[member], crowd.size = agent, crowd.size + 1
  return agent
end

---@param behavior gumption.Behavior
---@param crowd? gumption.Crowd
---@param context any
---@param options? gumption.SpawnOptions
---@return gumption.Agent
function Agent._spawn(behavior, crowd, context, options)
  options = runtime.options(options, "seed keys shared")
  local name, from = crowd and "crowd.spawn" or "agent.spawn", crowd or behavior
  local number = runtime.request(name, from._handle, objects.entity_of(context), options.seed)
  local agent = crowd and Agent._admit(crowd, context, number)
  if not agent then
    agent = setmetatable({ context = context, behavior = behavior, _tasks = behavior._tasks }, Agent)
    agent._handle = runtime.own(number, agent)
  end
  local is_ok, message = pcall(function()
    local shared = options.shared or (crowd and crowd.shared)
    if shared then
      agent:share(shared)
    end
    for key, value in pairs(options.keys or {}) do
      agent:set(key, value)
    end
  end)
  if not is_ok then
    agent:despawn()
    runtime.raise(message --[[@as string]])
  end
  return agent
end

---Lets this many seconds pass. An agent that has finished starts again in its next tick.
---@param seconds number
---@param budget? integer The steps that it may take, in place of its behavior's.
---@return gumption.Status
function Agent:tick(seconds, budget)
  return STATUSES[taking_up(alone(self, "ticked"), tick, seconds, budget or 0)]
end

---Aborts what runs, so that the next tick starts from the top. Keys stay.
function Agent:reset()
  ask(self, "agent.reset")
end

---Aborts what runs, for good. An agent that is only forgotten is freed too, but gets no aborts.
function Agent:despawn()
  ask(self, "agent.despawn")
  self.is_despawned = true
end

Agent.__close = Agent.despawn

---Tells its running actions that they stand still, for a game that stops ticking it.
function Agent:pause()
  ask(self, "agent.pause")
end

---Has its sleeping actions called in its next tick.
function Agent:wake()
  ask(self, "agent.wake")
end

---@param key string
---@return any
function Agent:get(key)
  return ask(self, "agent.get", key)
end

---Writes a key, or with nil clears it.
---@param key string
---@param value gumption.Value
function Agent:set(key, value)
  local cast = self.crowd or self
  -- A reload may have added the key.
  if self.behavior and cast._tasks ~= self.behavior._tasks and not ask(self, "agent.has", key) then
    taking_up(cast, runtime.request_for, nil, "behavior.take_up", cast._handle)
  end
  ask(self, "agent.set", key, objects.refer(value))
end

---The names of its keys.
---@return string[]
function Agent:keys()
  return ask(self, "agent.keys")
end

---For `on`, `receive` and `await` in its next tick.
---@param name string
---@param value? gumption.Value
function Agent:signal(name, value)
  ask(self, "agent.signal", name, objects.refer(value))
end

---Makes it one of the squad that has this blackboard.
---@param blackboard gumption.Blackboard
function Agent:share(blackboard)
  ask(self, "agent.share", blackboard and blackboard._handle)
  self.shared = blackboard
end

---Its own slow motion. At 0 it is frozen.
---@param scale number
function Agent:set_time_scale(scale)
  ask(self, "agent.set_time_scale", scale)
end

---@return number
function Agent:time_scale()
  return ask(self, "agent.time_scale")
end

---Gives a member of a crowd its turn only once in so many frames, up to 255.
---@param frames integer
function Agent:set_interval(frames)
  ask(self, "agent.set_interval", frames)
end

---The leaves that are running.
---@return gumption.Place[]
function Agent:active()
  return Tree._with_settings(ask(self, "agent.active"))
end

---The states that it is in, outer ones first.
---@return string[]
function Agent:states()
  return ask(self, "agent.states")
end

---The steps of its plan.
---@return gumption.Place[]
function Agent:plan()
  return Tree._with_settings(ask(self, "agent.plan"))
end

---The last task that failed with a reason.
---@return { name: string, reason: string }?
function Agent:failure()
  return ask(self, "agent.failure")
end

---Whether its last tick ran out of steps. The next goes on from there.
---@return boolean
function Agent:is_suspended()
  return ask(self, "agent.is_suspended")
end

---The seconds for which it can go unticked and miss nothing.
---@return number
function Agent:idle_time()
  return ask(self, "agent.idle_time")
end

---The seconds until a wait, a timeout or a sleep ends.
---@return number
function Agent:next_due()
  return ask(self, "agent.next_due")
end

---Has `listener` called after each tick, with each thing that happened in it. With none, that stops.
---@param listener? fun(event: gumption.Event)
function Agent:trace(listener)
  ask(self, "agent.trace", listener ~= nil)
  self._listener = listener
end

---Has it note its reasons from now on, for `why`. That makes its ticks slower.
---@param is_on? boolean
function Agent:explain(is_on)
  ask(self, "agent.explain", is_on ~= false)
end

---Explains its last tick, or what became of one node in it.
---@param node? string A task, an option, a state or a `@label`.
---@return string
function Agent:why(node)
  return ask(self, "agent.why", node)
end

---Records its ticks from now on, or with `false` stops and forgets them.
---@param options? false|{ bytes?: integer } The oldest ticks are dropped past `bytes`, by default 4 MB.
function Agent:record(options)
  ask(self, "agent.record", options ~= false, type(options) == "table" and options.bytes or nil)
end

---A file for `gumption replay`, `gumption why` and the debugger.
---@return string
function Agent:recording()
  return ask(self, "agent.recording")
end

---@param options? gumption.SaveOptions
---@return string
function Agent:save(options)
  return saves.save(alone(self, "saved"), options)
end

---Aborts what runs, and goes on from a save. Returns a line for each thing that could not.
---@param bytes string
---@param options? gumption.RestoreOptions
---@return string[]
function Agent:load(bytes, options)
  return taking_up(alone(self, "loaded"), saves.load, bytes, options)
end

---Of all that a save would hold, to find a desync.
---@param options? gumption.SaveOptions
---@return string
function Agent:hash(options)
  return saves.hash(alone(self, "hashed"), options)
end

---@param notice gumption.Notice
---@return function?
function Agent:_heed(notice)
  local kind, listener, on_signal = notice.kind, self._listener, self.behavior.on_signal
  if kind == "hold" or kind == "gone" then
    objects.keep(self._held)
    self._held = notice.objects
  end
  if kind == "gone" then
    self.is_despawned, self.shared, self._listener, self._member = true, nil, nil, self._member and GONE
    self._tasks, self._later = nil, nil
  elseif kind == "fault" then
    return self.behavior:_reporter(
      { message = notice.message, name = notice.name, file = notice.file, line = notice.line },
      self
    )
  elseif kind == "sent" and on_signal then
    return function()
      on_signal(notice.name, notice.value, self)
    end
  elseif kind == "events" and listener then
    return function()
      for _, event in ipairs(notice.events) do
        event.status = BY_NAME[event.status]
        listener(event)
      end
    end
  end
end

return Agent
