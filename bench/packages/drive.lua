-- lua drive.lua WAY WORKLOAD N: runs one workload and prints its checksum.
local way, workload, steps = arg[1], arg[2], tonumber(arg[3])
local lib = way == "Package" and require("shipped") or require("tenon").load("./kernels.so")
local add, last = lib.add, 0

if workload == "call" then
  for i = 1, steps do last = add(i, 1) end
else
  for i in lib.count_to(steps) do last = i end
end
print(last)
