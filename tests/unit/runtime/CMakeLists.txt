# On Windows every program is linked with the static library of threads already.
if(NOT WIN32)
    find_package(Threads REQUIRED)
endif()

foreach(subject bitmap calls finalizers heap host_values strings threads)
    tenon_add_unit_test(test_${subject} SOURCES test_${subject}.c LIBRARIES tenon_internals $<TARGET_NAME_IF_EXISTS:Threads::Threads>)
endforeach()
