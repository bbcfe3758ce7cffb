#include "sim/membrane/generic/dense_engine.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/gpu/buffer.hpp"
#include "sim/gpu/stream.hpp"
#include "sim/membrane/generic/cuda/dense_kernels.hpp"
#include "sim/membrane/generic/sparse_engine.hpp"
#include "sim/membrane/limits.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/units.hpp"

namespace rotor::membrane {
namespace {

// The skin is one membrane that all the others talk to, so it stays on the host with the environment.
struct Outer {
  Membrane skin;
  Multiset environment;
};

// What the skin's objects do in the coming step.
struct SkinChoice {
  Multiset remaining;
  std::vector<Firing> firings;
  bool any_applies = false;
};

class DenseEngine final : public Engine {
 public:
  DenseEngine(SharedProblem problem, const EngineOptions& options, std::size_t capacity)
      : problem_(std::move(problem)),
        model_(problem_->model),
        seed_(options.seed),
        length_(dense_row_length(model_)),
        capacity_(capacity),
        rules_(model_, dense_rule_order(model_, std::nullopt, 0)),
        entries_(rules_.entries.size()),
        ranked_rules_(rules_.rules.size()),
        products_(rules_.products.size()),
        marks_(problem_->progress.marks.size()),
        choices_(capacity),
        offsets_(capacity + 1),
        scratch_(dense::scan_scratch_bytes(capacity)),
        report_(dense::Inbox + length_) {
    for (Half& half : halves_)
      half = {gpu::Buffer<std::uint32_t>(capacity * length_), gpu::Buffer<DenseMembrane>(capacity)};
    marks_.upload(problem_->progress.marks, stream_);
    upload_rules();
    reset();
  }

  void reset() override {
    outer_ = {model_.membranes[0]};
    size_ = model_.membranes.size() - 1;
    inner_objects_ = 0;
    for (std::size_t row = 0; row < size_; ++row) {
      const Membrane& membrane = model_.membranes[row + 1];
      std::vector<std::uint32_t> counts(length_);
      for (const Item& item : membrane.objects) counts[item.symbol] = item.count;
      halves_[0].counts.upload(counts, stream_, row * length_);
      halves_[0].membranes.upload(std::array{DenseMembrane{kind_of(membrane.label, membrane.charge)}}, stream_, row);
      inner_objects_ += size_of(membrane.objects);
    }
    steps_ = 0;
    phases_ = {};
    last_.reset();
    next_.reset();
  }

  bool halted() override { return !selection().any_applies; }

  bool step() override {
    if (halted()) return false;
    const Stopwatch clock;
    dense::place_daughters(rows(0), tables(), choices_.data(), scan(), stream_);
    const std::uint64_t totals = read(offsets_, size_);
    const std::size_t size = (totals & UINT32_MAX) + (totals >> 32);
    if (size > capacity_) {
      throw LimitReached(
          fmt::format("the next step would outgrow the GPU memory taken for {} membranes", capacity_ + 1));
    }
    last_.reset();
    report_.zero(stream_);
    dense::execute(rows(0), tables(), choices_.data(), offsets_.data(), rows(1), report_.data(), stream_);
    std::vector<std::uint64_t> report(report_.size());
    report_.download(report, stream_);
    if (report[dense::Overflowed] != 0) {
      throw LimitReached("an object would have more than 2^32 - 1 copies, the most on the GPU; the CPU counts further");
    }
    Outer outer = advance_outer(std::span(report).subspan(dense::Inbox));

    last_ = {std::exchange(outer_, std::move(outer)).skin, std::move(next_->firings)};
    next_.reset();
    std::swap(halves_[0], halves_[1]);
    size_before_ = std::exchange(size_, size);
    survivors_ = totals & UINT32_MAX;
    inner_objects_ = static_cast<double>(report[dense::Objects]);
    ++steps_;
    phases_.execution += clock.seconds();
    return true;
  }

