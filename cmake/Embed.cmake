# Writes the source file for tau_embed.

set(entries "")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${path})
  file(SIZE ${path} size)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "{\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"base/embedded.h\"
namespace tau {
std::span<const EmbeddedFile> ${FUNCTION}() {
static constexpr EmbeddedFile kFiles[] = {\n${entries}};
return kFiles;
}
}
")
