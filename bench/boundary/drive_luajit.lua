-- luajit drive_luajit.lua call N: the `call` workload through LuaJIT's FFI, which compiles it.
local ffi = require("ffi")
ffi.cdef("long add(long a, long b);")
local lib = ffi.load("./plain.so")
local sum = 0LL
for i = 1, tonumber(arg[2]) do sum = lib.add(sum, i) end
print((tostring(sum):gsub("LL", "")))
