-- The world, which knows nothing of trees.
local pasture = {}

---@class Point
---@field x number
---@field y number

---@class Animal: Point
---@field name string
---@field heading number
---@field agent? gumption.Agent
---@field is_crouching? boolean

pasture.WIDTH, pasture.HEIGHT, pasture.WOODS = 960, 600, 70
pasture.PEN = { x = 740, y = 190, width = 180, height = 220 }

---@type Animal[]
pasture.sheep = {}
---@type Animal
pasture.wolf = { name = "the wolf", x = 35, y = 120, heading = 0 }
---@type Animal
pasture.dog = { name = "the dog", x = 150, y = 500, heading = 0 }

---@param a Point
---@param b Point
---@return number
function pasture.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

---@param point Point
---@return boolean
function pasture.is_in_pen(point)
  local pen = pasture.PEN
  return point.x > pen.x and point.x < pen.x + pen.width and point.y > pen.y and point.y < pen.y + pen.height
end

---The sheep that are not in the pen.
---@return Animal[]
function pasture.strays()
  local strays = {}
  for _, sheep in ipairs(pasture.sheep) do
    strays[#strays + 1] = not pasture.is_in_pen(sheep) and sheep or nil
  end
  return strays
end

---The middle of those.
---@return Point
function pasture.flock()
  local strays, middle = pasture.strays(), { x = 0, y = 0 }
  for _, sheep in ipairs(strays) do
    middle.x, middle.y = middle.x + sheep.x / #strays, middle.y + sheep.y / #strays
  end
  return middle
end

---Moves an animal towards a point, or with a negative step away. Says whether it is there.
---@param animal Animal
---@param to Point
---@param step number
---@return boolean
function pasture.move(animal, to, step)
  local gap = pasture.distance(animal, to)
  if gap > 0 and step ~= 0 then
    local dx, dy = (to.x - animal.x) * math.min(step / gap, 1), (to.y - animal.y) * math.min(step / gap, 1)
    animal.x = math.max(15, math.min(animal.x + dx, pasture.WIDTH - 15))
    animal.y = math.max(15, math.min(animal.y + dy, pasture.HEIGHT - 15))
    animal.heading = math.atan2(dy, dx)
  end
  return gap <= step
end

---Keeps sheep from standing in each other.
---@param dt number
function pasture.jostle(dt)
  for _, sheep in ipairs(pasture.sheep) do
    local heading = sheep.heading
    for _, other in ipairs(pasture.sheep) do
      pasture.move(sheep, other, pasture.distance(sheep, other) < 26 and -60 * dt or 0)
    end
    sheep.heading = heading
  end
end

---@param sheep Animal
function pasture.carry_off(sheep)
  for index, other in ipairs(pasture.sheep) do
    if other == sheep then
      table.remove(pasture.sheep, index).agent:despawn()
    end
  end
end

return pasture
