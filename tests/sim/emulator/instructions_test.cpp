#include <cfenv>

#include "tests/sim/emulator/fixtures.hpp"

namespace rotor::emulator {
namespace {

// Of code that leaves its result in %r1.
std::uint32_t narrow(const std::string& code) {
  SmallKernel small(code + "; st.global.u32 [%rd0], %r1;");
  small.run(1);
  return small.out[0];
}

// Of code that leaves its result in %rd2.
std::uint64_t wide(const std::string& code) {
  SmallKernel small(code + "; st.global.u64 [%rd0], %rd2;");
  small.run(1);
  return std::uint64_t{small.out[1]} << 32 | small.out[0];
}

TEST(Instructions, IntegersWrapAndNeverTrap) {
  EXPECT_EQ(narrow("add.s32 %r1, 2147483647, 1"), 0x80000000);
  EXPECT_EQ(narrow("div.s32 %r1, -7, 2"), -3U);
  EXPECT_EQ(narrow("div.s32 %r1, -2147483648, -1"), 0x80000000);
  EXPECT_EQ(narrow("div.u32 %r1, 5, 0"), ~0U);
  EXPECT_EQ(narrow("rem.s32 %r1, -7, 2"), -1U);
  EXPECT_EQ(narrow("mul.hi.s32 %r1, -1, 1"), ~0U);
  EXPECT_EQ(wide("mul.hi.u64 %rd2, -1, 16"), 15U);
  EXPECT_EQ(wide("mad.wide.s32 %rd2, -2, 3, 1"), -5ULL);
}

TEST(Instructions, ShiftsClampTheirCounts) {
  EXPECT_EQ(narrow("shl.b32 %r1, 1, 32"), 0U);
  EXPECT_EQ(narrow("shr.s32 %r1, -8, 99"), ~0U);
  EXPECT_EQ(wide("shl.b64 %rd2, 1, 40"), 1ULL << 40);
  EXPECT_EQ(narrow("shf.l.wrap.b32 %r1, 0x80000000, 1, 33"), 3U);
}

TEST(Instructions, FieldsOfBits) {
  EXPECT_EQ(narrow("bfe.s32 %r1, 0xF0, 4, 4"), ~0U);
  EXPECT_EQ(narrow("bfi.b32 %r1, 0xAB, 0xFFFF, 4, 8"), 0xFABFU);
  EXPECT_EQ(narrow("prmt.b32 %r1, 0x03020100, 0x87060504, 0xF420"), 0xFF040200);
  EXPECT_EQ(narrow("lop3.b32 %r1, 0xF0, 0xCC, 0xAA, 0x96"), 0x96U);
  EXPECT_EQ(narrow("bfind.u32 %r1, 0"), ~0U);
  EXPECT_EQ(wide("mov.b64 %rd2, {1, 2}"), 0x200000001U);
  EXPECT_EQ(narrow("mov.b32 {%h1, %h2}, 0x12345678; mov.b32 %r1, {%h2, %h1}"), 0x56781234U);
}

TEST(Instructions, CarriesChain) {
  EXPECT_EQ(narrow("add.cc.u32 %r2, -1, 1; addc.cc.u32 %r2, -1, 0; addc.u32 %r1, 5, 0"), 6U);
  EXPECT_EQ(narrow("sub.cc.u32 %r2, 0, 1; subc.u32 %r1, 5, 1"), 3U);
}

TEST(Instructions, SixteenBitsForgetWhatOverflowed) {
  EXPECT_EQ(narrow("add.s16 %h1, 0x7FFF, 1; cvt.s32.s16 %r1, %h1"), 0xFFFF8000);
  EXPECT_EQ(narrow("add.u16 %h1, 0xFFFF, 1; setp.eq.u16 %p1, %h1, 0; selp.u32 %r1, 7, 9, %p1"), 7U);
  EXPECT_EQ(wide("st.global.u8 [%rd0], 0x80; ld.global.s8 %rd2, [%rd0]"), -128ULL);
}

TEST(Instructions, FloatsRoundAsAsked) {
  // 1 + 2^-25
  EXPECT_EQ(narrow("add.rn.f32 %r1, 0f3F800000, 0f33000000"), 0x3F800000U);
  EXPECT_EQ(narrow("add.rp.f32 %r1, 0f3F800000, 0f33000000"), 0x3F800001U);
  EXPECT_EQ(narrow("sub.rz.f32 %r1, 0f3F800000, 0f32000000"), 0x3F7FFFFFU);
  // (1 + 2^-52)(1 - 2^-52) - 1 is -2^-104 only if the product is not rounded.
  EXPECT_EQ(wide("fma.rn.f64 %rd2, 0d3FF0000000000001, 0d3FEFFFFFFFFFFFFE, -1.0"), 0xB970000000000000);
  EXPECT_EQ(narrow("mul.f32 %r1, 0f00800000, 0.5"), 0x00400000U);
  EXPECT_EQ(narrow("mul.ftz.f32 %r1, 0f00800000, 0.5"), 0U);
  EXPECT_EQ(narrow("min.f32 %r1, 0f7FC00000, 0f40000000"), 0x40000000U);
}

TEST(Instructions, TheCallersRoundingNeitherMattersNorChanges) {
  std::fesetround(FE_UPWARD);
  const std::uint32_t sum = narrow("add.f32 %r1, 0f3F800000, 0f33000000");
  const int afterwards = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(sum, 0x3F800000U);
  EXPECT_EQ(afterwards, FE_UPWARD);
}

TEST(Instructions, ConversionsRoundAndSaturate) {
  EXPECT_EQ(narrow("cvt.rni.s32.f32 %r1, 2.5"), 2U);
  EXPECT_EQ(narrow("cvt.rmi.s32.f64 %r1, -0.5"), ~0U);
  EXPECT_EQ(narrow("cvt.rzi.s32.f32 %r1, 1.0e+20"), 0x7FFFFFFFU);
  EXPECT_EQ(narrow("cvt.rzi.u8.f32 %r1, 300.0"), 255U);
  EXPECT_EQ(narrow("cvt.sat.s8.s32 %r1, -300"), -128U);
  EXPECT_EQ(narrow("cvt.rz.f32.u32 %r1, 0xFFFFFFFF"), 0x4F7FFFFFU);
  EXPECT_EQ(narrow("cvt.sat.f32.f32 %r1, 7.0"), 0x3F800000U);
}

TEST(Instructions, ComparisonsCombine) {
  EXPECT_EQ(narrow("setp.ltu.f32 %p1, 0f7FC00000, 1.0; selp.u32 %r1, 1, 0, %p1"), 1U);
  EXPECT_EQ(narrow("mov.pred %p3, 0; setp.lt.and.s32 %p1|%p2, 2, 1, !%p3; selp.u32 %r1, 1, 0, %p2"), 1U);
  EXPECT_EQ(narrow("set.hi.u32.u32 %r1, -1, 1"), ~0U);
}

}  // namespace
}  // namespace rotor::emulator
