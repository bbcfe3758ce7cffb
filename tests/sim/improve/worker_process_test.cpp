#include <csignal>
#include <thread>

#include "sim/improve/evaluation/gpu_lock.hpp"
#include "sim/improve/evaluation/runner.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {
using Status = WorkerProcess::Status;

const std::vector<std::string> echo{"cat"};

TEST(WorkerProcess, CarriesMessagesBothWays) {
  const Message message{{"code", Message::binary({0, 1, 255})}};
  EXPECT_EQ(WorkerProcess(echo).ask(message, 30).message, message);
}

TEST(WorkerProcess, IsReplacedAfterACrash) {
  WorkerProcess worker(echo);
  kill(worker.process(), SIGKILL);
  EXPECT_EQ(worker.ask(1, 30).status, Status::closed);
  EXPECT_EQ(worker.ask(2, 30).message, 2);
}

TEST(WorkerProcess, IsKilledAndReplacedAfterItsDeadline) {
  WorkerProcess worker(echo);
  const pid_t hung = worker.process();
  kill(hung, SIGSTOP);
  EXPECT_EQ(worker.ask(std::string(1 << 22, 'x'), 0.05).status, Status::timed_out);
  EXPECT_EQ(worker.ask(2, 30).message, 2);
  EXPECT_NE(kill(hung, 0), 0) << "it is gone";
}

TEST(WorkerProcess, ThatBabblesHasCrashed) { EXPECT_EQ(WorkerProcess({"yes"}).ask(1, 30).status, Status::closed); }

// Stands in for the GPU's worker. It acts on the first word in its request that it knows, and answers in CBOR.
const std::vector<std::string> fake_gpu{"python3", "-c", R"(
import os, struct, time
while size := os.read(0, 4):
    request = os.read(0, struct.unpack('I', size)[0])
    if b'crash' in request: os._exit(1)
    if b'hang' in request: time.sleep(60)
    finding = b'\xa2\x66detail\x60\x67outcome' + (b'\x02' if b'wrong' in request else b'\x00')
    reply = b'\xa1\x65error\x63bad' if b'fault' in request else b'\xa1\x66result' + finding
    os.write(1, struct.pack('I', len(reply)) + reply)
)"};

TEST(Runner, TellsEachFailureApartAndGoesOn) {
  const test::ScratchFolder folder;
  Control control;
  Runner runner(fake_gpu, folder.path(), control);
  const auto outcome_of = [&](std::string_view word) {
    return runner.check({{{word.begin(), word.end()}}}, word == "hang" ? 0.1 : 30).outcome;
  };
  const std::map<std::string_view, Outcome> failures{{"crash", Outcome::crashed},
                                                     {"fault", Outcome::crashed},
                                                     {"hang", Outcome::timed_out},
                                                     {"wrong", Outcome::wrong}};
  for (const auto& [word, outcome] : failures) {
    EXPECT_EQ(outcome_of(word), outcome) << word;
    EXPECT_EQ(outcome_of("fine"), Outcome::right) << "after " << word;
  }
}

TEST(Runner, SaysSoIfNoWorkerStarts) {
  Control control;
  Runner runner({"false"}, "/", control);
  EXPECT_THAT([&] { runner.check({}, 30); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("does not start")));
}

TEST(GpuLock, LetsOneInAtATime) {
  const test::ScratchFolder folder;
  Control control;
  std::atomic<int> inside = 0, overlaps = 0;
  const auto take_turns = [&] {
    for (int i = 0; i < 20; ++i) {
      const GpuLock turn(folder.path(), control);
      if (++inside > 1) ++overlaps;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      --inside;
    }
  };
  {
    const std::jthread other(take_turns);
    take_turns();
  }
  EXPECT_EQ(overlaps, 0);
}

}  // namespace
}  // namespace rotor::improve
