#include "support/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {
using test::refusal;
using test::ScratchFolder;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, NewFilesNeverOverwrite) {
  const ScratchFolder folder;
  const auto first = write_new_file(folder.path() / "a.png", "one");
  const auto second = write_new_file(folder.path() / "a.png", "two");
  EXPECT_EQ(second.filename(), "a-2.png");
  EXPECT_EQ(read_file(first, 10), "one");
  EXPECT_EQ(read_file(second, 10), "two");
  EXPECT_EQ(folder.count_entries(), 2);
}

TEST(Files, AWriteThatRunsOutOfRoomLeavesTheEarlierFileWhole) {
  const ScratchFolder folder;
  const auto path = folder.write("state", "whole");
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit tiny{100, original.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  EXPECT_THAT([&] { replace_file(path, std::string(1000, 'x')); },
              ThrowsMessage<std::runtime_error>(AllOf(HasSubstr(path.string()), HasSubstr("too large"))));
  setrlimit(RLIMIT_FSIZE, &original);
  EXPECT_EQ(read_file(path, 10), "whole");
  EXPECT_EQ(folder.count_entries(), 1);
}

TEST(Files, BeingKilledInTheMiddleOfASaveLeavesTheEarlierFileWhole) {
  const ScratchFolder folder;
  const auto path = folder.write("state", "whole");
  // The signal comes once 100 bytes are written.
  const auto die_while_saving = [&] {
    const rlimit tiny{100, 100};
    std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    setrlimit(RLIMIT_FSIZE, &tiny);
    replace_file(path, std::string(1000, 'x'));
  };
  EXPECT_EXIT(die_while_saving(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(read_file(path, 10), "whole");
  replace_file(path, "newer");
  EXPECT_EQ(read_file(path, 10), "newer");
}

TEST(Files, ASignalLeavesNoDraftBehind) {
  const ScratchFolder folder;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto die_while_saving = [&] {
      DraftFile draft(folder.path() / "film");
      draft.append("half");
      raise(signal);
    };
    EXPECT_EXIT(die_while_saving(), testing::KilledBySignal(signal), "");
    EXPECT_EQ(folder.count_entries(), 0);
  }
}

TEST(Files, AreWrittenThroughLinksAndKeepTheirPermissions) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const fs::path link = folder.path() / "link", target = folder.path() / "target";
  fs::create_symlink("target", link);
  replace_file(link, "first");
  fs::permissions(target, fs::perms::owner_all);
  replace_file(link, "second");
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(read_file(target, 10), "second");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_all);
  fs::create_symlink("circle", folder.path() / "circle");
  EXPECT_THAT(refusal([&] { replace_file(folder.path() / "circle", ""); }), HasSubstr("circle"));
}

TEST(Files, GoStraightIntoPipesAndOpenFiles) {
  const ScratchFolder folder;
  const auto pipe = folder.path() / "pipe", log = folder.write("log", "old ");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  check_writable(pipe);
  std::jthread writer([&] { replace_file(pipe, "piped"); });
  std::string word;
  std::ifstream(pipe) >> word;
  EXPECT_EQ(word, "piped");
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));

  // As /dev/stdout leads to a shell's >> log.
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  std::filesystem::create_symlink("/proc/self/fd/" + std::to_string(descriptor), folder.path() / "stdout");
  replace_file(folder.path() / "stdout", "new");
  close(descriptor);
  EXPECT_EQ(read_file(log, 10), "old new");
}

TEST(Files, ReadingRefusesByName) {
  const ScratchFolder folder;
  EXPECT_THAT(refusal([&] { read_file(folder.path() / "absent", 9); }), HasSubstr("absent: No such file"));
  EXPECT_THAT(refusal([&] { read_file(folder.path(), 9); }), HasSubstr("not a file"));
  EXPECT_THAT(refusal([&] { read_file(folder.write("big", "0123456789"), 9); }), HasSubstr("big is too large"));
}

TEST(Files, TitlesBecomeHarmlessNames) {
  EXPECT_EQ(file_name_from("../My $(spiral) #2!"), "my-spiral-2");
  EXPECT_EQ(file_name_from("///"), "untitled");
}

}  // namespace
}  // namespace rotor
