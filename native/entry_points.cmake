# Writes entry_points.h, which lists the functions of sparsetune.h for the dispatch and the tests.
# Each becomes a call of one of three macros, as its first parameters say:
#   PLAIN(name)                                       it is compiled once
#   BY_ISA(name, result, parameters, arguments)       it takes `int32_t isa`
#   BY_PRECISION(name, result, parameters, arguments) it takes `int32_t isa, int32_t precision`
# The name lacks its st_, and the lists lack those first parameters.

function(list_entry_points list declarations)
  string(APPEND ENTRY_POINTS "#define ${list}(PLAIN, BY_ISA, BY_PRECISION)")
  string(REGEX REPLACE "[ \r\n]+" " " declarations "${declarations}")
  string(REGEX MATCHALL "ST_API [a-z0-9_* ]+\\([^()]*\\)" functions "${declarations}")
  foreach(function IN LISTS functions)
    string(REGEX MATCH "^ST_API (.*[ *])st_([a-z0-9_]+)\\((int32_t isa, (int32_t precision, )?)?(.*)\\)$" parts "${function}")
    if(NOT parts)
      message(FATAL_ERROR "The name of an entry point must start with st_: ${function}")
    endif()
    set(entry "PLAIN(${CMAKE_MATCH_2})")
    if(CMAKE_MATCH_3)
      set(entry "BY_ISA")
      if(CMAKE_MATCH_4)
        set(entry "BY_PRECISION")
      endif()
      string(APPEND entry "(${CMAKE_MATCH_2}, ${CMAKE_MATCH_1}, (${CMAKE_MATCH_5}), ")
      string(REGEX REPLACE "[^,]*[ *]([a-z0-9_]+)" "\\1" arguments "${CMAKE_MATCH_5}")
      string(APPEND entry "(${arguments}))")
    endif()
    string(APPEND ENTRY_POINTS " \\\n  ${entry}")
  endforeach()
  set(ENTRY_POINTS "${ENTRY_POINTS}\n" PARENT_SCOPE)
endfunction()

set(header ${CMAKE_CURRENT_LIST_DIR}/include/sparsetune.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX REPLACE "#define[^\n]*" "" declarations "${declarations}")
string(FIND "${declarations}" "---- libsparsetune-graph ----" graph_start)
string(SUBSTRING "${declarations}" 0 ${graph_start} kernel_declarations)
string(SUBSTRING "${declarations}" ${graph_start} -1 graph_declarations)

# The fronts have a list of their own, as they are also compiled for complex values.
set(front_function "ST_API [a-z0-9_]+ st_front_[^)]*\\)")
string(REGEX MATCHALL "${front_function}" front_declarations "${kernel_declarations}")
string(REGEX REPLACE "${front_function}" "" kernel_declarations "${kernel_declarations}")

set(ENTRY_POINTS "/* Generated from sparsetune.h by entry_points.cmake. */\n")
list_entry_points(KERNEL_ENTRY_POINTS "${kernel_declarations}")
list_entry_points(FRONT_ENTRY_POINTS "${front_declarations}")
list_entry_points(GRAPH_ENTRY_POINTS "${graph_declarations}")
file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/generated/entry_points.h CONTENT "${ENTRY_POINTS}")
include_directories(${CMAKE_BINARY_DIR}/generated)
