cmake_minimum_required(VERSION 3.18)
project(sparsetune C)

option(ST_REPLAY "Build the test drivers in place of the library" OFF)


set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(MSVC)
  message(FATAL_ERROR "The kernels use GCC's extensions. On Windows, build with MinGW-w64.")
endif()
# Outside Linux, the OpenMP runtime is linked in, so that one file is all that a user needs.
if(APPLE)
  find_library(OpenMP_libomp_LIBRARY NAMES libomp.a REQUIRED)
endif()
find_package(OpenMP REQUIRED)
if(WIN32)
  # GCC cannot align the Windows stack for the wide registers that it spills.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()

# Multiply-adds are fused only where the source says so, which the reproducible mode relies on.
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off -falign-loops=32)
set_source_files_properties(native/kernels/blocks.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# The compiler would vectorise some index widths and not others, which the profiler compares.
set_source_files_properties(native/kernels/csr.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

file(GLOB KERNEL_SOURCES CONFIGURE_DEPENDS native/kernels/*.c)
add_library(common OBJECT native/dispatch.c native/pages.c native/probes/chase.c native/probes/updates.c)
target_compile_options(common PRIVATE ${OpenMP_C_FLAGS})
set(OBJECTS $<TARGET_OBJECTS:common>)

macro(add_kernels name real header)
  add_library(${name} OBJECT ${KERNEL_SOURCES})
  target_compile_definitions(${name} PRIVATE ST_ISA=${name} ST_REAL=${real} ST_ISA_HEADER="${header}.h")
  target_compile_options(${name} PRIVATE ${ARGN})
  list(APPEND OBJECTS $<TARGET_OBJECTS:${name}>)
endmacro()

macro(add_instruction_set isa)
  add_kernels(${isa} double ${isa} ${ARGN})
  target_sources(${isa} PRIVATE native/graph/sweep.c)
endmacro()

add_instruction_set(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_instruction_set(avx2 -mavx2 -mfma)
  add_kernels(floats float floats -mavx2 -mfma)
  add_instruction_set(avx512 -mavx512f -mfma)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_instruction_set(neon)
  add_kernels(floats float floats)
endif()

if(ST_REPLAY)
  foreach(driver replay torus)
    add_executable(${driver} native/tests/${driver}.c ${OBJECTS})
    target_link_libraries(${driver} PRIVATE OpenMP::OpenMP_C m)
  endforeach()
  return()
endif()

add_library(sparsetune SHARED ${OBJECTS})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND OpenMP_gomp_LIBRARY)
  # libgomp travels beside the library under a private name, so that it never stands in for
  # another copy in the process. The names are equally long, so no offset in the file moves.
  set(PRIVATE_GOMP ${CMAKE_BINARY_DIR}/libstmp.so.1)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C sed "s/libgomp\\.so\\.1/libstmp.so.1/g"
    INPUT_FILE ${OpenMP_gomp_LIBRARY} OUTPUT_FILE ${PRIVATE_GOMP})
  # nodelete: OpenMP workers may outlive the class loader that loaded their code.
  target_link_libraries(sparsetune PRIVATE -L${CMAKE_BINARY_DIR} -l:libstmp.so.1 -Wl,-z,nodelete)
  set_target_properties(sparsetune PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  execute_process(COMMAND ${CMAKE_C_COMPILER} --version OUTPUT_FILE ${CMAKE_BINARY_DIR}/gcc-version.txt)
  add_custom_command(TARGET sparsetune POST_BUILD COMMAND ${CMAKE_STRIP} --strip-unneeded ${PRIVATE_GOMP})
  install(FILES ${PRIVATE_GOMP} ${CMAKE_BINARY_DIR}/gcc-version.txt DESTINATION .)
elseif(WIN32)
  set_target_properties(sparsetune PROPERTIES PREFIX "")
  target_link_libraries(sparsetune PRIVATE -fopenmp -static)
else()
  target_link_libraries(sparsetune PRIVATE OpenMP::OpenMP_C)
endif()
install(TARGETS sparsetune LIBRARY DESTINATION . RUNTIME DESTINATION .)
