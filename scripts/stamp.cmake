# Writes BW_CODE_STAMP (src/store/layout.h) to OUTPUT: a hash of the files that LIST names.
file(READ "${LIST}" paths)
string(STRIP "${paths}" paths)

set(hashes "")
foreach(path IN LISTS paths)
  file(SHA1 "${path}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA1 stamp "${hashes}")

file(WRITE "${OUTPUT}" "const char BW_CODE_STAMP[] = \"${stamp}\";\n")
