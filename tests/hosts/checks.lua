-- What the promises of the Lua host are checked with.
local function equal(actual, expected)
  if actual ~= expected or math.type(actual) ~= math.type(expected) then
    error(("expected %s, got %s"):format(expected, actual), 2)
  end
end

local function raises(text, f, ...)
  local ok, message = pcall(f, ...)
  assert(not ok and tostring(message):find(text, 1, true), tostring(message))
end

local function joined(...)
  local results = {}
  for value in ... do results[#results + 1] = value == require("tenon").null and "null" or tostring(value) end
  return table.concat(results, " ")
end

return { equal, raises, joined }
