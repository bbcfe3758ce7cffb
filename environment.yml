# The libraries and fonts. cmake/setup.sh has the compilers, which plain CMake may take from the system instead.
name: rotor
channels:
  - conda-forge
  - nodefaults
dependencies:
  - imgui=1.92.3
  - implot=0.17
  - glfw=3.5
  - libgl-devel
  - libegl-devel
  - glm
  - cli11
  - fmt
  - libhwy
  - reproc-cpp
  - libpng
  - libjpeg-turbo
  - freetype
  - libboost-headers
  - nlohmann_json
  - tomlplusplus
  - pugixml
  - simdutf
  - zlib
  - openblas
  - gtest
  - font-inter
  - font-ttf-source-code-pro
  - font-ttf-dejavu-sans-mono
