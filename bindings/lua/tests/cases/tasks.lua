local test = ...
local gumption = require("gumption")
local support = require("support")

local build, raises, same, tree = support.build, support.raises, support.same, support.tree
local RUNNING = gumption.RUNNING

local function ended(line, ...)
  local results = { n = select("#", ...), ... }
  local function go()
    return (rawget(table, "unpack") or unpack)(results, 1, results.n)
  end
  local agent = build(tree(line), { go = go }):spawn()
  return { support.ticks(agent, 1, 0), (agent:failure() or {}).reason }
end

test("nothing or true is success, false is failure, and a string is failure with that reason", function()
  for _, line in ipairs({ "go", "go!" }) do
    same(
      { ended(line), ended(line, nil), ended(line, true), ended(line, false) },
      { { "s" }, { "s" }, { "s" }, { "f" } }
    )
    same({ ended(line, "no way"), ended(line, nil, "no way") }, { { "f", "no way" }, { "f", "no way" } })
    same(ended(line, "\255"), { "f", "\239\191\189" })
    support.matches(ended(line, 3)[2], "`go` returned 3, and must return nothing, a boolean or a reason")
  end
end)

test("a condition holds if it returns anything but nothing, nil, false or a reason", function()
  local picky = setmetatable({}, { __eq = error })
  same({ ended("go?", true), ended("go?", picky), ended("go?", 0) }, { { "s" }, { "s" }, { "s" } })
  same(
    { ended("go?"), ended("go?", nil), ended("go?", false), ended("go?", "far") },
    { { "f" }, { "f" }, { "f" }, { "f", "far" } }
  )
  same(ended("go", nil, { code = 404 })[1], "f")
end)

