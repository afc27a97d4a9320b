local test = ...
local gumption = require("gumption")
local support = require("support")

local build, same, ticks, tree = support.build, support.same, support.ticks, support.tree

test("a coroutine yields for a tick or for seconds, and loses no time", function()
  local knock = gumption.coroutine(function(log, _, call)
    log.dt = coroutine.yield()
    for _ = 1, 3 do
      log[#log + 1] = call:elapsed()
      call:wait(0.75)
    end
    return "nobody in"
  end)
  local agent = gumption.behavior(tree("knock"), { knock = knock }):spawn({})
  same(
    { ticks(agent, 7, 0.5), agent.context, agent:failure().reason },
    { "rrrrrrf", { 1, 2, 2.5, dt = 0.5 }, "nobody in" }
  )
end)

test("a loop of short waits cannot hang a tick, and a sleep lasts until a signal", function()
  local spin = gumption.coroutine(function(counts, settings, call)
    while true do
      counts[1] = counts[1] + 1
      call[settings.by](call, settings.seconds)
    end
  end)
  local function passes(line)
    local agent = gumption.behavior(tree("selector", "  on go", "  " .. line), { spin = spin }):spawn({ 0 })
    ticks(agent, 2, 1)
    agent:wake()
    return agent:tick(1) and agent.context[1]
  end
  same({ passes("spin by=wait seconds=1ns"), passes("spin by=sleep") }, { 3 * 64, 2 })
end)

test("a coroutine is handed each tick's time once, however short its waits", function()
  for _, seconds in ipairs({ 0, -1, 0.1 }) do
    local walk = gumption.coroutine(function(walker, _, call)
      while true do
        walker.x = walker.x + call.dt
        call:wait(seconds)
      end
    end)
    local agent = gumption.behavior(tree("walk"), { walk = walk }):spawn({ x = 0 })
    same({ ticks(agent, 4, 0.5), agent.context.x }, { "rrrr", 2 })
  end
end)

test("an aborted coroutine is closed and never goes on, and then its hook is called", function()
  local Hold = {}
  function Hold:run(log, _, call)
    self.held, log.thread = "door", coroutine.running()
    for _, name in ipairs({ "outer", "inner" }) do
      call:defer(function()
        log[#log + 1] = name
      end)
    end
    pcall(call.wait, call, 10)
    log[#log + 1] = "never"
  end
  function Hold:abort(log)
    log[#log + 1] = "drop " .. self.held
  end
  local agent = gumption.behavior(tree("timeout 1s", "  hold"), { hold = Hold }):spawn({})
  same(ticks(agent, 2, 0.6), "rf")
  local thread = setmetatable({ agent.context.thread }, { __mode = "v" })
  agent.context.thread = nil
  support.collect()
  same({ agent.context, thread[1] }, { { "inner", "outer", "drop door" } })
end)

if _VERSION == "Lua 5.4" then
  test("to-be-closed variables are closed at an abort and at an error, and an agent is one", function()
    local chunk = [[
      local gumption, build, tree = ...
      local hold = gumption.coroutine(function(log, settings, call)
        local _ <close> = setmetatable({}, { __close = function() log[#log + 1] = "closed" end })
        call:wait()
        error("broken")
      end)
      local log, behavior = {}, build(tree("hold"), { hold = hold })
      for ticks = 1, 2 do
        local agent <close> = behavior:spawn(log)
        for _ = 1, ticks do agent:tick(1) end
      end
      return { log, #behavior.faults }]]
    same(assert(load(chunk))(gumption, build, tree), { { "closed", "closed" }, 1 })
  end)
end

test("what is deferred runs however a run ends, also in a plain task", function()
  for line, ending in pairs({ go = true, ["go!"] = false, ["go?"] = "raise" }) do
    local function go(log, _, call)
      call:defer(function()
        log[#log + 1] = "deferred"
      end)
      return ending == "raise" and error("broken") or ending
    end
    local agent = build(tree(line), { go = go }):spawn({})
    ticks(agent, 2, 1)
    same(agent.context, { "deferred", "deferred" })
  end
end)

test("an agent can be ticked from a coroutine of the game's, and from another agent's", function()
  local step = gumption.coroutine(function(log, _, call)
    call:wait()
    log[#log + 1] = "stepped"
  end)
  local follower = gumption.behavior(tree("step"), { step = step }):spawn({})
  local lead = gumption.coroutine(function(_, _, call)
    while follower:tick(call.dt) == gumption.RUNNING do
      call:wait()
    end
  end)
  local leader = gumption.behavior(tree("lead"), { lead = lead }):spawn()
  same({ coroutine.wrap(ticks)(leader, 2, 1), follower.context }, { "rs", { "stepped" } })
end)
