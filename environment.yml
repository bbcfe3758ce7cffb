name: rotor
channels:
  - conda-forge
  - nodefaults
dependencies:
  - imgui=1.92.3
  - implot=0.17
  - glfw=3.5
  - glm
  - cli11
  - fmt
  - libhwy
  - reproc-cpp
  - zlib
  - font-inter
  - font-ttf-source-code-pro
