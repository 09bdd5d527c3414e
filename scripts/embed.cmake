# Writes BW_ASSETS (src/base/assets.h) to OUTPUT. The file LIST names the assets, relative to ROOT.
# A row PATH=FILE takes its content from elsewhere.
file(READ "${LIST}" paths)
string(STRIP "${paths}" paths)
list(SORT paths)

set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS paths)
  set(source "${ROOT}/${path}")
  if(path MATCHES "^([^=]+)=(.+)$")
    set(path "${CMAKE_MATCH_1}")
    set(source "${CMAKE_MATCH_2}")
  endif()
  file(READ "${source}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  string(APPEND arrays "static const unsigned char asset${index}[] = {\n${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", {(const char *)asset${index}, sizeof asset${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()

file(WRITE "${OUTPUT}" "#include \"base/assets.h\"\n\n${arrays}\n"
  "const BwAsset BW_ASSETS[] = {\n${rows}    {NULL, {NULL, 0}},\n};\n")
