// Clang includes this header of cuRAND in every CUDA file. Rotor neither uses nor installs cuRAND.
