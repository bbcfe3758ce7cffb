#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

// The little that Rotor needs of MPI, which lies behind this in modules/mpi/.
namespace rotor::flow {

// All the processes of a job. A failure of MPI itself ends the job.
class Communicator {
 public:
  struct World {
    int rank;
    int size;
    int rank_on_node;
    int ranks_on_node;
    std::string library;  // "Open MPI 4.1.4"
  };

  virtual ~Communicator() = default;
  virtual const World& world() const = 0;

  // Messages between two ranks arrive in the order in which they were sent.
  virtual void send(int to, std::span<const std::byte> bytes) = 0;
  virtual void receive(int from, std::span<std::byte> bytes) = 0;
  // These return at once, and use the bytes until the matching wait.
  virtual void start_send(int to, std::span<const std::byte> bytes) = 0;
  virtual void start_receive(int from, std::span<std::byte> bytes) = 0;
  virtual void wait_for_sends() = 0;
  virtual void wait_for_receives() = 0;

  // Every rank calls it, and gets every rank's value.
  template <class T>
  std::vector<T> all_gather(const T& mine) {
    std::vector<T> all(world().size);
    all_gather_bytes(&mine, all.data(), sizeof mine);
    return all;
  }
  void barrier() { all_gather('b'); }
  // Ends every rank.
  virtual void abort(int status) = 0;

 private:
  virtual void all_gather_bytes(const void* mine, void* all, int bytes) = 0;
};

}  // namespace rotor::flow

extern "C" [[gnu::visibility("default")]] rotor::flow::Communicator* rotor_new_communicator();
