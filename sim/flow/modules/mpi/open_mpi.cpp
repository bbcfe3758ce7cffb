#include <mpi.h>

#include "sim/flow/ranks/communicator.hpp"

namespace rotor::flow {
namespace {

class OpenMpi final : public Communicator {
 public:
  OpenMpi() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_.size);
    MPI_Comm node = nullptr;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &world_.rank_on_node);
    MPI_Comm_size(node, &world_.ranks_on_node);
    MPI_Comm_free(&node);
    std::string version(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    world_.library = version.substr(0, version.find_first_of(std::string_view(",\0", 2)));
  }
  OpenMpi(const OpenMpi&) = delete;
  OpenMpi& operator=(const OpenMpi&) = delete;
  ~OpenMpi() override { MPI_Finalize(); }

  const World& world() const override { return world_; }

  void send(int to, std::span<const std::byte> bytes) override {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }
  void receive(int from, std::span<std::byte> bytes) override {
    MPI_Recv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  void start_send(int to, std::span<const std::byte> bytes) override {
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD, &sends_.emplace_back());
  }
  void start_receive(int from, std::span<std::byte> bytes) override {
    MPI_Irecv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, from, 0, MPI_COMM_WORLD,
              &receives_.emplace_back());
  }
  void wait_for_sends() override { wait_for(sends_); }
  void wait_for_receives() override { wait_for(receives_); }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  void all_gather_bytes(const void* mine, void* all, int bytes) override {
    MPI_Allgather(mine, bytes, MPI_BYTE, all, bytes, MPI_BYTE, MPI_COMM_WORLD);
  }

  static void wait_for(std::vector<MPI_Request>& requests) {
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    requests.clear();
  }

  World world_{};
  std::vector<MPI_Request> sends_, receives_;
};

}  // namespace
}  // namespace rotor::flow

rotor::flow::Communicator* rotor_new_communicator() { return new rotor::flow::OpenMpi; }
