function(rotor_warnings target)
  # nvcc gives anonymous namespaces a name, and GCC then doubts the linkage and visibility of what lies in them.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wno-subobject-linkage,-Wno-attributes --expt-relaxed-constexpr -lineinfo>)
  # GCC 12 sees overlapping copies in std::string's operator+ where there are none.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
  # In a unity build one file's names would shadow another's, and GCC takes the sources for headers.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-shadow;-Wshadow=local;-Wno-subobject-linkage>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${ROTOR_WERROR} UNITY_BUILD_MODE GROUP)
endfunction()

# Further arguments are more headers.
function(rotor_precompile target)
  foreach(header ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp ${ARGN})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${header}>")
  endforeach()
endfunction()

# In a unity build, those .cpp files of a folder that use the same namespaces are one translation unit. Files that define
# macros stay alone.
function(rotor_group_by_folder)
  list(FILTER ARGN INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} macros REGEX "^#define")
    file(STRINGS ${source} namespaces REGEX "^using namespace")
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}${namespaces}" group)
    if(NOT macros)
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# For the window and the tests, which are slow to compile and gain little from optimisation.
function(rotor_compile_quickly target level)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${level}>)
endfunction()

# Every source under a folder. Files that end in .cu or lie in a cuda/ folder need the CUDA Toolkit.
function(rotor_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.cu)
  list(REMOVE_ITEM sources app/main.cpp)
  if(NOT ROTOR_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$|/cuda/")
  endif()
  rotor_group_by_folder(${sources})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(rotor_library name folder)
  rotor_sources(sources ${folder})
  add_library(rotor_${name} STATIC ${sources})
  target_include_directories(rotor_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  rotor_warnings(rotor_${name})
  rotor_precompile(rotor_${name})
endfunction()

# A generated header and not a flag, so that only the files that ask differ between the two builds.
file(CONFIGURE OUTPUT generated/include/rotor_build.hpp CONTENT "#pragma once\n#cmakedefine01 ROTOR_HAS_CUDA\n")
include_directories(${CMAKE_BINARY_DIR}/generated/include)
