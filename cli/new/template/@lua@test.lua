package.cpath = "dist/lua/?.so"
local words = require("@MODULE@").words

local found = {}
for word in words("mortise and tenon") do found[#found + 1] = word end
assert(table.concat(found, "|") == "mortise|and|tenon")
print("ok")
