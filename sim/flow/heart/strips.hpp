#pragma once

#include <array>

#include "sim/flow/runtime.hpp"

namespace rotor::flow {

// A strip as its tasks know it. A pass reads one pair of arrays and writes the other.
struct Strip {
  int number;
  int place;
  std::array<std::vector<Data>, 2> pieces;  // of each pair: the rows that neighbours read, and those between them
  std::array<std::vector<Data>, 2> rims;    // the neighbours' nearest pieces
  std::vector<Data> scar;                   // the mask of all those rows, if there is one

  std::string name(int pass) const { return "strip " + std::to_string(number) + " t=" + std::to_string(pass); }
  std::span<const Data> cells(int pass) const { return pieces[pass % 2]; }
  std::span<const Data> halo(int pass) const { return rims[pass % 2]; }
};

struct Strips {
  std::vector<Strip> strips;
  std::function<Work(const Strip&, int pass)> advance;

  std::vector<Data> cells(int pass) const {
    std::vector<Data> data;
    for (const Strip& strip : strips) data.insert(data.end(), strip.cells(pass).begin(), strip.cells(pass).end());
    return data;
  }
};

}  // namespace rotor::flow
