#include "sim/cardiac/files/vtk_writer.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "support/error.hpp"

namespace rotor::cardiac {
namespace {

template <class T>
std::string_view bytes_in(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// As one block, after its header.
std::string compressed(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                bytes.size(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  packed.resize(size);
  return std::string(bytes_in(std::vector<std::uint64_t>{1, bytes.size(), bytes.size(), size})) + packed;
}

// A variable's name holds only letters, digits, underscores and dots.
std::string encode(const Simulation& simulation, const std::string& name, const Memory& field, double offset) {
  const Tissue& tissue = simulation.tissue();
  const Scenario& scenario = simulation.scenario();
  const Extent extent = tissue.extent();
  const Anatomy anatomy = scenario.anatomy.value_or(Anatomy{});
  const Memory on_host = field.copy_to(host_backend()), mask(host_backend(), tissue.padded_cells());
  std::vector<float> values;
  std::vector<std::uint8_t> healthy;
  std::vector<std::array<float, 3>> fibres;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    VolumeGrid<Real> grid = tissue.volume_grid_of<Real>(on_host, on_host);
    if (tissue.has_scar()) tissue.backend().copy(mask.as<void>(), grid.scar - tissue.origin_offset(), mask.size());
    grid.scar = tissue.origin<ScarCode>(mask);
    for_each_centre(extent, [&](int x, int y, int z, Point centre) {
      const bool is_healthy = grid.is_healthy(x, y, z);
      const double value = grid.e[grid.voxel(x, y, z)];
      healthy.push_back(is_healthy ? 1 : 0);
      values.push_back(is_healthy && std::abs(value) < 1e30 ? static_cast<float>(offset + value) : NAN);
      if (scenario.fibres.are_isotropic()) return;
      const PackedFibre fibre = is_healthy ? anatomy.fibre_at(centre, scenario.fibres) : PackedFibre{};
      std::ranges::transform(fibre, fibres.emplace_back().begin(), [](float part) { return part / cell::fibre_unit; });
    });
  });

  std::string arrays, appended;
  const auto add = [&](std::string_view array, std::string_view type, int components, std::string_view bytes) {
    arrays +=
        fmt::format(R"(        <DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
                    "\n",
                    array, type, components, appended.size());
    appended += compressed(bytes);
  };
  add(name, "Float32", 1, bytes_in(values));
  add("tissue", "UInt8", 1, bytes_in(healthy));
  if (!fibres.empty()) add("fibres", "Float32", 3, bytes_in(fibres));
  return fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64" compressor="vtkZLibDataCompressor">
  <ImageData WholeExtent="{0}" Origin="{1} {1} {1}" Spacing="{2} {2} {2}">
    <FieldData>
      <DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">{3}</DataArray>
    </FieldData>
    <Piece Extent="{0}">
      <PointData Scalars="{4}">
{5}      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">_{6}
  </AppendedData>
</VTKFile>
)",
                     fmt::format("0 {} 0 {} 0 {}", extent.x - 1, extent.y - 1, extent.z - 1), scenario.dx() / 2,
                     scenario.dx(), simulation.time(), name, arrays, appended);
}

}  // namespace

std::string variable_as_vtk(Simulation& simulation, const std::string& variable) {
  const FieldSet& fields = simulation.tissue().fields();
  const auto state =
      variable.empty() ? fields.names.begin() + fields.potential : std::ranges::find(fields.names, variable);
  if (state != fields.names.end())
    return encode(simulation, *state, simulation.tissue().field(static_cast<int>(state - fields.names.begin())), 0);
  Memory values;
  if (!simulation.evaluate(variable, values))
    refuse("the model has no variable '{}'; name it as {} is named", variable, fields.names[fields.potential]);
  return encode(simulation, variable, values, 0);
}

std::string activation_as_vtk(const Simulation& simulation, const ActivationMap& map) {
  return encode(simulation, "activation", map.times(), map.first_look());
}

}  // namespace rotor::cardiac
