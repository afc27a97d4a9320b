local test = ...
local gumption = require("gumption")
local support = require("support")

local build, logged, matches, same = support.build, support.logged, support.matches, support.same
local ticks, tree = support.ticks, support.tree

-- Ticks a task beside another action, which must get its abort. Returns the fault.
local function fault_of(line, task)
  local agent = build(tree("parallel", "  other", "  " .. line), { bad = task, other = logged("other") }):spawn({})
  same({ ticks(agent, 1, 1), agent.context, #agent.behavior.faults }, { "f", { "start other", "abort other" }, 1 })
  return agent.behavior.faults[1]
end

test("whatever a task raises is a failure and a fault", function()
  for _, raised in ipairs({ "oops", {}, setmetatable({}, { __tostring = error }), false, "\255" }) do
    local function bad()
      error(raised)
    end
    for line, task in pairs({ bad = gumption.coroutine(bad), ["bad!"] = bad, ["bad?"] = bad }) do
      same(fault_of(line, task).line, 4)
    end
  end
  local function slip(context)
    return context.missing.field
  end
  for _, task in ipairs({ slip, gumption.coroutine(slip) }) do
    local fault = fault_of("bad", task)
    matches(fault.message, "tree:4:5: .*survival.lua:%d+: attempt to index")
    matches(fault.traceback, "^stack traceback:\n.*survival.lua")
  end
end)

test("a task that yields where it must not is a fault, also inside a coroutine of the game's", function()
  local function wait(_, _, call)
    call:wait(1)
  end
  local function check()
    for _, line in ipairs({ "bad", "bad!", "bad?" }) do
      matches(fault_of(line, coroutine.yield).message, "only a task that is bound as a coroutine can yield")
      matches(fault_of(line, wait).message, "only a task that is bound as a coroutine can wait")
    end
    matches(fault_of("bad", gumption.coroutine(coroutine.yield)).message, "yielded a table")
    return "done"
  end
  same({ check(), coroutine.wrap(check)() }, { "done", "done" })
end)

test("a hook that raises or yields keeps no other from its abort", function()
  for _, abort in ipairs({ error, coroutine.yield }) do
    local bad = gumption.coroutine(function(_, _, call)
      call:defer(abort)
      call:sleep()
    end, { abort = abort })
    local agent = build(tree("parallel", "  bad", "  other", "  bad"), { bad = bad, other = logged("other") }):spawn({})
    agent:tick(1)
    coroutine.wrap(agent.reset)(agent)
    same({ agent.context, #agent.behavior.faults, agent:active() }, { { "start other", "abort other" }, 2, {} })
  end
end)

test("a task may despawn or reset its own agent, and each action gets its one abort", function()
  for _, method in ipairs({ "despawn", "reset" }) do
    local function stop(_, _, call)
      call.agent[method](call.agent)
      support.collect()
    end
    local function abort(log, _, call)
      log.own_aborts = log.own_aborts + 1
      stop(log, nil, call)
    end
    local lasting = gumption.coroutine(function(log, settings, call)
      stop(log, settings, call)
      call:wait()
    end, { abort = abort })
    for line, task in pairs({ ["stop!"] = stop, ["stop?"] = stop, stop = lasting }) do
      local behavior = build(
        tree("parallel", "  other", "  " .. line, "  never"),
        { stop = task, other = logged("other"), never = logged("never") }
      )
      for _, home in ipairs({ behavior, behavior:crowd() }) do
        local agent = home:spawn({ own_aborts = 0 })
        ticks(agent.crowd or agent, 1, 1)
        same(agent.context, { "start other", "abort other", own_aborts = line == "stop" and 1 or 0 })
        same({ agent.is_despawned or false, behavior.faults }, { method == "despawn", {} })
      end
    end
  end
end)

test("a task may tick another agent, which may use the first, but none may tick itself", function()
  local function inner(outer, _, call)
    outer:set("n", outer:get("n") + call.dt)
    support.raises("in the middle of its own tick", outer.tick, outer, 1)
  end
  local helper
  local function lead(_, _, call)
    return helper:tick(2 * call.dt) and call.dt == 1
  end
  local outer = build(tree("key $n int initial=1", "lead"), { lead = lead }):spawn()
  helper = build(tree("inner"), { inner = inner }):spawn(outer)
  same({ ticks(outer, 1, 1), outer:get("n"), helper.behavior.faults }, { "s", 3, {} })
end)

test("endless recursion is a fault, through other agents or in one task", function()
  local function nest(_, _, call)
    return call.agent.behavior:spawn():tick(1)
  end
  for _, task in ipairs({ nest, gumption.coroutine(nest) }) do
    local nested = build(tree("nest"), { nest = task })
    same(ticks(nested:spawn(), 1, 1), "f")
    matches(nested.faults[1].message, "32 levels deep")
  end
  local function dig(context, settings, call)
    return not dig(context, settings, call)
  end
  matches(fault_of("bad!", dig).message, "stack overflow")
end)

test("a listener's error comes out of the tick, after all have heard", function()
  local heard, behavior = {}, gumption.behavior(tree("bad"), { bad = error })
  function behavior.on_fault(_, agent)
    heard[#heard + 1] = agent.context
    error(agent.context)
  end
  local crowd = behavior:crowd()
  crowd:spawn("first")
  crowd:spawn("second")
  support.raises("first", crowd.tick, crowd, 1)
  same(heard, { "first", "second" })
end)

test("agents that are forgotten are freed, whatever cycles they are in, and memory stays flat", function()
  local tasks = {
    think = gumption.coroutine(function(context, _, call)
      while context do
        call:wait()
      end
    end),
    find = function(context, _, call)
      call:set("seen", { by = context })
    end,
    mods = "sequence",
  }
  local text = tree(
    "key $seen entity",
    "key $n int shared",
    "parallel",
    "  think",
    "  find!",
    "  send hi value=$foe to=$foe",
    "  await hi",
    "  mods"
  )
  local shared, lasting, alive = gumption.blackboard(), build(text, tasks), setmetatable({}, { __mode = "k" })
  local veteran = lasting:spawn({}, { shared = shared })

  local function round()
    local crowd = build(text, tasks):crowd()
    crowd.behavior:bind("cycle", function()
      return crowd
    end)
    for pair = 1, 1000 do
      local lone, member = {}, {}
      alive[lone], alive[member] = true, true
      lone.agent = lasting:spawn(lone, { keys = { foe = member }, shared = pair < 10 and shared or nil })
      member.agent = crowd:spawn(member, { keys = { foe = lone } })
      veteran:set("foe", lone)
      ticks(lone.agent, 1, 0.1)
      ticks(veteran, 1, 0.1)
      if pair % 200 == 0 then
        local remove = lasting:children("mods"):append(function()
          return lone and true
        end)
        ticks(lone.agent, 1, 0.1)
        remove()
      elseif pair % 3 == 0 then
        (pair % 2 == 0 and lone or member).agent:despawn()
      end
    end
    crowd:tick(0.1)
    veteran:set("foe", veteran.context)
    veteran:reset()
    veteran:tick(0.1)
    lasting.faults = {}
  end

  -- The engine's memory is not Lua's, so ask Linux.
  local sizes = {}
  for count = 1, tonumber(os.getenv("ROUNDS") or 15) do
    round()
    support.collect()
    sizes[count] = tonumber(support.read("/proc/self/status"):match("VmRSS:%s*(%d+)"))
  end
  assert(next(alive) == nil, "a context is still alive")
  assert(sizes[#sizes] - sizes[5] < 2000, table.concat(sizes, " "))
end)
