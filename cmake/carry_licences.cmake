# Run while installing. Copies the licences of what Rotor links, carries or embeds, from where their packages keep them.
cmake_policy(VERSION 3.25)

function(carry_licence folder name texts)
  if(EXISTS "${texts}")
    file(INSTALL "${texts}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}/${name}" FOLLOW_SYMLINK_CHAIN)
  else()
    message(WARNING "Found no licence of ${name}; add it to ${folder} before you publish this copy.")
  endif()
endfunction()

# conda leaves them in its package cache, and says in the environment where that is.
function(conda_licences result name prefixes)
  list(TRANSFORM prefixes APPEND "/conda-meta/${name}-[0-9]*.json")
  file(GLOB records ${prefixes})
  foreach(record IN LISTS records)
    file(READ "${record}" text)
    string(JSON package ERROR_VARIABLE unknown GET "${text}" extracted_package_dir)
    set(${result} "${package}/info/licenses/" PARENT_SCOPE)
  endforeach()
endfunction()

# `toolkit` is empty in a build without CUDA.
function(carry_licences folder prefixes toolkit)
  set(from_conda cli11 fmt font-inter font-ttf-source-code-pro glfw glm imgui implot libboost-headers libfreetype6 libhwy libiconv
                 libjpeg-turbo libopenblas libpng libvulkan-loader libzlib nlohmann_json pugixml reproc reproc-cpp sdl2 sdl3 simdutf tomlplusplus)
  if(toolkit)
    list(APPEND from_conda cccl)
    set(eula "${toolkit}/EULA.txt")
    conda_licences(eula cuda-nvrtc "${prefixes}")
    carry_licence(${folder} cuda "${eula}")
  endif()
  foreach(name IN LISTS from_conda ITEMS font-ttf-dejavu-sans-mono)
    set(texts "")
    conda_licences(texts ${name} "${prefixes}")
    carry_licence(${folder} ${name} "${texts}")
  endforeach()
  # GCC's libraries keep theirs in the environment, as an exception to a licence that they do not include.
  list(TRANSFORM prefixes APPEND /share/licenses/libstdc++)
  find_file(exception RUNTIME.LIBRARY.EXCEPTION PATHS ${prefixes} NO_DEFAULT_PATH)
  carry_licence(${folder} libstdc++ "${exception}")
  carry_licence(${folder} libstdc++ /usr/share/common-licenses/GPL-3)
endfunction()
