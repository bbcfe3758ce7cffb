# Compiles a CUDA file to the PTX that the emulator runs, and gives its path.
function(rotor_ptx result name source)
  set(ptx ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.ptx)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
  add_custom_command(
    OUTPUT ${ptx}
    COMMAND ${CMAKE_CUDA_COMPILER} $<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}> -ptx -lineinfo
            -arch=compute_75 -std=c++20 --expt-relaxed-constexpr -I${PROJECT_SOURCE_DIR}
            "-isystem=$<JOIN:$<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem=>"
            -MD -MF ${ptx}.d -o ${ptx} ${source}
    DEPENDS ${source}
    DEPFILE ${ptx}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${result} ${ptx} PARENT_SCOPE)
endfunction()
