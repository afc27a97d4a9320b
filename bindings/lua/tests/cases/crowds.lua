local test = ...
local gumption = require("gumption")
local support = require("support")

local same, tree = support.same, support.tree

test("a signal reaches its squad or its entity, across behaviors and crowds, with its value", function()
  local function hear(heard, settings)
    heard[#heard + 1] = settings.foe
  end
  local function look(_, _, call)
    call:set("foe", { name = "thief" })
  end
  local shared, sent = gumption.blackboard(), {}
  local hearing = gumption.behavior(
    tree("repeat", "  sequence", "    await spotted into=$foe", "    hear! foe=$foe"),
    { hear = hear }
  )
  local text =
    tree("sequence", "  look!", "  send spotted value=$foe to=squad", "  send spotted value=1 to=$friend", "  look!")
  local scouting, crowd = gumption.behavior(text, { look = look }), hearing:crowd({ shared = shared })
  function scouting.on_signal(name, _, sender)
    sent[#sent + 1] = sender.context .. " " .. name
  end
  local member, mate, friend = crowd:spawn({}), hearing:spawn({}, { shared = shared }), hearing:spawn({})
  scouting:spawn("scout", { shared = shared, keys = { friend = friend.context } }):tick(1)
  shared:signal("spotted", "all")
  support.collect()
  for _, ticked in ipairs({ crowd, mate, friend }) do
    support.ticks(ticked, 2, 1)
  end
  same(
    { member.context, mate.context[1] == member.context[1], friend.context },
    { { { name = "thief" }, "all" }, true, { 1 } }
  )
  same(sent, { "scout spotted", "scout spotted" })
end)

test("a squad shares keys and takes turns, and its blackboard keeps its objects", function()
  local function drop(id, _, call)
    call:set("loot", { from = id })
  end
  local text = tree(
    "key $loot entity shared",
    "selector",
    "  claim door slots=2",
    "    sequence",
    "      drop!",
    "      running @in",
    "  running @out"
  )
  local shared, labels = gumption.blackboard(), {}
  local crowd = gumption.behavior(text, { drop = drop }):crowd({ shared = shared, sleeping = true })
  for id = 1, 3 do
    crowd:spawn(id)
  end
  crowd:tick(1)
  for agent in crowd:agents() do
    labels[agent.context] = agent:active()[1].label
    agent:despawn()
  end
  support.collect()
  same({ labels, shared:get("loot"), crowd.size }, { { "in", "in", "out" }, { from = 2 }, 0 })
end)

test("in a frame, a task may spawn, despawn and write any member", function()
  local log, agents = {}, {}
  local work = gumption.action(function(name, settings, call)
    log[#log + 1] = name .. (settings.mood or "")
    if name == "b" then
      agents.a:despawn()
      agents.b:despawn()
      agents.d:despawn()
      agents.c:set("mood", " sad")
      call.agent.crowd:spawn("e", { keys = { mood = " new" } })
    end
    return gumption.RUNNING
  end, {
    abort = function(name)
      log[#log + 1] = "abort " .. name
    end,
  })
  local crowd = support.build(tree("work mood=$mood"), { work = work }):crowd()
  for name in ("abcd"):gmatch(".") do
    agents[name] = crowd:spawn(name)
  end
  support.ticks(crowd, 2, 1)
  same(
    { log, crowd.size, crowd.behavior.faults },
    { { "a", "b", "abort b", "c sad", "abort a", "c sad", "e new" }, 2, {} }
  )
  crowd:spawn("heir")
  support.raises("despawned", agents.a.get, agents.a, "mood")
end)
