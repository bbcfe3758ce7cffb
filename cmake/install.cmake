# An installed Rotor carries its libraries in lib/rotor, and takes only the C library, X11 and OpenGL from the system.
set(private_libraries lib/rotor)

# install(TARGETS) would end the RPATH in the build folder with an empty entry, which loads libraries from wherever Rotor
# is run, a student's folder included.
function(rotor_install target folder rpath)
  install(PROGRAMS $<TARGET_FILE:${target}> DESTINATION ${folder})
  set(installed "\"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/$<TARGET_FILE_NAME:${target}>\"")
  install(CODE "
    file(RPATH_SET FILE ${installed} NEW_RPATH [[${rpath}]])
    if(CMAKE_INSTALL_DO_STRIP)
      execute_process(COMMAND \"${CMAKE_STRIP}\" ${installed} COMMAND_ERROR_IS_FATAL ANY)
    endif()")
endfunction()

rotor_install(rotor bin $ORIGIN/../${private_libraries})
# cuBLAS and cuSOLVER are ten times the size of all the rest, so Cholesky takes them from the system.
foreach(module rotor_stf rotor_algebra rotor_openmp rotor_mpi)
  if(TARGET ${module})
    rotor_install(${module} ${private_libraries} $ORIGIN)
  endif()
endforeach()
install(FILES packaging/rotor.desktop DESTINATION share/applications)
install(FILES packaging/rotor.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md DESTINATION share/doc/rotor)
install(DIRECTORY docs DESTINATION share/doc/rotor)

# Libraries that are opened by name at run time, which no scan of the program would find. conda-forge's Dear ImGui links
# an SDL2 that is a shell around SDL3.
set(names libSDL3.so.0 libopenblas.so.0 libgomp.so.1)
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
