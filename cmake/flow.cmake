# sim/flow, and the modules that it opens when they are needed; see sim/flow/loader.hpp.
rotor_sources(sources sim/flow)
list(FILTER sources EXCLUDE REGEX "/modules/")
add_library(rotor_flow STATIC ${sources})
rotor_warnings(rotor_flow)
rotor_precompile(rotor_flow)
target_link_libraries(rotor_flow PUBLIC rotor_cardiac nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS})
# Programs find the modules beside themselves or, as the tests do, one folder up.
list(APPEND CMAKE_BUILD_RPATH $ORIGIN $ORIGIN/..)

function(rotor_flow_module name)
  rotor_sources(sources sim/flow/modules/${name})
  add_library(rotor_${name} MODULE ${sources})
  rotor_warnings(rotor_${name})
  set_target_properties(rotor_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(rotor_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(rotor_${name} PRIVATE ${ARGN})
  # Not a dependency of rotor_flow, whose own files would then wait for these.
  target_link_libraries(rotor_flow INTERFACE rotor_${name}_is_built)
  add_library(rotor_${name}_is_built INTERFACE)
  add_dependencies(rotor_${name}_is_built rotor_${name})
endfunction()

# Linked to the program, OpenMP would pin its thread where OMP_PROC_BIND is set, and OpenBLAS would start threads.
find_library(OPENBLAS openblas REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)
rotor_flow_module(openmp ${OPENBLAS} -fopenmp)
target_compile_options(rotor_openmp PRIVATE -fopenmp)
target_include_directories(rotor_openmp SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})

# Only Open MPI's headers are needed. Its library is the one that comes with the launcher.
execute_process(COMMAND mpicc --showme:incdirs OUTPUT_VARIABLE mpi_headers RESULT_VARIABLE no_open_mpi ERROR_QUIET
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(ROTOR_HAS_MPI OFF)
if(no_open_mpi EQUAL 0)
  set(ROTOR_HAS_MPI ON)
  rotor_flow_module(mpi)
  separate_arguments(mpi_headers)
  target_include_directories(rotor_mpi SYSTEM PRIVATE ${mpi_headers})
  target_compile_definitions(rotor_mpi PRIVATE OMPI_SKIP_MPICXX)
endif()

set(ROTOR_CUBLAS_ROOT "" CACHE PATH "A conda prefix with cuBLAS and cuSOLVER, if the toolkit lacks them")
set(ROTOR_HAS_STF OFF)
set(ROTOR_HAS_ALGEBRA OFF)
if(ROTOR_HAS_CUDA AND ROTOR_DATAFLOW)
  # Only this one target sees these headers: the rest of the project keeps the toolkit's own CCCL.
  find_path(ROTOR_CCCL_INCLUDE cuda/experimental/stf.cuh NO_DEFAULT_PATH
            PATHS ${PROJECT_SOURCE_DIR}/.tools/cccl/include/cccl DOC "The include folder of CCCL 3.2.0, with CUDASTF")
  set(headers ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  set(libraries ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
  list(FILTER libraries EXCLUDE REGEX "/stubs$")
  if(ROTOR_CUBLAS_ROOT)
    set(headers ${ROTOR_CUBLAS_ROOT}/targets/x86_64-linux/include)
    set(libraries ${ROTOR_CUBLAS_ROOT}/targets/x86_64-linux/lib)
  endif()
  find_path(ROTOR_CUSOLVER_INCLUDE cusolverDn.h NO_DEFAULT_PATH PATHS ${headers})
  find_library(ROTOR_CUBLAS cublas HINTS ${libraries})
  find_library(ROTOR_CUSOLVER cusolver HINTS ${libraries})
endif()
if(ROTOR_HAS_CUDA AND ROTOR_DATAFLOW AND ROTOR_CCCL_INCLUDE)
  set(ROTOR_HAS_STF ON)
  rotor_flow_module(stf rotor_cudart)
  target_include_directories(rotor_stf SYSTEM BEFORE PRIVATE ${ROTOR_CCCL_INCLUDE})
  if(ROTOR_CUSOLVER_INCLUDE AND ROTOR_CUBLAS AND ROTOR_CUSOLVER)
    set(ROTOR_HAS_ALGEBRA ON)
    rotor_flow_module(algebra rotor_cudart ${ROTOR_CUSOLVER} ${ROTOR_CUBLAS})
    target_include_directories(rotor_algebra SYSTEM PRIVATE ${ROTOR_CUSOLVER_INCLUDE})
    # The program looks for these libraries before it opens the module.
    cmake_path(GET ROTOR_CUBLAS PARENT_PATH cublas_folder)
    list(APPEND CMAKE_BUILD_RPATH ${cublas_folder})
  endif()
endif()
message(STATUS "Rotor: CUDASTF ${ROTOR_HAS_STF}, cuBLAS and cuSOLVER ${ROTOR_HAS_ALGEBRA}, Open MPI ${ROTOR_HAS_MPI}")
set(cuda_major 0)
if(ROTOR_HAS_CUDA)
  string(REGEX MATCH "^[0-9]+" cuda_major ${CMAKE_CUDA_COMPILER_VERSION})
endif()
math(EXPR cusolver_major "${cuda_major} - 1")
file(CONFIGURE OUTPUT generated/include/rotor_flow_build.hpp CONTENT [[
#pragma once
#cmakedefine01 ROTOR_HAS_STF
#cmakedefine01 ROTOR_HAS_ALGEBRA
#cmakedefine01 ROTOR_HAS_MPI
#define ROTOR_CUDA_MAJOR @cuda_major@
#define ROTOR_CUBLAS_FILE "libcublas.so.@cuda_major@"
#define ROTOR_CUSOLVER_FILE "libcusolver.so.@cusolver_major@"
]])