  // The rows of one step ago that no survivor came from.
  std::vector<Dissolution> dissolved() const override {
    std::vector<Dissolution> gone;
    if (!last_ || survivors_ == size_before_) return gone;
    std::vector<DenseMembrane> survivors(survivors_);
    if (!survivors.empty()) halves_[0].membranes.download(survivors, stream_);
    for (std::size_t row = 0; row < size_before_; ++row) {
      const std::size_t next = row - gone.size();
      if (next == survivors.size() || survivors[next].origin != row) gone.push_back({row + 1, 0});
    }
    return gone;
  }

  PhaseSeconds phase_seconds() const override { return phases_; }
  std::int64_t steps() const override { return steps_; }
  std::size_t membranes() const override { return size_ + 1; }
  double objects() const override { return inner_objects_ + size_of(outer_.skin.objects); }
  Membrane membrane(std::size_t index) const override { return index == 0 ? outer_.skin : read_row(0, index - 1); }
  Multiset environment() const override { return outer_.environment; }
  std::size_t bytes() const override { return capacity_ * dense_bytes_per_membrane(model_); }
  std::vector<bool> slots(std::size_t index) const override { return alphabet_slots(model_, membrane(index)); }

  std::optional<LastStep> last_step(std::size_t index) const override {
    if (!last_ || index == 0) return last_;
    const DenseMembrane header = read(halves_[0].membranes, index - 1);
    const DenseRules rules = rules_at(steps_ - 1);
    LastStep last{read_row(1, header.origin)};
    if (header.chosen != none) last.firings.push_back({rules.order[header.chosen], 1});
    for (const Item& item : last.before.objects) {
      const Rank rank = rules.entries[kind_of(last.before.label, last.before.charge) * length_ + item.symbol].evolution;
      const Count times = item.count - (header.chosen != none && rules.rules[header.chosen].taken == item.symbol);
      if (rank != none && times > 0) last.firings.push_back({rules.order[rank], times});
    }
    std::ranges::sort(last.firings);
    return last;
  }

  std::vector<MapValue> map(const MapWindow& window) const override {
    std::vector<MapValue> values(static_cast<std::size_t>(window.width) * window.height);
    const gpu::Buffer<MapValue> on_device(values.size());
    dense::draw_map(rows(0), window, marks_.size() == 0 ? nullptr : marks_.data(), problem_->progress.unmarked(steps_),
                    on_device.data(), stream_);
    on_device.download(values, stream_);
    return values;
  }

 private:
  struct Half {
    gpu::Buffer<std::uint32_t> counts;
    gpu::Buffer<DenseMembrane> membranes;
  };

  dense::Rows rows(int half) const {
    return {halves_[half].counts.data(), halves_[half].membranes.data(), static_cast<std::uint32_t>(length_),
            static_cast<std::uint32_t>(size_)};
  }
  dense::Tables tables() const { return {entries_.data(), ranked_rules_.data(), products_.data()}; }
  dense::Scan scan() const { return {offsets_.data(), scratch_.data(), scratch_.bytes()}; }

  template <class T>
  T read(const gpu::Buffer<T>& buffer, std::size_t index) const {
    T value{};
    buffer.download({&value, 1}, stream_, index);
    return value;
  }

  Membrane read_row(int half, std::size_t row) const {
    const std::uint32_t kind = read(halves_[half].membranes, row).kind;
    std::vector<std::uint32_t> counts(length_);
    halves_[half].counts.download(counts, stream_, row * length_);
    Membrane membrane{kind / charge_kinds, static_cast<Charge>(kind % charge_kinds), 0};
    for (Symbol symbol = 0; symbol < length_; ++symbol) {
      if (counts[symbol] != 0) membrane.objects.push_back({symbol, counts[symbol]});
    }
    return membrane;
  }

  DenseRules rules_at(std::int64_t step) const {
    return seed_ ? DenseRules(model_, dense_rule_order(model_, seed_, step)) : rules_;
  }

  void upload_rules() {
    entries_.upload(rules_.entries, stream_);
    ranked_rules_.upload(rules_.rules, stream_);
    products_.upload(rules_.products, stream_);
  }

  const SkinChoice& selection() {
    if (next_) return *next_;
    const Stopwatch clock;
    if (seed_) {
      rules_ = rules_at(steps_);
      upload_rules();
    }
    report_.zero(stream_);
    dense::choose_locally(rows(0), tables(), choices_.data(), report_.data(), stream_);
    SkinChoice choice = select_in_skin();
    choice.any_applies = choice.any_applies || read(report_, dense::AnyApplies) != 0;
    phases_.selection += clock.seconds();
    return next_.emplace(std::move(choice));
  }

