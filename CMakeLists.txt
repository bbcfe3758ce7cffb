cmake_minimum_required(VERSION 3.25)
project(Rotor VERSION 0.1.0 LANGUAGES CXX)

option(ROTOR_CUDA "Build the GPU engines if a CUDA compiler is found" ON)
option(ROTOR_DATAFLOW "Build the modules that run dataflow programs on a GPU, if CCCL is found" ON)
option(ROTOR_TESTS "Build the tests" ON)
option(ROTOR_WERROR "Treat warnings as errors" OFF)
option(ROTOR_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of the time goes on headers and their templates; see rotor_group_by_folder.
set(CMAKE_UNITY_BUILD ON)

if(ROTOR_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O1;-g1;-D_GLIBCXX_ASSERTIONS>")
  # With sanitizers, GCC 12 sees uninitialised values in <regex> where there are none.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)
  # The sanitizer takes over dlopen, which then searches the program's RPATH but no RUNPATH.
  add_link_options(${sanitizers} LINKER:--disable-new-dtags)
endif()

include(cmake/cuda.cmake)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
include(cmake/dependencies.cmake)
include(cmake/ptx.cmake)
include(cmake/embed.cmake)
include(cmake/targets.cmake)
include(cmake/assignment.cmake)

rotor_library(support support)
rotor_embed(rotor_support ${assignment_ptx})
target_link_libraries(rotor_support PUBLIC fmt::fmt nlohmann_json::nlohmann_json reproc++ Threads::Threads
                      PRIVATE ZLIB::ZLIB)

rotor_library(gpu sim/gpu)
target_link_libraries(rotor_gpu PUBLIC rotor_support ${CMAKE_DL_LIBS})
if(ROTOR_HAS_CUDA)
  target_link_libraries(rotor_gpu PUBLIC rotor_cudart)
endif()

rotor_library(emulator sim/emulator)
target_link_libraries(rotor_emulator PUBLIC rotor_support PRIVATE hwy::hwy)

rotor_library(cell sim/cell)
target_link_libraries(rotor_cell PUBLIC rotor_gpu PRIVATE hwy::hwy)

rotor_library(cardiac sim/cardiac)
target_link_libraries(rotor_cardiac PUBLIC rotor_gpu rotor_cell rotor_emulator glm::glm-header-only
                      PRIVATE hwy::hwy tomlplusplus::tomlplusplus pugixml::pugixml simdutf::simdutf ZLIB::ZLIB)

rotor_library(check sim/check)
target_link_libraries(rotor_check PUBLIC rotor_cardiac)
# Users' kernels are compiled with the nvcc that built Rotor, where that is still there.
set_property(SOURCE sim/check/source/nvcc.cpp PROPERTY COMPILE_DEFINITIONS
             ROTOR_NVCC="$<$<BOOL:${ROTOR_HAS_CUDA}>:${CMAKE_CUDA_COMPILER}>" ROTOR_NVCC_HOST_COMPILER="${CMAKE_CUDA_HOST_COMPILER}")

rotor_library(membrane sim/membrane)
target_link_libraries(rotor_membrane PUBLIC rotor_gpu PRIVATE hwy::hwy)
# Without fused multiply-adds, a seed draws the same populations on every processor.
set_property(SOURCE sim/membrane/population/gpu_runner.cu PROPERTY COMPILE_OPTIONS --fmad=false)
set_property(SOURCE sim/membrane/population/ensemble.cpp PROPERTY COMPILE_OPTIONS -ffp-contract=off)

rotor_library(improve sim/improve)
target_link_libraries(rotor_improve PUBLIC rotor_check)

include(cmake/flow.cmake)

rotor_library(render render)
target_link_libraries(rotor_render PUBLIC rotor_support OpenGL::GL glm::glm-header-only PRIVATE PNG::PNG ZLIB::ZLIB
                      libjpeg-turbo::turbojpeg Freetype::Freetype simdutf::simdutf)
if(ROTOR_HAS_CUDA)
  target_link_libraries(rotor_render PRIVATE rotor_cudart)
endif()

rotor_library(app app)
rotor_compile_quickly(rotor_app -O1)
target_compile_definitions(rotor_app PUBLIC IMGUI_DEFINE_MATH_OPERATORS GLFW_INCLUDE_NONE
                           PRIVATE ROTOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(rotor_app PUBLIC rotor_cardiac rotor_membrane rotor_improve rotor_flow rotor_render
                      implot::implot imgui::imgui glfw rotor_cli11 PRIVATE tomlplusplus::tomlplusplus simdutf::simdutf)
target_include_directories(rotor_app SYSTEM PRIVATE ${BEAST_INCLUDE_DIR} ${EGL_INCLUDE_DIR})

add_executable(rotor app/main.cpp)
rotor_warnings(rotor)
target_link_libraries(rotor PRIVATE rotor_app)

include(cmake/install.cmake)

if(ROTOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
