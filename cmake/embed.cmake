# Compiles assets, shaders, fonts and the kernel sources shown to a class into a target; see support/embedded.hpp.
# Further arguments are PTX files, which go under ptx/.
function(rotor_embed target)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} assets/* shaders/* sim/cardiac/kernels/*
       sim/cell/kernels/* sim/improve/subject/* sim/flow/programs/*.inl sim/flow/programs/*.ompss sim/membrane/families/*.pli)
  list(TRANSFORM names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  foreach(ptx IN LISTS ARGN)
    cmake_path(GET ptx FILENAME name)
    list(APPEND names ptx/${name})
    list(APPEND paths ${ptx})
  endforeach()
  foreach(font Inter-Regular.ttf Inter-SemiBold.ttf SourceCodePro-Medium.ttf DejaVuSans.ttf)
    find_file(FONT_${font} ${font} PATH_SUFFIXES fonts share/fonts REQUIRED)
    list(APPEND names fonts/${font})
    list(APPEND paths ${FONT_${font}})
  endforeach()

  set(blobs "")
  set(rows "")
  foreach(name path IN ZIP_LISTS names paths)
    string(MAKE_C_IDENTIFIER "rotor_${name}" id)
    string(APPEND blobs "asm(R\"(.pushsection .rodata\n${id}: .incbin \"${path}\"\n${id}_end: .byte 0\n.popsection)\");\n"
                        "extern \"C\" const char ${id}[], ${id}_end[];\n")
    string(APPEND rows "      {\"${name}\", {${id}, ${id}_end}},\n")
  endforeach()
  set(source ${CMAKE_BINARY_DIR}/generated/embedded_files.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "support/embedded.hpp"
@blobs@
std::span<const rotor::EmbeddedFile> rotor::embedded_files() {
  static const EmbeddedFile files[] = {
@rows@  };
  return files;
}
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
  target_sources(${target} PRIVATE ${source})
endfunction()
