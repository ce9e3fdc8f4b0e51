foreach(topic csets images integers lists long_structures numerals order refusals shortcuts tables text utilities variables)
    tenon_add_unit_test(values_${topic} SOURCES ${topic}.c support.c LIBRARIES tenon_internals m)
endforeach()
