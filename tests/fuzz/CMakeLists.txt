# With BIBWEAVE_FUZZ, which scripts/fuzz sets, libFuzzer drives each target. Without it, each is a
# test that replays the files of inputs/.
option(BIBWEAVE_FUZZ "Link the fuzz targets with libFuzzer" OFF)

if(BIBWEAVE_FUZZ)
  add_library(fuzz_support OBJECT fuzz.c raptor_leaks.c entry.c)
  target_link_options(fuzz_support PUBLIC -fsanitize=fuzzer)
else()
  add_library(fuzz_support OBJECT fuzz.c raptor_leaks.c replay.c)
endif()
target_link_libraries(fuzz_support PUBLIC bibweave_core)
target_link_options(fuzz_support PUBLIC
  LINKER:--wrap=raptor_parser_parse_chunk,--wrap=raptor_parser_set_statement_handler)

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  string(REPLACE fuzz_ inputs/ inputs ${name})
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE fuzz_support)
  if(NOT BIBWEAVE_FUZZ)
    add_test(NAME ${name} COMMAND ${name} "${CMAKE_CURRENT_SOURCE_DIR}/${inputs}")
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  endif()
endforeach()
