cmake_minimum_required(VERSION 3.18)
project(sparsetune C)

option(ST_EMULATE_AVX512 "For the tests: build the AVX-512 kernels from AVX2, with SIMDe" OFF)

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
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off -falign-loops=32 -fopenmp-simd)
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
  # `omp simd` only permits SIMD. Clang warns of each loop that it leaves scalar.
  add_compile_options(-Wno-pass-failed)
endif()
set_source_files_properties(native/kernels/blocks.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
set_source_files_properties(native/kernels/mirrored_rows.c PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-tree-vectorize")
# Vector loops over the few entries at the end of a row cost a sum a fifth of its time on Zen 4.
set_source_files_properties(native/algebra/sum.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

# The compiler would vectorise some index widths and not others, which the profiler compares.
set_source_files_properties(native/kernels/csr.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

# Lets a loop that chooses between two results run in SIMD.
set_source_files_properties(native/graph/search.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# Square roots are one instruction, and need no maths library.
set_source_files_properties(native/dense/front_factor.c PROPERTIES COMPILE_OPTIONS -fno-math-errno)

include(native/entry_points.cmake)

# Each group of sources is compiled for every instruction set, and the first in both precisions.
file(GLOB KERNEL_SOURCES CONFIGURE_DEPENDS native/kernels/*.c)
file(GLOB DENSE_SOURCES CONFIGURE_DEPENDS native/dense/*.c native/algebra/*.c native/probes/read.c)
set(COMPLEX_SOURCES csr.c mirrored_diagonals.c mirrored_rows.c move.c pack.c slices.c stencils.c task.c)
list(TRANSFORM COMPLEX_SOURCES PREPEND native/kernels/)
list(FILTER DENSE_SOURCES EXCLUDE REGEX "/front_[a-z]*\\.c$")
set(GRAPH_SOURCES native/graph/sweep.c native/graph/search.c)

add_library(common OBJECT native/dispatch.c native/pages.c native/probes/chase.c native/probes/updates.c)
add_library(graph OBJECT native/graph/dispatch.c)
set(KERNEL_OBJECTS $<TARGET_OBJECTS:common>)
set(GRAPH_OBJECTS $<TARGET_OBJECTS:graph>)

# Compiles a group of sources for one instruction set and precision, and adds it to a library's objects.
macro(add_build library group isa real header)
  set(target ${group}_${isa}_${real})
  add_library(${target} OBJECT ${${group}_SOURCES})
  target_compile_definitions(${target} PRIVATE ST_BUILD=${isa}_${real} ST_ISA_HEADER="${header}.h")
  if("${real}" STREQUAL "complex")
    target_compile_definitions(${target} PRIVATE ST_REAL=double ST_IS_COMPLEX=1)
  else()
    target_compile_definitions(${target} PRIVATE ST_REAL=${real})
  endif()
  target_compile_options(${target} PRIVATE ${ARGN})
  list(APPEND ${library}_OBJECTS $<TARGET_OBJECTS:${target}>)
endmacro()

# Compiles a step on fronts for one type of values. Floats and complex values may always fuse.
macro(add_front_build step isa type real stored planes header)
  set(target front_${step}_${isa}_${type})
  add_library(${target} OBJECT native/dense/front_${step}.c)
  target_compile_definitions(${target} PRIVATE ST_BUILD=${isa}_${type} ST_REAL=${real}
    ST_STORED=${stored} ST_PLANES=${planes} ST_ISA_HEADER="${header}.h")
  target_compile_options(${target} PRIVATE ${ARGN} $<$<NOT:$<STREQUAL:${type},double>>:-ffp-contract=fast>)
  list(APPEND KERNEL_OBJECTS $<TARGET_OBJECTS:${target}>)
endmacro()

# Takes the set's name, the header of its primitives for floats, and its compiler flags.
macro(add_instruction_set isa float_header)
  add_build(KERNEL KERNEL ${isa} double ${isa} ${ARGN})
  add_build(KERNEL KERNEL ${isa} float ${float_header} ${ARGN})
  add_build(KERNEL COMPLEX ${isa} complex complex ${ARGN})
  add_build(KERNEL DENSE ${isa} double ${isa} ${ARGN})
  foreach(step factor solve)
    add_front_build(${step} ${isa} double double double 1 ${isa} ${ARGN})
    add_front_build(${step} ${isa} complex double double 2 ${isa} ${ARGN})
  endforeach()
  add_front_build(factor ${isa} float float float 1 ${float_header} ${ARGN})
  add_front_build(solve ${isa} float double float 1 ${isa} ${ARGN})
  add_build(GRAPH GRAPH ${isa} double ${isa} ${ARGN})
endmacro()

add_instruction_set(portable portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_instruction_set(avx2 floats -mavx2 -mfma)
  if(ST_EMULATE_AVX512)
    target_compile_definitions(common PRIVATE ST_EMULATE_AVX512)
    add_instruction_set(avx512 floats -mavx2 -mfma -Wno-psabi -DST_EMULATE_AVX512
      -include ${PROJECT_SOURCE_DIR}/native/tests/emulated_avx512.h)
  else()
    add_instruction_set(avx512 floats -mavx512f -mavx512vl -mfma)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_instruction_set(neon floats)
endif()

# toolchain/check-kernels builds the test programs.
file(GLOB TEST_SOURCES CONFIGURE_DEPENDS native/tests/entry_points/*.c)
add_executable(entry-points EXCLUDE_FROM_ALL ${TEST_SOURCES} native/openmp/team.c ${KERNEL_OBJECTS} ${GRAPH_OBJECTS})
target_link_libraries(entry-points PRIVATE OpenMP::OpenMP_C m)
add_executable(replay EXCLUDE_FROM_ALL native/tests/replay.c ${KERNEL_OBJECTS})
target_link_libraries(replay PRIVATE m)

# The last two are loaded only by programs that use them.
add_library(sparsetune SHARED ${KERNEL_OBJECTS})
add_library(sparsetune-graph SHARED ${GRAPH_OBJECTS})
add_library(sparsetune-openmp SHARED native/openmp/team.c)
set(LIBRARIES sparsetune sparsetune-graph sparsetune-openmp)

find_package(Threads REQUIRED)
target_compile_options(sparsetune-openmp PRIVATE ${OpenMP_C_FLAGS})
target_link_libraries(sparsetune-openmp PRIVATE Threads::Threads)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND OpenMP_gomp_LIBRARY)
  # libgomp travels beside the library under a private name, so that it never stands in for
  # another copy in the process. The names are equally long, so no offset in the file moves.
  set(PRIVATE_GOMP ${CMAKE_BINARY_DIR}/libstmp.so.1)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C sed "s/libgomp\\.so\\.1/libstmp.so.1/g"
    INPUT_FILE ${OpenMP_gomp_LIBRARY} OUTPUT_FILE ${PRIVATE_GOMP})
  # nodelete: OpenMP workers may outlive the class loader that loaded their code.
  target_link_libraries(sparsetune-openmp PRIVATE -L${CMAKE_BINARY_DIR} -l:libstmp.so.1 -Wl,-z,nodelete)
  set_target_properties(sparsetune-openmp PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  execute_process(COMMAND ${CMAKE_C_COMPILER} --version OUTPUT_FILE ${CMAKE_BINARY_DIR}/gcc-version.txt)
  add_custom_command(TARGET sparsetune-openmp POST_BUILD COMMAND ${CMAKE_STRIP} --strip-unneeded ${PRIVATE_GOMP})
  install(FILES ${PRIVATE_GOMP} ${CMAKE_BINARY_DIR}/gcc-version.txt DESTINATION .)
elseif(WIN32)
  set_target_properties(${LIBRARIES} PROPERTIES PREFIX "")
  target_link_options(sparsetune PRIVATE -static)
  target_link_options(sparsetune-graph PRIVATE -static)
  target_link_libraries(sparsetune-openmp PRIVATE -fopenmp -static)
else()
  target_link_libraries(sparsetune-openmp PRIVATE OpenMP::OpenMP_C)
endif()
install(TARGETS ${LIBRARIES} LIBRARY DESTINATION . RUNTIME DESTINATION .)
