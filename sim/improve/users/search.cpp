#include "sim/improve/users/search.hpp"

#include <algorithm>

#include "sim/gpu/device.hpp"
#include "sim/improve/saved_kernel.hpp"

namespace rotor::improve {
namespace {
using check::BlockShape;

constexpr const char *width_name = "BLOCK_WIDTH", *height_name = "BLOCK_HEIGHT";

// Where the braces of the version's kernels open, for those that lie in the file itself.
std::set<std::size_t> bodies_of(const check::Version& version) {
  const check::SourceFile& file = version.program->source;
  const std::vector<check::Token> tokens = check::tokenize(file.text);
  std::set<std::size_t> bodies;
  for (const check::Launch& launch : version.launches) {
    const check::Tokens definition =
        launch.kernel->code.file == file.name() ? definition_in(tokens, *launch.kernel) : check::Tokens();
    if (!definition.empty())
      bodies.insert(std::ranges::find(definition, "{", &check::Token::text)->text.begin() - file.text.data());
  }
  if (bodies.empty()) refuse("only kernels that are written out in {} itself can be edited", file.name());
  return bodies;
}

BlockShape block_in(const Switches& switches, BlockShape otherwise) {
  return switches.empty() ? otherwise : BlockShape{switches.at(width_name), switches.at(height_name)};
}

}  // namespace

Subject subject_of(const UsersVersion& users, const Plan& plan, bool on_gpu) {
  plan.check();
  if (plan.n > max_users_n)
    refuse("the grid size of a search on your kernel must be at most {}, not {}", max_users_n, plan.n);
  const check::Version& version = users.version;
  const BlockShape block = block_to_time(version);
  Subject subject;
  subject.grammar = std::make_shared<const Grammar>(version.program->source.text, bodies_of(version));
  if (subject.grammar->patches(Patch::Kind::erase).empty())
    refuse("{} has no statement to edit", version.main_kernel().name);
  subject.switches.clear();
  // A count of instructions says nothing of what a shape is worth.
  if (on_gpu && version.any_block && block == BlockShape{}) {
    subject.switches = {{width_name, "Block width", block.width, {8, 16, 32, 64, 128, 256}},
                        {height_name, "Block height", block.height, {1, 2, 4, 8, 16, 32}}};
  }
  if (plan.method == Method::switches && subject.switches.empty())
    refuse("the block's shape is not searched here, so there are no switches");
  subject.admits = [block](const Switches& switches) {
    const BlockShape shape = block_in(switches, block);
    return shape == block ||
           (shape.width * shape.height >= emulator::warp_size && shape.width * shape.height <= BlockShape::max_threads);
  };
  subject.complete = [block](const Switches& switches, const std::string& text) {
    const BlockShape shape = block_in(switches, block);
    return KernelSource{text, {shape.width, shape.height}};
  };
  subject.share_of_patches = 0.8;
  subject.chance_of_another_mutation = 0.1;  // most edits are fatal, so two at once nearly always are
  if (!on_gpu) subject.speed_to_keep = 1;
  return subject;
}

Record search_users_kernel(const UsersVersion& users, Plan plan, bool on_gpu, Control& control,
                           const Observer& observe) {
  const check::Version& version = users.version;
  const Subject subject = subject_of(users, plan, on_gpu);
  const KernelSource as_written = subject.source(subject.original());
  if (on_gpu) std::filesystem::create_directories(saved_kernel_folder());
  plan.precision = version.precision();
  Record record{plan, on_gpu ? gpu::device().name : ""};
  record.users = {version.program->source.name(),
                  check::listed(version.kernel_names()),
                  subject.grammar,
                  subject.original().switches,
                  name_of(BlockShape{as_written.launch.block_width, as_written.launch.block_height}),
                  version.tolerance()};
  UsersEvaluator evaluator(users, as_written, plan, on_gpu, control);
  record = run_search(std::move(record), subject, evaluator, control, observe);
  if (!on_gpu || !record.winner) return record;
  const Variant& best = record.winner->variant;
  try {
    record.users->whole_program =
        evaluator.time_whole_program(subject.complete(best.switches, edited(record.subject, best.edits)));
  } catch (const std::runtime_error& error) {
    record.rejections.push_back(std::string("the whole program could not be timed: ") + error.what());
  }
  return record;
}

std::string block_of(const Record& record, const Variant& variant) {
  return variant.switches.empty() ? record.users->block : name_of(block_in(variant.switches, {}));
}

std::string improved_source(const Record& record, const Variant& variant) {
  const std::string block = block_of(record, variant);
  return edited(record.subject, variant.edits) +
         (block != record.users->block ? fmt::format("// Launch it with blocks of {}.\n", block) : "");
}

std::string improved_name(const std::filesystem::path& original) { return original.stem().string() + "-improved.cu"; }

}  // namespace rotor::improve
