#include <random>

#include "support/error.hpp"
#include "tests/sim/emulator/fixtures.hpp"

namespace rotor::emulator {
namespace {

using test::refusal;
using testing::HasSubstr;

std::string refusal_of(const std::string& body, const std::string& before = "") {
  return refusal([&] { const SmallKernel small(body, before); });
}

std::string fault_of(const std::string& body, const std::string& before = "") {
  return SmallKernel(body, before).fault(32).what();
}

TEST(Faults, NameTheLineAndTheFirstBlockAndThread) {
  SmallKernel small("mul.wide.u32 %rd2, %r9, 100; add.u64 %rd2, %rd2, %rd1;\n.loc 1 12 3\nst.global.u32 [%rd2], 1;");
  const Fault fault = small.fault(64, 500);
  EXPECT_STREQ(fault.what(),
               "k.cu:12: thread (49, 0) of block (39, 0) writes 4 bytes at offset 4096 of out, which has 4096 bytes");
  EXPECT_EQ(fault.kind, Fault::Kind::out_of_bounds);
  EXPECT_EQ(fault.line, 12);
  EXPECT_EQ(fault.block, Index3{39});
  EXPECT_EQ(fault.thread, Index3{49});
  EXPECT_TRUE(small.run(64, 39));
}

TEST(Faults, GuardEverySpace) {
  EXPECT_THAT(fault_of("ld.global.u32 %r1, [%rd1+-4];"), HasSubstr("reads 4 bytes at offset -4 of out"));
  EXPECT_THAT(fault_of("ld.u32 %r1, [0];"), HasSubstr("where there is no buffer"));
  EXPECT_THAT(fault_of("ld.shared.u32 %r1, [tile+8192];"), HasSubstr("offset 8192 of shared memory"));
  EXPECT_THAT(fault_of(".local .b8 own[8]; st.local.u32 [own+8], 1;"), HasSubstr("offset 8 of local memory"));
  EXPECT_THAT(fault_of("ld.param.u32 %r1, [out+8];"), HasSubstr("offset 8 of the parameters"));
  EXPECT_THAT(fault_of("atom.global.add.u32 %r1, [%rd0+4096], 1;"), HasSubstr("offset 4096 of out"));
  EXPECT_THAT(fault_of("ld.global.v2.u32 {%r1, %r2}, [%rd1];"), HasSubstr("no multiple of 8"));
  EXPECT_THAT(fault_of("st.u32 [table], 1;", ".const .b32 table[2];"), HasSubstr("table, which kernels may only read"));
}

TEST(Faults, ALaneThatIsHeldBackTouchesNothing) {
  EXPECT_TRUE(SmallKernel("setp.eq.u32 %p1, %r0, 0; @%p1 st.global.u32 [%rd1+4092], 1;").run(32));
}

TEST(Refusals, NameWhatIsNotSupportedAndItsLineInTheUsersFile) {
  EXPECT_EQ(refusal_of(".loc 1 30 1\n.loc 2 500 1, function_name $f, inlined_at 1 30 1\n"
                       ".loc 2 900 1, function_name $g, inlined_at 2 500 1\n"
                       "tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd0, {%f5, %f6}];"),
            "k.cu:30: the emulator does not support the instruction tex.2d.v4.f32.f32");
  EXPECT_THAT(refusal_of("add.f16 %h1, %h2, %h3;"), HasSubstr("add.f16"));
  EXPECT_THAT(refusal_of("ld.global.mmio.u32 %r1, [%rd0];"), HasSubstr("ld.global.mmio.u32"));
  EXPECT_THAT(refusal_of("mov.u32 %r1, %smid;"), HasSubstr("%smid"));
  EXPECT_THAT(refusal_of("bar.sync 1, 64;"), HasSubstr("a part of a block"));
  EXPECT_THAT(refusal_of("call malloc, ();", ".extern .func malloc();"), HasSubstr("calls of malloc"));
  EXPECT_THAT(refusal_of("call f, ();", ".func f() { call f, (); }"), HasSubstr("recursion"));
}

TEST(Refusals, OneKernelsRefusalSparesTheOthers) {
  SmallKernel small("st.global.u32 [%rd0], 3;", ".entry other() { wgmma.fence.sync.aligned; }");
  small.run(1);
  EXPECT_EQ(small.out[0], 3U);
  EXPECT_THAT(refusal([&] { small.module.compile("other"); }), HasSubstr("wgmma"));
  EXPECT_THAT(refusal([&] { small.module.compile("third"); }), HasSubstr("there are: other, k"));
}

TEST(Refusals, KernelsOfOneNameAreToldApartByTheirNamespaces) {
  const Module module(kernel_text("", ".entry _ZN1a4stepIfEEvv() { ret; } .entry _ZN1b4stepIfEEvv() { ret; }"));
  EXPECT_THAT(refusal([&] { module.compile("step<float>"); }), HasSubstr("several kernels"));
  EXPECT_EQ(module.compile("b::step<float>").name, "step<float>");
}

TEST(Refusals, Limits) {
  EXPECT_THAT(refusal([] { const Module module(std::string(max_ptx_bytes + 1, ' ')); }), HasSubstr("8 MiB"));
  EXPECT_THAT(refusal_of(std::string(1000, '{')), HasSubstr("nested more than 64"));
  EXPECT_THAT(refusal_of(".local .b8 own[40000]; st.local.u32 [own], 1;"), HasSubstr("local memory"));
  EXPECT_THAT(refusal_of("", ".global .b8 vast[2000000000][2000000000];"), HasSubstr("64 MiB"));
  std::string doubling = ".func f0() { ret; }";
  for (int i = 1; i < 40; ++i) doubling += fmt::format(".func f{0}() {{ call f{1}, (); call f{1}, (); }}", i, i - 1);
  EXPECT_THAT(refusal_of("call f39, ();", doubling), HasSubstr("more than 200000 instructions"));
}

TEST(Refusals, LaunchesThatACardWouldRefuse) {
  SmallKernel small("");
  EXPECT_THAT(refusal([&] { small.run(1025); }), HasSubstr("1 to 1024 threads"));
  EXPECT_THAT(refusal([&] { small.run(32, 0); }), HasSubstr("grid of 0 x 1 x 1"));
  EXPECT_THAT(refusal([&] { small.device.launch(small.kernel, {}, {}); }), HasSubstr("takes 1 arguments, not 0"));
  EXPECT_THAT(refusal([&] { small.device.launch(small.kernel, {}, {1}); }), HasSubstr("takes 8 bytes, not 4"));
}

TEST(Reading, TakesAByteOrderMarkAndCarriageReturns) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : kernel_text("/* a\n comment */"))
    text += c == '\n' ? std::string(" \r\n\r\n") : std::string(1, c);
  EXPECT_EQ(Module(text).compile("k").file, "k.cu");
}

