#include "sim/flow/heart/strip_stepper.hpp"

#include "rotor_build.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/flow/heart/strips.hpp"
#include "sim/flow/listing.hpp"
#include "sim/flow/loader.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/units.hpp"

namespace rotor::flow {
namespace {
using cardiac::Band;
using cardiac::Fields;

#include "sim/flow/programs/heart.inl"
#include "sim/flow/programs/heart_barriers.inl"

int tissue_memory(const Machine& machine) { return machine.has_gpu() ? first_gpu_memory : host_memory; }

Band widened(Band band, int rows, int n) { return {std::max(0, band.top - rows), std::min(n, band.bottom + rows)}; }

template <class Real>
Fields<Real> in_pass(Fields<Real> fields, int pass) {
  if (pass % 2 != 0) fields.swap();
  return fields;
}

// Tells the runtime about the strips' rows. A memory with no strips has a view of no cells.
template <class Real>
class StripDataBuilder {
 public:
  StripDataBuilder(Runtime& runtime, const Decomposition& decomposition, const std::vector<Fields<Real>>& views)
      : runtime_(runtime), decomposition_(decomposition), views_(views), home_(tissue_memory(runtime.machine())) {}

  std::vector<Strip> share_strips() {
    const int count = static_cast<int>(decomposition_.parts.size());
    std::vector<Strip> strips(count);
    for (int i = 0; i < count; ++i) {
      const auto [band, place] = decomposition_.parts[i];
      strips[i].number = i;
      strips[i].place = place;
      const Band middle{band.top + (i > 0 ? decomposition_.depth : 0),
                        band.bottom - (i + 1 < count ? decomposition_.depth : 0)};
      for (const int pair : {0, 1}) {
        std::vector<Data>& pieces = strips[i].pieces[pair];
        if (i > 0) {
          pieces.push_back(share_cells("top", i, i - 1, {band.top, middle.top}, pair));
          strips[i - 1].rims[pair].push_back(pieces.back());
        }
        if (middle.rows() > 0) pieces.push_back(share_cells("middle", i, i, middle, pair));
        if (i + 1 < count) {
          pieces.push_back(share_cells("bottom", i, i + 1, {middle.bottom, band.bottom}, pair));
          strips[i + 1].rims[pair].push_back(pieces.back());
        }
      }
      if (views_[home_].scar != nullptr) strips[i].scar = {share_scar(i)};
    }
    return strips;
  }

 private:
  int memory_of(int strip) const { return runtime_.machine().places[decomposition_.parts[strip].place].memory; }

  template <class T>
  std::span<std::byte> rows_of(T* field, Band band) const {
    const Fields<Real>& tissue = views_[home_];
    return std::as_writable_bytes(std::span(field + tissue.index(0, band.top), field + tissue.index(0, band.bottom)));
  }

  Data share_cells(const char* piece, int strip, int reader, Band band, int pair) {
    std::vector<Extents> by_memory(views_.size());
    for (const int memory : {home_, memory_of(strip), memory_of(reader)}) {
      const Fields<Real> view = in_pass(views_[memory], pair);
      by_memory[memory] = {rows_of(view.e, band), rows_of(view.r, band)};
    }
    return runtime_.share(fmt::format("{} {}{}", piece, strip, pair == 0 ? "" : "'"), home_, std::move(by_memory));
  }

  // Neighbours' masks overlap, which is harmless since no task writes them.
  Data share_scar(int strip) {
    const Band band = widened(decomposition_.parts[strip].band, decomposition_.depth, views_[home_].n);
    std::vector<Extents> by_memory(views_.size());
    for (const int memory : {home_, memory_of(strip)}) by_memory[memory] = {rows_of(views_[memory].scar, band)};
    return runtime_.share(fmt::format("scar {}", strip), home_, std::move(by_memory));
  }

