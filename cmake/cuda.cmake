# Sets ROTOR_HAS_CUDA and chooses the cards to compile for.
set(ROTOR_HAS_CUDA OFF)
if(ROTOR_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(NOT ROTOR_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Rotor: building without CUDA")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code for the cards in this computer. With none, Turing's, whose PTX any later card can compile.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  list(TRANSFORM cards REPLACE "\\." "")
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  set(architectures "")
  foreach(card IN LISTS cards)
    if(card GREATER_EQUAL 75 AND known MATCHES "sm_${card}\n")
      list(APPEND architectures ${card})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  if(NOT architectures)
    set(architectures 75)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "Cards to compile for" FORCE)
endif()

enable_language(CUDA)
# Debian 12's CMake 3.25.1 does not know this flag yet.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.9)
  message(FATAL_ERROR "Rotor needs CUDA 12.9 or later. Build with -DROTOR_CUDA=OFF, or with ./run.")
endif()

# The static runtime opens the driver only when asked, so one program serves machines with and without it.
# CMake 3.25's FindCUDAToolkit fails on toolkits that lack nvToolsExt, as recent ones do.
find_library(CUDA_STATIC_RUNTIME cudart_static HINTS ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
add_library(rotor_cudart INTERFACE)
target_include_directories(rotor_cudart SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(rotor_cudart INTERFACE ${CUDA_STATIC_RUNTIME} ${CMAKE_DL_LIBS} rt Threads::Threads)

# NVRTC is opened at run time. It lies beside the runtime; a search for it would find the toolkit's stub first.
cmake_path(GET CUDA_STATIC_RUNTIME PARENT_PATH nvrtc_folder)
list(APPEND CMAKE_BUILD_RPATH ${nvrtc_folder})
set(ROTOR_HAS_CUDA ON)
message(STATUS "Rotor: CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
