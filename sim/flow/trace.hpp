#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

// What the runtime did with one program. Numbers are indices into the trace's own lists, and times are seconds.
namespace rotor::flow {

inline constexpr int host_memory = 0;
inline constexpr int first_gpu_memory = 1;
inline constexpr int host_place = 0;
// A part of one GPU's memory that the runtime treats as another GPU's.
inline constexpr const char* second_gpu_memory = "GPU memory 2";

enum class Mode { in, out, inout };

struct Access {
  int data;
  Mode mode;

  bool operator==(const Access&) const = default;
};

// Somewhere that runs one task at a time: the CPU, a GPU, or a green context on one.
struct Place {
  std::string name;
  int memory = host_memory;
  int multiprocessors = 0;

  bool operator==(const Place&) const = default;
};

struct Datum {
  std::string name;
  std::size_t bytes = 0;
  int home = host_memory;            // holds it before the first task, and after a flush
  std::vector<double> first_values;  // see DataState::values

  bool operator==(const Datum&) const = default;
};

struct Copy {
  int data = 0;
  int from = 0;
  int to = 0;
  double start = 0;
  double end = 0;

  bool operator==(const Copy&) const = default;
};

// A datum's state after a step.
struct DataState {
  int data = 0;
  std::vector<int> valid;      // memories
  std::vector<double> values;  // its first element in each memory, where a program reads them back

  bool operator==(const DataState&) const = default;
};

// A statement of the sequential program: a task, or a taskwait, whose accesses are what it flushes.
struct Step {
  static constexpr int nowhere = -1;

  std::string name;
  int place = nowhere;
  int line = 0;  // of the source
  std::vector<Access> accesses;
  std::vector<int> after;  // earlier steps that the runtime made it wait for
  std::vector<Copy> copies;
  std::vector<DataState> states;  // one for each access
  double start = 0;
  double end = 0;

  bool is_wait() const { return place == nowhere; }
  bool operator==(const Step&) const = default;
};

struct Trace {
  std::string program;  // "lesson", "heart" or "cholesky"
  std::string title;
  std::string card;
  std::string runtime;
  std::string source;
  std::vector<std::string> memories;
  std::vector<Place> places;
  std::vector<Datum> data;
  std::vector<Step> steps;
  std::map<std::string, double> figures;  // the program's settings and what it measured

  bool operator==(const Trace&) const = default;
};

}  // namespace rotor::flow
