-- lua typed_promises.lua PLUGIN NAME: checks one promise that the Lua host makes of typed functions.
local tenon = require("tenon")
local equal, raises, joined = table.unpack((require("checks")))
local lib = assert(tenon.load(arg[1]))
local promise = {}

local function paired(...)
  local results = {}
  for key, value in ... do results[#results + 1] = ("%s=%s"):format(key, value) end
  return table.concat(results, " ")
end

function promise.numbers_convert_as_luas_own_do_but_are_never_narrowed()
  equal(lib.byte("0x10"), 16)
  equal(lib.byte(3.0), 3)
  equal(lib.wide(-1), -1)
  equal(lib.wide(2.0 ^ 63), math.mininteger)
  equal(lib.wide("9223372036854775809"), math.mininteger + 1)
  equal(lib.wide("18446744073709551615"), -1)
  raises("must be an integer", lib.wide, "18446744073709551616")
  equal(lib.exact(1 << 60), 2.0 ^ 60)
  equal(lib.single(2.0 ^ 24 + 1), 2.0 ^ 24)
  raises("byte: argument 'n' must be an integer from -128 to 127, not 128", lib.byte, 128)
  raises("not 2.5", lib.byte, "2.5")
  raises('must be an integer, not "x"', lib.byte, "x")
  raises("not a table", lib.byte, {})
  raises("not nil", lib.byte, nil)
  raises("not -1", lib.sized, -1)
  raises("fits in a double", lib.exact, (1 << 53) + 1)
  raises("fits in a float", lib.single, (1 << 24) + 1)
  raises("at most 1", lib.byte, table.unpack({}, 1, 40))
end

function promise.false_is_not_an_absent_argument()
  equal(lib.negate(false), true)
  equal(lib.negate(), false)
  equal(lib.negate(tenon.null), false)
  raises("must be a boolean, not 0", lib.negate, 0)
end

function promise.strings_are_borrowed_and_text_is_checked()
  local long = ("x"):rep(1 << 20)
  equal(lib.address(long), lib.locked_address(long, { {} }))
  assert(_VERSION ~= "Lua 5.4" or math.abs(lib.address(long) - tonumber(("%p"):format(long))) < 64)
  equal(lib.as_text("a\0é"), "a\0é")
  equal(lib.as_text(-12), "-12")
  raises("not valid UTF-8", lib.address, "\255")
  equal(lib.as_text("\255"), "\255")
end

function promise.arrays_are_sequences()
  local many = {}
  for i = 1, 5000 do many[i] = i end
  equal(lib.doubled(many)[5000], 10000)
  equal(#lib.doubled {}, 0)
  equal(table.concat(lib.doubled(string.pack("i2i2", 1, -2)), " "), "2 -4")
  raises("element 2 is a string", lib.doubled, { 1, "2" })
  raises("element 1 is a number that does not fit", lib.doubled, { 1 << 20 })
  raises("element 2 is nil", lib.doubled, lib.same { 1, tenon.null })
  raises("not a sequence", lib.doubled, { x = 1 })
  raises("not a sequence", lib.doubled, { 1, 2, [4] = 4 })
  raises("fill writes an array in place", function() return lib.fill end)
end

function promise.tables_of_any_size_go_and_come_back()
  for _, size in ipairs { 1, 127, 128, 129, 256, 257, 1000, 70000 } do
    local list, map = {}, {}
    for i = 1, size do list[i], map[({ "k" .. i, -i, i + 0.5 })[i % 3 + 1]] = ({ i, i / 2, "v" .. i, false })[i % 4 + 1], i % 2 == 0 end
    for _, last in ipairs { "", lib.squares(1) } do
      list[size], map.last = last, last
      for _, given in ipairs { list, map } do
        local back = lib.same(given)
        for key, value in pairs(given) do equal(back[key], value) back[key] = nil end
        equal(next(back), nil)
      end
    end
    list.extra = 1
    equal(lib.same(list).extra, 1)
  end
  raises("two keys are both", lib.same, { [false] = 1, [tenon.null] = 2 })
end

function promise.constants_are_fields()
  equal(lib.DIMENSIONS, 3)
  equal(lib.GREETING, "hello")
  equal(lib.OFF, false)
end

function promise.rows_are_several_values_and_failure_is_nil()
  equal(table.concat({ lib.root(2.5) }, " "), "2 0.5")
  equal(select(2, lib.root(-1)), "-1 is negative")
  equal(select("#", lib.root(101)), 1)
  for first, second, third in lib.gaps() do assert(first == tenon.null and second == nil and third == 3) end
end

function promise.an_error_names_the_callers_line()
  raises("typed_promises.lua:", function() lib.byte(128) end)
  raises("typed_promises.lua:", function() lib.mean { "x" } end)
  raises("typed_promises.lua:", function() for _ in lib.upto("x") do end end)
end

function promise.generators_end_in_each_way()
  for _ = 1, 3 do
    equal(joined(lib.upto(3)), "1 2 3")
    raises("out of luck", joined, lib.upto(1, 1))
    raises("upto: Invalid value", joined, lib.upto(1, 2))
  end
  for a in lib.upto(2) do equal(joined(lib.upto(a)), a == 1 and "1" or "1 2") end
  for _ in lib.tidy { 1, 2 } do
    equal(lib.unfinished(), 1)
    break
  end
  equal(lib.unfinished(), 0)
end

function promise.any_number_of_loops_keep_apart()
  local loops = {}
  for i = 1, 300 do
    local upto = tenon.load(arg[1]).upto
    local finished = { upto(1) }
    equal(joined(table.unpack(finished)), "1")
    loops[i] = { upto(i % 3) }
    equal(joined(table.unpack(finished)), "")
  end
  collectgarbage()
  for i, loop in ipairs(loops) do equal(joined(table.unpack(loop)), ({ "", "1", "1 2" })[i % 3 + 1]) end
  equal(lib.same(lib.byte)(1), 1)
end

function promise.an_iterator_keeps_what_it_borrows()
  local loops = {}
  for i = 1, 3 do
    loops[i] = { lib.words(("x"):rep(100) .. " " .. i) }
    loops[-i] = { lib.mapped(function(t) return t[1] end, ("y"):rep(100), { i }, { "z" }) }
  end
  local squares = { lib.squares(2):all() }
  tenon.collect()
  for i = 1, 3 do
    equal(paired(table.unpack(loops[i])), ("0=%s 101=%d"):format(("x"):rep(100), i))
    equal(paired(table.unpack(loops[-i])), ("%d=%s z=%s"):format(i, ("y"):rep(100), ("y"):rep(100)))
  end
  equal(joined(table.unpack(squares)), "1 4")
end

function promise.a_typed_generator_calls_back()
  local problem, step, state = {}, nil, nil
  equal(select(2, pcall(joined, lib.mapped(function() error(problem) end, "", 1))), problem)
  equal(#joined(lib.mapped(function() return 1 end, "", table.unpack({}, 1, 50))), 99)
  step, state = lib.mapped(function() return step(state) end, "", 1)
  raises("is running", step, state)
  equal(lib.unfinished(), 0)
end

function promise.aggregates_take_tables()
  equal(lib.mean { 1, 2, 6 }, 3.0)
  equal(lib.mean({ 1, 4 }, { 2, 1 }), 2.0)
  equal(lib.mean({ 1, 3 }, 5), 2.0)
  equal(lib.mean {}, nil)
  equal(select(2, lib.gathered { "a", { 1 } })[2][1], 1)
  raises("have 1 and 2", lib.mean, { 1 }, { 1, 2 })
  raises("takes a table", lib.mean, 1)
  raises("must be a sequence", lib.mean, { x = 1 })
  raises("mean: argument 'x' must be a number, not \"x\"", lib.mean, { 1, "x" })
end

function promise.handles_feel_native()
  local squares = lib.Squares(3)
  equal(squares.last, 9)
  equal(#squares, 3)
  equal(squares[1] + squares[3.0], 10)
  assert(not (squares[0] or squares[4] or squares[-1] or squares[1.5] or squares.absent))
  equal(paired(pairs(squares)), "1=1 2=4 3=9")
  equal(paired(ipairs(squares)), "1=1 2=4 3=9")
  equal(squares:grow(), squares)
  equal(table.concat(squares, " "), "1 4 9 16")
  raises("cannot assign to 'last' of a Squares", function() squares.last = 1 end)
  raises("must be a Squares handle", squares.grow, lib.Letters())
  raises("must be a Squares handle", joined, squares.all(lib.Letters()))
  do local _ <close> = squares end
  equal(lib.unfinished(), 0)
  raises("Already closed", function() return #squares end)

  local letters = lib.Letters()
  equal(letters.a, 97)
  equal(letters.absent, nil)
  equal(paired(pairs(letters)), "a=97 b=98")
  raises("must be a Letters handle, not a table", letters.code, {}, "a")
end

function promise.a_counted_handle_is_one_value_and_is_released_with_its_proxy()
  local plain, passed = lib.squares(1), lib.squares(2)
  equal(lib.same { passed }[1], passed)
  equal(passed:grow().last, 9)
  assert(tostring(passed):find("Squares"))
  plain = nil
  collectgarbage()
  equal(lib.unfinished(), 1)
  passed = nil
  tenon.collect()
  equal(lib.unfinished(), 0)
end

function promise.each_handle_comes_back_as_its_own_proxy_while_others_come_and_go()
  local handles = {}
  for round = 1, 6 do
    for i = 1, 3000, round % 3 + 1 do handles[i] = nil end
    collectgarbage()
    for i = 1, 3000 do
      handles[i] = handles[i] or lib.squares(i)
      assert(rawequal(handles[i]:grow(), handles[i]))
      assert(#handles[i] > i and #handles[i] <= i + round)
      if i % 100 == 0 then assert(rawequal(lib.same(handles[i]), handles[i])) end
    end
  end
  local large = lib.in_fields()
  assert(rawequal(lib.same(large), large))
end

function promise.a_method_that_calls_nothing_refuses_what_any_other_does()
  local squares = lib.squares(2)
  raises("must be a Squares handle", squares.grow, lib.in_fields())
  raises("must be a Squares handle", squares.grow)
  raises("at most 1", squares.grow, squares, 1)
  squares:close()
  raises("closed", squares.grow, squares)
end

function promise.a_loop_that_a_finaliser_began_outlives_its_handles_proxy()
  local loop
  setmetatable({ lib.squares(2) }, { __gc = function(self) loop = { self[1]:all() } end })
  collectgarbage()
  collectgarbage()
  equal(joined(table.unpack(loop)), "1 4")
  equal(lib.unfinished(), 0)
end

-- Runs `f` in a finaliser at every chance that Lua's collector has, until `work` returns.
local function interrupted(f, work)
  local interrupter, interruptions, is_over = {}, 0, false
  function interrupter.__gc()
    if is_over then return end
    interruptions = interruptions + 1
    setmetatable({}, interrupter)
    pcall(f)
  end
  collectgarbage("generational", 1)
  setmetatable({}, interrupter)
  work()
  is_over = true
  assert(interruptions > 10)
end

function promise.a_finaliser_that_steps_an_iterator_never_spoils_its_row()
  local step, state = lib.pairs_of(20000)
  interrupted(function() step(state) end, function()
    for first, second, both in step, state do
      equal(second, first)
      equal(both[2], tonumber(first))
    end
  end)
end

function promise.a_handle_that_comes_back_outlives_a_proxy_that_is_being_finalised()
  local rescued = {}
  local rescuer = { __gc = function(self) rescued[#rescued + 1] = self end }
  collectgarbage("incremental", 0, 1, 1)
  for _ = 1, 200 do
    local handles = {}
    for i = 1, 40 do handles[i] = lib.squares(1) end
    handles = setmetatable(handles, rescuer) and nil
    repeat collectgarbage("step") until rescued[1]
    for _, handle in ipairs(table.remove(rescued)) do
      local is_alive, same = pcall(function() return handle:grow() end)
      if is_alive then equal(same.last, 4) end
    end
  end
end

function promise.a_callbacks_error_is_not_kept_once_it_is_raised()
  pcall(joined, lib.mapped(function() error(lib.squares(1)) end, "", 1))
  tenon.collect()
  equal(lib.unfinished(), 0)
end

function promise.large_dropped_handles_do_not_pile_up()
  local lua_heap = {}
  for i = 1, 1e5 do lua_heap[i] = {} end
  for _, make in ipairs { lib.in_fields, lib.from_malloc } do
    for _ = 1, 1500 do
      make()
      assert(lib.unfinished() < 500)
    end
  end
end

-- A pile of them goes back to the system each time, and has to be faulted in again.
function promise.undeclared_memory_is_soon_collected_as_it_is_dropped()
  local waiting = 0
  for _ = 1, 1000 do
    lib.from_malloc()
    waiting = waiting + lib.unfinished()
  end
  assert(waiting < 8 * 1000, waiting)
end

function promise.a_generator_that_is_not_parallel_serves_loop_after_loop()
  for _ = 1, 3 do
    equal(joined(lib.careless("a-b", {})), "97 98")
    raises("careless", function() return joined(lib.careless({}, 1)) end)
    for _ in lib.careless("a", 1) do break end
    collectgarbage()
  end
end

promise[arg[2]]()
print("kept")
