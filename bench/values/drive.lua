-- lua drive.lua WORKLOAD N SIZE: runs one workload and prints its checksum.
local lib = require("peer_lua")
local workload, n, size, sum = arg[1], tonumber(arg[2]), tonumber(arg[3]), 0
local items, entries, text, words = {}, {}, ("x"):rep(size), ("word "):rep(size)
for i = 1000, 999 + size do items[#items + 1], entries["key" .. i] = i, i end

if workload == "reals" then
  local mean, x = lib.mean, 0.5
  for _ = 1, n do x = mean(x, 6.5) end
  sum = math.floor(x)
elseif workload == "text" then
  for _ = 1, n // size do sum = sum + #lib.shout(text) end
elseif workload == "list of texts" then
  for _ = 1, n // size do sum = sum + #lib.split(words) end
elseif workload == "list argument" then
  for _ = 1, n // size do sum = sum + lib.sum_list(items) end
elseif workload == "varargs" then
  for _ = 1, n // size do sum = sum + lib.sum_arguments(table.unpack(items)) end
elseif workload == "table argument" then
  for _ = 1, n // size do sum = sum + lib.sum_values(entries) end
end
print(sum)
