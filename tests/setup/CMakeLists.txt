add_test(NAME run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/try-run)
if(NOT ROTOR_HAS_CUDA)
  return()
endif()

# In a folder of its own, where no other test's program looks for the driver.
add_library(mock_libcuda SHARED mocks/libcuda.cpp)
rotor_warnings(mock_libcuda)
set_target_properties(mock_libcuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY driver)
target_link_libraries(mock_libcuda PRIVATE ${CMAKE_DL_LIBS})

add_library(mock_card OBJECT mocks/card.cpp)
rotor_warnings(mock_card)
target_link_libraries(mock_card PUBLIC rotor_gpu)
foreach(call cudaGetDeviceProperties cudaGetDeviceProperties_v2 cudaDeviceGetAttribute cudaGetDeviceCount cudaMemGetInfo
             dlopen)
  target_link_options(mock_card INTERFACE LINKER:--wrap=${call})
endforeach()

# One folder below the modules, as the other tests are.
add_executable(rotor_on_mock_card ${PROJECT_SOURCE_DIR}/app/main.cpp)
target_link_libraries(rotor_on_mock_card PRIVATE mock_card rotor_app)
add_executable(driver_tests driver_test.cpp ${PROJECT_SOURCE_DIR}/sim/flow/modules/stf/devices.cpp)
set_target_properties(rotor_on_mock_card driver_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

rotor_warnings(driver_tests)
target_link_libraries(driver_tests PRIVATE mock_card mock_libcuda rotor_test_helpers)
target_compile_definitions(driver_tests PRIVATE ROTOR_PROGRAM="$<TARGET_FILE:rotor>"
                           ROTOR_ON_MOCK_CARD="$<TARGET_FILE:rotor_on_mock_card>"
                           MOCK_DRIVER_FOLDER="$<TARGET_FILE_DIR:mock_libcuda>")
add_dependencies(driver_tests rotor rotor_on_mock_card)
add_test(NAME driver COMMAND driver_tests --gtest_brief=1)