  Runtime& runtime_;
  const Decomposition& decomposition_;
  const std::vector<Fields<Real>>& views_;
  int home_;
};

}  // namespace

StripStepper::StripStepper(std::unique_ptr<Runtime> runtime, const Split& split,
                           std::vector<std::unique_ptr<cardiac::BandKernel>> kernels)
    : runtime_(std::move(runtime)),
      split_(split),
      kernels_(std::move(kernels)),
      windows_(runtime_->machine().memories.size()) {}

Decomposition StripStepper::decompose(const cardiac::Tissue& tissue) const {
  const Machine& machine = runtime_->machine();
  const int depth =
      kernels_[machine.has_gpu() ? host_place + 1 : host_place]->layout(tissue, tissue.n()).steps_per_pass;
  return machine.has_gpu() ? cut_into_strips(tissue.n(), depth, split_, machine.places)
                           : cut_evenly(tissue.n(), depth, split_.strips);
}

template <class Real>
Fields<Real> StripStepper::window_on(const Fields<Real>& tissue, const Decomposition& decomposition, int memory) {
  if (memory == tissue_memory(runtime_->machine())) return tissue;
  Band rows{tissue.n, 0};
  for (const auto [band, place] : decomposition.parts) {
    if (runtime_->machine().places[place].memory == memory)
      rows = {std::min(rows.top, band.top), std::max(rows.bottom, band.bottom)};
  }
  if (rows.rows() <= 0) return {};
  rows = widened(rows, cardiac::BandKernel::reach, tissue.n);

  const std::ptrdiff_t cells = tissue.index(0, rows.rows()), above = tissue.index(0, rows.top);
  const std::size_t size = cells * (cardiac::values_per_update * sizeof(Real) + sizeof(cardiac::ScarCode));
  Window& window = windows_[memory];
  if (window.size != size) {
    window = {};
    // Pinned memory cannot be swapped out, so half is left to the rest of the computer.
    if (const std::size_t room = memory == host_memory ? available_host_memory() / 2 : size; size > room) {
      const auto [wanted, available] = format_bytes_apart(size, room);
      refuse("the CPU's strip needs {} of main memory, but there is room for {}", wanted, available);
    }
    window = {runtime_->allocate(memory, size), size};
  }
  Real* const values = reinterpret_cast<Real*>(window.bytes.get());
  auto* const codes = reinterpret_cast<cardiac::ScarCode*>(values + cardiac::values_per_update * cells);
  const auto field = [&](int index) { return values + (index * cells - above); };
  return {{field(0), field(1), tissue.scar != nullptr ? codes - above : nullptr, tissue.n, tissue.pitch},
          field(2),
          field(3)};
}

void StripStepper::run(cardiac::Tissue& tissue, const cardiac::Scheme& scheme, int steps, bool barriers) {
  const Decomposition decomposition = decompose(tissue);
  const int passes = cardiac::divide_up(steps, decomposition.depth);
  tissue.step_with([&]<class Real>(Fields<Real>& fields) {
    std::vector<Fields<Real>> views(windows_.size());
    for (int memory = 0; memory < std::ssize(views); ++memory) views[memory] = window_on(fields, decomposition, memory);
    const auto advance = [&](const Strip& strip, int pass) -> Work {
      return [this, view = in_pass(views[runtime_->machine().places[strip.place].memory], pass), scheme,
              band = decomposition.parts[strip.number].band,
              length = std::min(decomposition.depth, steps - pass * decomposition.depth)](const TaskContext& context) {
        kernels_[context.place]->advance(view, scheme, {0, band.top, view.n, band.bottom}, length, context.stream);
      };
    };
    Strips heart{StripDataBuilder<Real>(*runtime_, decomposition, views).share_strips(), advance};
    // Stimuli and scars are painted on this thread's stream, which the tasks know nothing of.
    tissue.backend().wait();
    (barriers ? fork_join : beat)(*runtime_, heart, passes);
    fields = in_pass(fields, passes);
  });
}

void StripStepper::advance(cardiac::Tissue& tissue, const cardiac::Scheme& scheme, int steps,
                           cardiac::Surface /*surface*/) {
  const ScopedTasks shared(*runtime_);
  run(tissue, scheme, steps, false);
}

Trace StripStepper::record(cardiac::Tissue& tissue, const cardiac::Scheme& scheme, int steps, bool barriers) {
  const ScopedTasks shared(*runtime_);
  runtime_->start_recording();
  run(tissue, scheme, steps, barriers);
  return runtime_->stop_recording();
}

cardiac::KernelLayout StripStepper::layout(const cardiac::Tissue& tissue) const {
  static const auto listing = std::make_shared<const std::string>(listing_of("heart"));
  const Decomposition decomposition = decompose(tissue);
  const auto [band, place] = decomposition.parts.front();
  cardiac::KernelLayout layout = kernels_[place]->layout(tissue, band.rows());
  layout.sources.insert(layout.sources.begin(), "heart.inl");
  layout.main_text = listing;
  layout.width = tissue.n();
  layout.height = band.rows();
  for (const auto& part : decomposition.parts) layout.bottoms.push_back(part.band.bottom);
  layout.halo_x = 0;
  layout.halo_y = layout.steps_per_pass = decomposition.depth;
  return layout;
}

std::unique_ptr<StripStepper> make_strip_stepper(const cardiac::Setup& setup) {
  const Split split = Split::of(setup);
  const int places = split.places > 0 && split.strips > 0 ? std::min(split.places, split.strips)
                                                          : std::max(split.places, split.strips);
  std::unique_ptr<Runtime> runtime = make_runtime({places, split.apart});
  std::vector<std::unique_ptr<cardiac::BandKernel>> kernels(runtime->machine().places.size());
  if (split.cpu_share > 0)
    kernels[host_place] =
        cardiac::make_cpu_bands(cardiac::Setup{}.with(cardiac::threads_option, setup.get(cardiac::threads_option)));
  if constexpr (ROTOR_HAS_CUDA) {
    for (std::size_t place = host_place + 1; place < kernels.size(); ++place)
      kernels[place] = cardiac::make_v5_bands(runtime->machine().cards[place]);
  }
  return std::make_unique<StripStepper>(std::move(runtime), split, std::move(kernels));
}

}  // namespace rotor::flow
