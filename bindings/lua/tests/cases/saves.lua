local test = ...
local gumption = require("gumption")
local support = require("support")

local same, ticks, tree = support.same, support.ticks, support.tree

local function natively(...)
  local relay = assert(io.popen(('"%s" %s'):format(os.getenv("RELAY"), table.concat({ ... }, " "))))
  local output = relay:read("*a")
  relay:close()
  return (output:gsub("%s+$", ""))
end

local function walk(_, settings, call)
  return call:elapsed() >= settings.seconds or gumption.RUNNING
end

local function id_of(object)
  return object.id
end

test("a save goes to Rust and back, and a recording is replayed there", function()
  local path, relay = support.scratch .. "/relay", os.getenv("RELAY_TREE")
  local behavior = gumption.behavior(gumption.load(relay), { walk = walk })
  local straight, relayed = behavior:spawn(nil, { seed = 0 }), behavior:spawn(nil, { seed = 0 })
  straight:record()
  straight:explain()
  ticks(straight, 60, 0.05)
  ticks(relayed, 29, 0.05)
  same(natively(relay, support.write(path, relayed:save()), 31, path), straight:hash())
  same({ relayed:load(support.read(path)), relayed:hash() }, { {}, straight:hash() })
  same(natively(support.write(path, straight:recording())), straight:why())
end)

test("an object's fields go on from a save, and a coroutine starts again", function()
  local tasks = {
    object = {
      tick = function(self, log)
        self.count = (self.count or 0) + 1
        log[#log + 1] = self.count
        return gumption.RUNNING
      end,
    },
    counter = gumption.coroutine(function(log, _, call)
      for count = 1, 9 do
        log[#log + 1] = count
        call:wait()
      end
    end),
  }
  local function loaded(name)
    local behavior = gumption.behavior(tree(name), tasks)
    local saved, agent = behavior:spawn({}), behavior:spawn({})
    ticks(saved, 2, 1)
    local lost = agent:load(saved:save())
    ticks(agent, 2, 1)
    return { agent.context, lost[1] and lost[1]:match("%a+") }
  end
  same({ loaded("object"), loaded("counter") }, { { { 3, 4 } }, { { 1, 2 }, "restarted" } })
end)

test("objects are saved as the game's ids, and never dropped in silence", function()
  local behavior = gumption.behavior(tree("key $foe entity", "key $path entity", "check has($path)"))
  local agent, other = behavior:spawn(nil, { keys = { foe = { id = 7 }, path = { 1, 2 } } }), behavior:spawn()
  support.raises("needs `id_of`", agent.save, agent)
  local function find(id)
    support.collect()
    return { id = id, is_reborn = true }
  end
  same(
    other:load(agent:save({ id_of = id_of }), { find = find }),
    { "dropped: objects that had no id when they were saved" }
  )
  support.collect()
  same(
    { other:get("foe"), other:hash({ id_of = id_of }) },
    { { id = 7, is_reborn = true }, agent:hash({ id_of = id_of }) }
  )
  same(ticks(other, 1, 0), "f")
  support.raises("save", other.load, other, "no save")
end)

test("a crowd and its blackboard go on from their saves", function()
  local behavior =
    gumption.behavior(tree("key $n int initial=0 shared", "sequence", "  wait 100ms..900ms", "  set $n += 1"))
  local first, second =
    behavior:crowd({ shared = gumption.blackboard() }), behavior:crowd({ shared = gumption.blackboard() })
  first:spawn({ id = 4 })
  first:spawn(5)
  ticks(first, 9, 0.05)
  local leaving = second:spawn({})
  local function find(id)
    return id == 4 and { id = 4 } or id
  end
  same(
    { second:load(first:save({ id_of = id_of }), { find = find }), second.shared:load(first.shared:save()) },
    { {}, {} }
  )
  ticks(first, 50, 0.05)
  ticks(second, 50, 0.05)
  local agents = second:agents()
  same({ agents().context, agents().context, leaving.is_despawned }, { { id = 4 }, 5, true })
  same({ second:hash(), second.shared:get("n") }, { first:hash(), first.shared:get("n") })
end)

test("a mod's child gets its own state back, in whatever order mods are loaded", function()
  local mods = { {}, {} }
  mods[1].tick = function(self, log)
    self.fish, log.fishing = 1, self.ore
    return gumption.RUNNING
  end
  mods[2].tick = function(self, log)
    self.ore, log.mining = (self.ore or 0) + 1, self.ore
    return gumption.RUNNING
  end
  local function agent_with(first, second)
    local behavior = gumption.behavior(tree("jobs"), { jobs = "parallel" })
    behavior:children("jobs"):append(mods[first], mods[second])
    return behavior:spawn({})
  end
  local saved, agent = agent_with(1, 2), agent_with(2, 1)
  saved:tick(1)
  agent:load(saved:save())
  agent:tick(1)
  same(agent.context, { mining = 1 })
end)

test("an action that a load has to abort has its saved fields, and an object that is not found is reported", function()
  local dig = {}
  function dig:tick()
    self.depth = 5
    return gumption.RUNNING
  end
  function dig:abort(log)
    log[1] = self.depth
  end
  local saved = gumption
    .behavior(tree("key $foe entity", "dig"), { dig = dig })
    :spawn({}, { keys = { foe = { id = 7 } } })
  saved:tick(1)
  local agent = gumption.behavior(tree("key $foe entity", "running"), { dig = dig }):spawn({})
  local lost = agent:load(saved:save({ id_of = id_of }), { find = function() end })
  same(
    { agent.context, agent:get("foe"), lost[#lost] },
    { { 5 }, nil, "dropped: the object with the id 7, which was not found" }
  )
end)
