-- lua drive.lua WORKLOAD N SIZE: runs one workload and prints its checksum.
local lib = require("peer_lua")
local workload, n, size, sum = arg[1], tonumber(arg[2]), tonumber(arg[3]), 0
local box, total, boxes = lib.box, lib.total, {}
local function twice(i) return 2 * i end
-- A stateless iterator, which is far quicker than a coroutine.
local function count_to(limit, i) if i < limit then return i + 1 end end

for i = 1, size do boxes[i] = box(i) end
for _ = 1, n // size do
  if workload == "callback" then
    sum = sum + lib.sum_calls(twice, size)
  elseif workload == "generator" then
    sum = sum + lib.sum_results(count_to, size)
  elseif workload == "new handle" then
    for i = 1, size do boxes[i] = box(i + 1) end
  elseif workload == "handle argument" then
    for i = 1, size do sum = sum + total(boxes[i]) end
  elseif workload == "handle method" then
    for i = 1, size do boxes[i]:add(3) end
  end
end
for i = 1, size do sum = sum + total(boxes[i]) end
print(sum)
