find_package(GTest CONFIG REQUIRED)

rotor_sources(sources helpers)
add_library(rotor_test_helpers STATIC ${sources})
rotor_warnings(rotor_test_helpers)
target_link_libraries(rotor_test_helpers PUBLIC rotor_gpu GTest::gmock_main nlohmann_json::nlohmann_json)

# One test program a folder. Each runs in the source root, where it finds tests/data.
function(rotor_tests name folder)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "LIBRARIES;LAUNCHER")
  rotor_sources(sources ${folder})
  add_executable(${name}_tests ${sources})
  rotor_warnings(${name}_tests)
  # Test bodies are slow to optimise and gain nothing from it.
  target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  target_link_libraries(${name}_tests PRIVATE rotor_test_helpers ${test_LIBRARIES})
  add_test(NAME ${name} COMMAND ${test_LAUNCHER} $<TARGET_FILE:${name}_tests> --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

rotor_tests(support support)
rotor_tests(emulator sim/emulator LIBRARIES rotor_emulator)
if(ROTOR_HAS_CUDA)
  rotor_ptx(samples samples ${CMAKE_CURRENT_SOURCE_DIR}/sim/emulator/cuda/samples.cu)
  target_sources(emulator_tests PRIVATE ${samples})
  target_compile_definitions(emulator_tests PRIVATE ROTOR_SAMPLES_PTX="${samples}")
endif()
rotor_tests(cardiac sim/cardiac LIBRARIES rotor_cardiac)
rotor_tests(membrane sim/membrane LIBRARIES rotor_membrane)
rotor_tests(flow sim/flow LIBRARIES rotor_flow)
rotor_tests(render render LIBRARIES rotor_render)
rotor_tests(app app LIBRARIES rotor_app PNG::PNG LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/with-display)
set_tests_properties(app PROPERTIES SKIP_RETURN_CODE 77)  # with-display found none
add_subdirectory(setup)
add_test(NAME desktops COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/try-desktops $<TARGET_FILE:rotor>)
set_tests_properties(desktops PROPERTIES SKIP_RETURN_CODE 77)
# Last, since one of these makes a kernel fault, which OpenGL may not survive; see docs/limits.md.
rotor_tests(improve sim/improve LIBRARIES rotor_improve)
# A search's workers are the program itself.
add_dependencies(improve_tests rotor)
add_dependencies(app_tests rotor)

rotor_sources(sources monkey)
add_executable(monkey ${sources} app/window_driver.cpp)
rotor_warnings(monkey)
target_link_libraries(monkey PRIVATE rotor_test_helpers rotor_app PNG::PNG)