TEST(Reading, DamagedTextRunsFaultsOrIsRefused) {
  const std::string whole =
      kernel_text(R"(mov.u32 %r2, tile; loop: mad.lo.u32 %r3, %r0, 4, %r2; st.shared.u32 [%r3], %r0;
    bar.sync 0; shfl.sync.up.b32 %r4|%p2, %r0, 1, 0, -1; ld.v2.u32 {%r5, %r6}, [%rd0+8]; mov.b64 %rd2, {%r5, %r6};
    { .param .b32 a; st.param.b32 [a], 1; call f, (a); } cvt.rn.f64.s32 %fd1, %r4; atom.add.u32 %r1, [count], 1;
    setp.lt.u32 %p1, %r1, 99; @%p1 bra loop;)",
                  ".global .u32 count = 1; .func f(.param .b32 x) { .reg .b32 %a; ld.param.b32 %a, [x]; ret; }");
  std::mt19937 random(1);
  int ran = 0, refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = whole;
    text.replace(random() % text.size(), random() % 4, whole.substr(random() % whole.size(), random() % 4));
    try {
      const Module module(text);
      Device device(module, 1);
      std::vector<int> out(64);
      device.launch(module.compile("k"), {.block = {40}}, {device.memory().map("out", out)}, {.step_limit = 1000});
      ++ran;
    } catch (const InputError&) {
      ++refused;
    } catch (const Fault&) {
      ++ran;
    }
  }
  EXPECT_GT(ran, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace rotor::emulator