test("a run has one self and one call, which a callback can use until the run is over", function()
  local replies = {}
  local function ask(self, _, _, call)
    replies[#replies + 1] = call.is_first and function()
      self.is_done = true
      call:set("n", 1)
    end or nil
    return self.is_done or RUNNING
  end
  local behavior = build(tree("key $n int", "ask"), { ask = { tick = ask } })
  local agent = behavior:spawn()
  same(support.ticks(agent, 2, 1), "rr")
  replies[1]()
  same({ support.ticks(agent, 1, 1), agent:get("n") }, { "s", 1 })
  behavior:bind("ask", replies[1])
  behavior:spawn():tick(1)
  support.matches(behavior.faults[1].message, "good only while")
end)

test("a hook's write is made at once, and a condition's is refused", function()
  local function clear(_, _, call)
    call:set("n", nil)
  end
  local work = gumption.action(function()
    return RUNNING
  end, { abort = clear })
  local text = tree("key $n int", "selector", "  sequence", "    on go", "    set $n = 2", "  clear?", "  work")
  local agent = build(text, { work = work, clear = clear }):spawn()
  agent:tick(1)
  agent:signal("go")
  agent:tick(1)
  same(agent:get("n"), 2)
  support.matches(agent.behavior.faults[1].message, "`clear` only asks, so it cannot write a key")
end)

test("the context is any value", function()
  local seen
  local function see(context)
    seen = context
  end
  local behavior = gumption.behavior(tree("see!"), { see = see })
  for _, context in ipairs({ false, 0, -1.5, "Bo", {}, print, io.stdout, gumption.entity(3) }) do
    behavior:spawn(context):tick(0)
    assert(rawequal(seen, context))
  end
end)

test("settings arrive by name, and follow keys", function()
  local seen, foe = {}, {}
  local function go(_, settings)
    seen[#seen + 1] = settings
    return RUNNING
  end
  local agent =
    build(tree("key $n int initial=1", "go $foe 7 twice=($n * 2) rest=250ms at=(vec(1, 2, 3))"), { go = go }):spawn()
  agent:tick(0)
  agent:set("foe", foe)
  agent:set("n", 4)
  agent:tick(0)
  same(seen[1], { [2] = 7, twice = 2, rest = 0.25, at = gumption.vector(1, 2, 3) })
  assert(seen[2][1] == foe and seen[2].twice == 8 and seen[2].at == gumption.vector(1, 2, 3))
end)

test("declared settings are checked, filled in and listed in the manifest", function()
  local seen
  local function go(_, settings)
    seen = settings
  end
  local settings = { { "speed", type = "float" }, { "rest", type = "duration", default = 2 } }
  local tasks = { go = gumption.action(go, { doc = "Goes.", settings = settings }) }
  local behavior = gumption.behavior(tree("go 3"), tasks)
  behavior:spawn():tick(0)
  same(seen, { speed = 3, rest = 2 })
  raises("`speed` must be a number", gumption.behavior, tree("go fast"), tasks)
  support.matches(behavior:manifest(), '"doc": "Goes."')
  raises(
    "`bad` cannot be bound: .*must be a list",
    behavior.bind,
    behavior,
    "bad",
    { tick = go, settings = { a = "int" } }
  )
  raises("`bad` cannot be bound: .*gumption.coroutine", behavior.bind, behavior, "bad", coroutine.create(go))
  raises("`bad` cannot be bound: .*a task must be", behavior.bind, behavior, "bad", 3)
end)

test("each run of an object has a state of its own", function()
  local Counter = { count = 0 }
  function Counter:tick(log)
    self.count = self.count + 1
    log[#log + 1] = self.count == 3 and "done" or nil
    return self.count == 3 or RUNNING
  end
  function Counter:abort(log)
    log[#log + 1] = "aborted at " .. self.count
  end
  local log, behavior = {}, gumption.behavior(tree("count"), { count = setmetatable({}, { __index = Counter }) })
  local first, second = behavior:spawn(log), behavior:spawn(log)
  for _, agent in ipairs({ first, second, first, first, first, second }) do
    agent:tick(0)
  end
  first:reset()
  second:despawn()
  second:despawn()
  same({ log, Counter.count }, { { "done", "aborted at 1", "aborted at 2" }, 0 })
  raises("despawned", second.tick, second, 0)
end)

test("a call has the time, and can sleep", function()
  local seen, kept = {}, nil
  local function nap(_, _, call)
    seen[#seen + 1], kept = { call.is_first, call.dt, call:elapsed() }, call
    return call:sleep(call.is_first and 1 or nil)
  end
  local agent = gumption.behavior(tree("nap"), { nap = nap }):spawn()
  support.ticks(agent, 8, 0.5)
  same(agent:idle_time(), math.huge)
  agent:wake()
  agent:set_time_scale(0.5)
  agent:tick(0.5)
  same(seen, { { true, 0.5, 0.5 }, { false, 1, 1.5 }, { false, 2.75, 4.25 } })
  raises("good only while", kept.elapsed, kept)
  raises("a tick cannot last", agent.tick, agent, -1)
  raises("a tick takes the seconds", agent.tick, agent)
end)

test("a task writes keys, by name or through an output, and draws from its agent's stream", function()
  local find = gumption.instant(function(_, _, call)
    call:write("into", call:random())
  end, { settings = { { "into", type = "output" } }, draws = true })
  local function copy(_, _, call)
    call:set("copy", call:get("found"))
  end
  local behavior = gumption.behavior(
    tree("key $copy float", "sequence", "  find! into=$found", "  copy!"),
    { find = find, copy = copy }
  )
  local function drawn(seed)
    local agent = behavior:spawn(nil, { seed = seed })
    return agent:tick(0) and agent:get("copy")
  end
  assert(drawn(1) == drawn(1) and drawn(1) ~= drawn(2) and drawn(1) > 0 and drawn(1) < 1)
end)

test("keys hold each sort of value, and refuse the wrong one", function()
  local agent = gumption.behavior(tree("key $n int", "key $span duration", "set $any = $any")):spawn()
  for _, value in ipairs({ false, 3, 2.5, "é\0", gumption.vector(1, 2), gumption.entity(2 ^ 52 + 1), print }) do
    agent:set("any", value)
    assert(agent:get("any") == value, tostring(value))
  end
  agent:set("span", 1.5)
  agent:set("any", { 1, 2 })
  support.collect()
  same({ agent:keys(), agent:get("any"), agent:get("span") }, { { "any", "n", "span" }, { 1, 2 }, 1.5 })
  raises("`$n`", agent.set, agent, "n", "many")
  raises("not UTF%-8", agent.set, agent, "any", "\255")
  raises("no key `$m`", agent.get, agent, "m")
end)

test("utility scores each target that a task offers, says why, and is traced", function()
  local text = tree("utility", "  option attack each=foes into=$foe", "    consider threat of=$foe", "    hit who=$foe")
  local tasks = {
    foes = function()
      return { { threat = 0.3 }, { threat = 0.9 } }
    end,
    threat = function(_, settings)
      support.collect()
      return settings.of.threat
    end,
    hit = function(log, settings)
      log.hit = settings.who.threat
      return RUNNING
    end,
  }
  local scores, agent = {}, gumption.behavior(text, tasks):spawn({})
  agent:explain()
  agent:trace(function(event)
    scores[#scores + 1] = event.kind == "scored" and event.score or event.status
  end)
  agent:tick(0)
  same(
    { agent.context, scores, support.field(agent:active(), "name") },
    { { hit = 0.9 }, { 0.3, 0.9, RUNNING }, { "hit" } }
  )
  support.matches(agent:why(), "doing `hit`")
end)

test("the selector keeps its choice until another leads by the margin", function()
  local mood = gumption.selector({ "eat", "sleep" }, { margin = 0.2, hold = 0 })
  same(mood:update(1, { sleep = 0.4, eat = 0.5 }), "eat")
  local saved = mood:save()
  same({ mood:update(1, { 0.5, 0.6 }), mood:update(1, { 0.5, 0.8 }) }, { "eat", "sleep" })
  same({ mood:load(saved), mood:choice() }, { {}, "eat" })
  raises("`sleep` must be a number", mood.update, mood, 1, { eat = 1 })
end)
