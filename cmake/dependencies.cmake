# conda-forge's libraries may need its C++ library, which is newer than that of the system's compiler.
find_library(PREFIX_STDCXX stdc++ PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES lib NO_DEFAULT_PATH)
if(PREFIX_STDCXX)
  link_libraries(${PREFIX_STDCXX})
endif()

# A later package asks for this. Without it here, the second configuration would have other flags and rebuild everything.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(glfw3 CONFIG REQUIRED)
find_package(imgui CONFIG REQUIRED)
find_package(implot CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(simdutf CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(libjpeg-turbo CONFIG REQUIRED)
find_package(Freetype REQUIRED)
# Headers alone: Beast needs no more, and EGL is opened when it is first needed.
find_path(BEAST_INCLUDE_DIR boost/beast.hpp REQUIRED)
find_path(EGL_INCLUDE_DIR EGL/eglext.h REQUIRED)
set(OpenGL_GL_PREFERENCE LEGACY)  # the libGL that Dear ImGui links
find_package(OpenGL REQUIRED)

# CLI11's implementation is compiled once, not in every command.
file(CONFIGURE OUTPUT generated/cli11.cpp CONTENT [[
#include <CLI/CLI.hpp>
#include <CLI/impl/App_inl.hpp>
#include <CLI/impl/Argv_inl.hpp>
#include <CLI/impl/Config_inl.hpp>
#include <CLI/impl/Encoding_inl.hpp>
#include <CLI/impl/ExtraValidators_inl.hpp>
#include <CLI/impl/Formatter_inl.hpp>
#include <CLI/impl/Option_inl.hpp>
#include <CLI/impl/Split_inl.hpp>
#include <CLI/impl/StringTools_inl.hpp>
#include <CLI/impl/TypeTools_inl.hpp>
#include <CLI/impl/Validators_inl.hpp>
]])
add_library(rotor_cli11 STATIC ${CMAKE_BINARY_DIR}/generated/cli11.cpp)
target_compile_definitions(rotor_cli11 PUBLIC CLI11_COMPILE)
target_link_libraries(rotor_cli11 PUBLIC CLI11::CLI11)
