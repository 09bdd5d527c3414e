cmake_minimum_required(VERSION 3.21)
project(bibweave VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "weaves bibliographic records into one RDF graph")

option(BIBWEAVE_STRICT "Turn on more warnings for src/, and make them errors" OFF)
option(BIBWEAVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BIBWEAVE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(BIBWEAVE_TESTS "Build the unit tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Short calls of strlen and memcpy are so many that the jump through the PLT shows.
set(CMAKE_C_FLAGS_RELEASE "-O3 -fno-plt")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(BIBWEAVE_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g -fno-omit-frame-pointer")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
elseif(BIBWEAVE_SANITIZE_THREADS)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  redland raptor2 rasqal "jansson>=2.14" libutf8proc zlib libxml-2.0 libpcre2-8 lmdb libmicrohttpd
  libcurl>=7.85 yaml-0.1 libzstd nettle)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(STEMMER_LIBRARY stemmer REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS src/api/*.c)
list(REMOVE_ITEM core_sources ${cli_sources} ${api_sources})

# The list is a file of its own, so that removing an asset also regenerates the table.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" vocab/* queries/*
  src/pages/web/*)
list(FILTER assets EXCLUDE REGEX "/\\.")
set(asset_rows ${assets})
list(TRANSFORM assets PREPEND "${PROJECT_SOURCE_DIR}/")

# The query page's editor. Without it the page has a plain text area.
find_path(CODEMIRROR_DIR mode/sparql/sparql.js PATHS /usr/share/javascript/codemirror)
if(EXISTS "${CODEMIRROR_DIR}/mode/sparql/sparql.js")
  foreach(part lib/codemirror.js lib/codemirror.css mode/sparql/sparql.js)
    cmake_path(GET part FILENAME name)
    list(APPEND asset_rows "src/pages/web/assets/codemirror/${name}=${CODEMIRROR_DIR}/${part}")
    list(APPEND assets "${CODEMIRROR_DIR}/${part}")
  endforeach()
endif()
file(CONFIGURE OUTPUT assets.list CONTENT "${asset_rows}")
add_custom_command(
  OUTPUT assets.c
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DLIST=assets.list -DOUTPUT=assets.c
          -P "${PROJECT_SOURCE_DIR}/scripts/embed.cmake"
  DEPENDS scripts/embed.cmake "${PROJECT_BINARY_DIR}/assets.list" ${assets}
  VERBATIM)

# A store is updated in part only by the code that wove it. That is all of src/ but hidden files and
# these folders, which cannot affect what a store holds.
set(not_weaving sparql xsd remote ops pages site server api cli)
file(GLOB_RECURSE weaving_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*)
list(JOIN not_weaving "|" not_weaving_pattern)
list(FILTER weaving_sources EXCLUDE REGEX "^src/(${not_weaving_pattern})/|/\\.")
list(TRANSFORM weaving_sources PREPEND "${PROJECT_SOURCE_DIR}/")
file(CONFIGURE OUTPUT stamp.list CONTENT "${weaving_sources}" @ONLY)
add_custom_command(
  OUTPUT stamp.c
  COMMAND "${CMAKE_COMMAND}" -DLIST=stamp.list -DOUTPUT=stamp.c
          -P "${PROJECT_SOURCE_DIR}/scripts/stamp.cmake"
  DEPENDS scripts/stamp.cmake "${PROJECT_BINARY_DIR}/stamp.list" ${weaving_sources}
  VERBATIM)
add_custom_target(stamp DEPENDS stamp.c)

# The program and the shared library are linked from the same objects.
add_library(bibweave_core STATIC ${core_sources} assets.c stamp.c)
add_dependencies(bibweave_core stamp)
set_target_properties(bibweave_core PROPERTIES POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden)
target_compile_definitions(bibweave_core PUBLIC _GNU_SOURCE BW_PROGRAM_VERSION="${PROJECT_VERSION}")
target_include_directories(bibweave_core PUBLIC src)
target_include_directories(bibweave_core SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(bibweave_core PUBLIC PkgConfig::LIBRARIES "${CSV_LIBRARY}"
  "${STEMMER_LIBRARY}" Threads::Threads m)

add_executable(bibweave ${cli_sources})
target_link_libraries(bibweave PRIVATE bibweave_core)

add_library(bibweave_library SHARED ${api_sources})
add_library(bibweave::bibweave ALIAS bibweave_library)
target_link_libraries(bibweave_library PRIVATE bibweave_core)
target_include_directories(bibweave_library INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/api>")
set(exports "${PROJECT_SOURCE_DIR}/src/api/exports.map")
target_link_options(bibweave_library PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(bibweave_library PROPERTIES OUTPUT_NAME bibweave EXPORT_NAME bibweave
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS "${exports}")

include(scripts/install.cmake)

if(BIBWEAVE_STRICT)
  foreach(target bibweave_core bibweave bibweave_library)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Werror)
  endforeach()
endif()

if(BIBWEAVE_TESTS)
  enable_testing()
  add_subdirectory(tests/fuzz)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/test_*.c)
  foreach(source ${unit_tests})
    cmake_path(GET source STEM name)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE bibweave_core PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  endforeach()
  target_link_libraries(test_library PRIVATE bibweave_library)

  # tests/cli/test_release.py builds these programs. The target gives the lint their compile commands.
  file(GLOB release_programs CONFIGURE_DEPENDS tests/release/*/program.c)
  add_library(release_programs OBJECT EXCLUDE_FROM_ALL ${release_programs})
  target_link_libraries(release_programs PRIVATE bibweave_library)
endif()

# Most of the time goes into small functions of other files.
include(CheckIPOSupported)
check_ipo_supported(RESULT has_ipo)
if(has_ipo AND NOT BIBWEAVE_SANITIZE AND NOT BIBWEAVE_TESTS AND NOT BIBWEAVE_STRICT
   AND NOT BIBWEAVE_SANITIZE_THREADS)
  set_target_properties(bibweave_core bibweave bibweave_library PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION ON)
endif()
