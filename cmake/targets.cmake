function(rotor_warnings target)
  # nvcc gives anonymous namespaces a name, and GCC then doubts the linkage and visibility of what lies in them.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wno-subobject-linkage,-Wno-attributes --expt-relaxed-constexpr -lineinfo>)
  # GCC 12 sees overlapping copies in std::string's operator+ where there are none.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${ROTOR_WERROR})
endfunction()

# Every source under a folder. Files that end in .cu or lie in a cuda/ folder need the CUDA Toolkit.
function(rotor_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.cu)
  list(REMOVE_ITEM sources app/main.cpp)
  if(NOT ROTOR_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$|/cuda/")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(rotor_library name folder)
  rotor_sources(sources ${folder})
  add_library(rotor_${name} STATIC ${sources})
  target_include_directories(rotor_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  rotor_warnings(rotor_${name})
endfunction()

# A generated header and not a flag, so that only the files that ask differ between the two builds.
file(CONFIGURE OUTPUT generated/include/rotor_build.hpp CONTENT "#pragma once\n#cmakedefine01 ROTOR_HAS_CUDA\n")
include_directories(${CMAKE_BINARY_DIR}/generated/include)