  // The skin's own rules and its children's send-in rules take its objects in order of rank.
  SkinChoice select_in_skin() {
    SkinChoice choice{outer_.skin.objects};
    std::vector<std::pair<Rank, Item*>> takers;
    for (Item& item : choice.remaining) {
      for (const Rank rank : rules_.skin_takers[item.symbol]) takers.emplace_back(rank, &item);
    }
    std::ranges::sort(takers);
    bool sent_out = false;
    for (const auto& [rank, item] : takers) {
      if (item->count == 0) continue;
      const Rule& rule = model_.rules[rules_.order[rank]];
      Count times = 0;
      if (!rule.outside.takes.empty()) {
        dense::assign_send_in(rows(0), kind_of(rule.label, rule.charge), rank, item->count, choices_.data(), scan(),
                              stream_);
        times = std::min(item->count, read(offsets_, size_));
      } else if (rule.charge == outer_.skin.charge && !(rule.exclusive && std::exchange(sent_out, true))) {
        times = rule.exclusive ? 1 : item->count;
        choice.firings.push_back({rules_.order[rank], times});
      }
      item->count -= times;
      choice.any_applies |= times > 0;
    }
    std::ranges::sort(choice.firings);
    return choice;
  }

  Outer advance_outer(std::span<const std::uint64_t> inbox) const {
    Outer outer = outer_;
    Multiset& objects = outer.skin.objects;
    objects = next_->remaining;
    for (Symbol symbol = 0; symbol < inbox.size(); ++symbol) {
      if (inbox[symbol] != 0) objects.push_back({symbol, add_product(0, inbox[symbol])});
    }
    for (const auto& [id, times] : next_->firings) {
      const Rule& rule = model_.rules[id];
      for (const Item& item : rule.inside.gives) objects.push_back({item.symbol, add_product(0, item.count, times)});
      outer.environment.insert(outer.environment.end(), rule.outside.gives.begin(), rule.outside.gives.end());
      if (rule.exclusive) outer.skin.charge = rule.new_charge;
    }
    objects = normalised(std::move(objects));
    outer.environment = normalised(std::move(outer.environment));
    return outer;
  }

  SharedProblem problem_;
  const Model& model_;
  std::optional<std::uint64_t> seed_;
  std::size_t length_;
  std::size_t capacity_;
  DenseRules rules_;

  gpu::Stream stream_;
  gpu::Buffer<DenseEntry> entries_;
  gpu::Buffer<DenseRule> ranked_rules_;
  gpu::Buffer<Item> products_;
  gpu::Buffer<std::uint32_t> marks_;
  gpu::Buffer<Rank> choices_;
  gpu::Buffer<std::uint64_t> offsets_;
  gpu::Buffer<std::byte> scratch_;
  gpu::Buffer<std::uint64_t> report_;
  std::array<Half, 2> halves_;  // now, and one step ago

  Outer outer_;
  std::size_t size_ = 0;
  std::size_t size_before_ = 0;
  std::size_t survivors_ = 0;  // of those
  PhaseSeconds phases_;
  double inner_objects_ = 0;
  std::int64_t steps_ = 0;
  std::optional<LastStep> last_;  // the skin's
  std::optional<SkinChoice> next_;
};

}  // namespace

std::unique_ptr<Engine> make_dense_engine(const SharedProblem& problem, const EngineOptions& options,
                                          std::size_t membranes) {
  const Model& model = problem->model;
  const std::size_t initial = model.membranes.size() - 1;
  const std::size_t fitting = std::min(options.memory / dense_bytes_per_membrane(model), limits::membranes - 1);
  if (initial > fitting) refuse("the initial membranes do not fit in {} of GPU memory", format_bytes(options.memory));
  const bool divides = std::ranges::count(model.rules, MembraneAction::Divide, &Rule::action) > 0;
  return std::make_unique<DenseEngine>(problem, options, membranes != 0 ? membranes - 1 : divides ? fitting : initial);
}

}  // namespace rotor::membrane
