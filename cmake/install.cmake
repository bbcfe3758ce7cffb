# An installed Rotor carries its libraries in lib/rotor, and takes only the C library, X11 and OpenGL from the system.
set(private_libraries lib/rotor)
set_target_properties(rotor PROPERTIES INSTALL_RPATH $ORIGIN/../${private_libraries})
install(TARGETS rotor)
# cuBLAS and cuSOLVER are ten times the size of all the rest, so Cholesky takes them from the system.
foreach(module rotor_stf rotor_algebra)
  if(TARGET ${module})
    install(TARGETS ${module} DESTINATION ${private_libraries})
  endif()
endforeach()
install(FILES packaging/rotor.desktop DESTINATION share/applications)
install(FILES packaging/rotor.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md DESTINATION share/doc/rotor)
install(DIRECTORY docs DESTINATION share/doc/rotor)

# Libraries that are opened by name at run time, which no scan of the program would find. conda-forge's Dear ImGui links
# an SDL2 that is a shell around SDL3.
set(names libSDL3.so.0)
if(ROTOR_HAS_CUDA)
  string(REGEX MATCH "^([0-9]+)\\.[0-9]+" cuda_release ${CMAKE_CUDA_COMPILER_VERSION})
  list(APPEND names libnvrtc.so.${CMAKE_MATCH_1} libnvrtc-builtins.so.${cuda_release})
endif()
set(opened "")
foreach(name IN LISTS names)
  find_library(FILE_${name} ${name} HINTS ${nvrtc_folder})
  if(FILE_${name})
    list(APPEND opened ${FILE_${name}})
  endif()
endforeach()
install(CODE "
  include(\"${PROJECT_SOURCE_DIR}/cmake/carry_libraries.cmake\")
  carry_libraries(${private_libraries} \"$<TARGET_FILE:rotor>\" \"${opened}\")")

set(conda_prefixes ${CMAKE_PREFIX_PATH} ${PROJECT_SOURCE_DIR}/.tools/cccl ${PROJECT_SOURCE_DIR}/.tools/cuda)
install(CODE "
  include(\"${PROJECT_SOURCE_DIR}/cmake/carry_licences.cmake\")
  carry_licences(share/doc/rotor/licences \"${conda_prefixes}\" \"${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}\")")

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME rotor-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
