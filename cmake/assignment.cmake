# v1 to v4t are built twice from the same files: for the GPU, and for the emulator.
set(kernels sim/cardiac/kernels)
set(included v1.cu v2.cu v3.cu v4.cu v4t.cu mirror_edges.cuh scars.cuh)
set(copies ${CMAKE_BINARY_DIR}/generated/emulated)

foreach(name IN LISTS included)
  set_source_files_properties(${kernels}/${name} PROPERTIES HEADER_FILE_ONLY ON)
  # In the emulator's copy, a launch is a plain call that names the kernel. Each version has its own `solve`.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels}/${name})
  file(READ ${PROJECT_SOURCE_DIR}/${kernels}/${name} text)
  string(REGEX REPLACE "([a-z_]+)<<<([^>]*)>>>" "launch<Real>(\"\\1\", \\2)" text "${text}")
  if(name MATCHES "^(.*)\\.cu$")
    string(REPLACE "\"solve" "\"${CMAKE_MATCH_1}::solve" text "${text}")
  endif()
  file(CONFIGURE OUTPUT ${copies}/${kernels}/${name} CONTENT "@text@" @ONLY)
endforeach()
set_source_files_properties(${kernels}/assignment/emulated.cpp PROPERTIES INCLUDE_DIRECTORIES ${copies})
set_source_files_properties(${kernels}/assignment/on_gpu.cu PROPERTIES COMPILE_OPTIONS --default-stream=per-thread)

set(assignment_ptx "")
if(ROTOR_HAS_CUDA)
  rotor_ptx(assignment_ptx assignment ${PROJECT_SOURCE_DIR}/${kernels}/assignment/on_gpu.cu)
endif()
