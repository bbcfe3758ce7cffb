#include "app/panels/membrane/map_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/panels/membrane/typesetting.hpp"

namespace rotor::app::psys {
namespace {

constexpr double closest_scale = 120;

MapPoint extent_of(const Snapshot& snapshot) { return map_size(snapshot.membranes - 1); }

render::Rgb as_rgb(ImU32 colour) {
  const auto channel = [&](int shift) { return static_cast<std::uint8_t>(colour >> shift); };
  return {channel(IM_COL32_R_SHIFT), channel(IM_COL32_G_SHIFT), channel(IM_COL32_B_SHIFT)};
}

ImU32 ramp(float share) {
  const render::Rgb colour = render::colour_maps().front().at(share);
  return IM_COL32(colour[0], colour[1], colour[2], 255);
}

// Bright in either theme, as it lies on the map's own colours.
constexpr ImU32 answer_colour = IM_COL32(90, 245, 175, 255);

std::string meaning_of(const Snapshot& snapshot) {
  const MapWindow& window = snapshot.map.window;
  std::string meaning = window.quantity == MapQuantity::Charge    ? "charge"
                        : window.quantity == MapQuantity::Objects ? "objects held"
                                                                  : snapshot.problem->family->input->progress_meaning;
  if (window.level == 0) return meaning;
  return fmt::format("{}, {} of {} a pixel", meaning, window.quantity == MapQuantity::Progress ? "best" : "first",
                     with_commas(std::uint64_t{1} << 2 * window.level));
}

}  // namespace

std::vector<MapPoint> MapView::dots(const Camera& camera) const {
  constexpr std::size_t max_dots = 400;
  std::vector<MapPoint> found;
  if (!painted_) return found;
  const auto& [window, values] = painted_->map;
  if (window.quantity != MapQuantity::Progress || std::ldexp(camera.scale, window.level) >= ui::px(8)) return found;
  const MapValue goal = max_value_ + 1;
  // Answers come in clusters, and one dot stands for those that it would cover.
  const int apart = static_cast<int>(std::ceil(ui::px(16) / std::ldexp(camera.scale, window.level)));
  std::set<std::pair<int, int>> taken;
  for (auto at = std::ranges::find(values, goal); at != values.end(); at = std::find(at + 1, values.end(), goal)) {
    const int pixel = static_cast<int>(at - values.begin()), x = pixel % window.width, y = pixel / window.width;
    if (!taken.insert({x / apart, y / apart}).second) continue;
    if (found.size() == max_dots) return {};
    found.push_back({(window.x + x) << window.level, (window.y + y) << window.level});
  }
  return found;
}

// A click near a dot means its answer. If the dot stands for many membranes, the map zooms in to tell them apart.
void MapView::click(Controller& controller, double x, double y, Camera& camera) const {
  const std::vector<MapPoint> answers = dots(camera);
  const auto distance = [&](MapPoint dot) { return std::hypot(dot.x - x, dot.y - y) * camera.scale; };
  if (const auto dot = std::ranges::min_element(answers, {}, distance);
      dot != answers.end() && distance(*dot) < ui::px(10)) {
    x = dot->x;
    y = dot->y;
    if (const int side = 1 << painted_->map.window.level; side > 1) {
      camera = {x + side / 2.0, y + side / 2.0, std::min(ui::px(400) / static_cast<double>(side), 24.0)};
      return;
    }
  }
  const MapPoint extent = extent_of(*controller.snapshot());
  if (x < 0 || y < 0 || x >= extent.x || y >= extent.y) return;
  const std::size_t index = std::size_t{map_index(static_cast<int>(x), static_cast<int>(y))} + 1;
  if (index < controller.snapshot()->membranes) controller.inspect(index);
}

MapView::Camera MapView::move_camera(Controller& controller, ui::Rect area) {
  const MapPoint extent = extent_of(*controller.snapshot());
  const double fitting = std::min(double{area.size().x} / extent.x, double{area.size().y} / extent.y);
  const Camera whole{extent.x / 2.0, extent.y / 2.0, fitting};
  Camera camera = camera_.value_or(whole);

  ImGui::SetCursorScreenPos(area.min);
  const bool released = ImGui::InvisibleButton("map", area.size());
  ui::name_widget("Map picture");
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 pointer = io.MousePos - area.centre();
  const double x = camera.x + pointer.x / camera.scale, y = camera.y + pointer.y / camera.scale;
  const bool dragged =
      io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > io.MouseDragThreshold * io.MouseDragThreshold;
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.scale = std::min(camera.scale * std::pow(1.5, io.MouseWheel), closest_scale);
    camera = {x - pointer.x / camera.scale, y - pointer.y / camera.scale, camera.scale};
  } else if (ImGui::IsItemActive() && dragged) {
    camera.x -= io.MouseDelta.x / camera.scale;
    camera.y -= io.MouseDelta.y / camera.scale;
  } else if (released && !dragged) {
    click(controller, x, y, camera);
  }
  if (camera.scale <= fitting * 1.001) {
    camera_.reset();
    return whole;
  }
  return camera_.emplace(std::clamp<double>(camera.x, 0, extent.x), std::clamp<double>(camera.y, 0, extent.y),
                         camera.scale);
}

MapRequest MapView::request(const Snapshot& snapshot, ui::Rect area) const {
  const ImVec2 size = area.size();
  if (!camera_) return {{quantity_, 0, 0, 0, static_cast<int>(size.x), static_cast<int>(size.y)}, true};
  const int level = std::max(0, static_cast<int>(std::ceil(-std::log2(camera_->scale))));
  // In steps of 32 pixels, so that a small drag needs no new picture.
  const auto span = [&](double middle, float pixels, int extent) {
    const double reach = pixels / 2 / camera_->scale, end = std::max(extent >> level, 1);
    const auto snap = [&](double at, int beyond) {
      return static_cast<int>(std::clamp((std::floor(std::ldexp(at, -level) / 32) + beyond) * 32, 0.0, end));
    };
    return std::pair(snap(middle - reach, 0), snap(middle + reach, 1));
  };
  const auto [left, right] = span(camera_->x, size.x, extent_of(snapshot).x);
  const auto [top, bottom] = span(camera_->y, size.y, extent_of(snapshot).y);
  return {{quantity_, level, left, top, right - left, bottom - top}};
}

ImU32 MapView::colour_of(const Snapshot& snapshot, int value) const {
  const MapQuantity quantity = snapshot.map.window.quantity;
  if (quantity == MapQuantity::Charge)
    return value == 0 ? ui::palette().line : psys::colour_of(static_cast<Charge>(value));
  const float share = max_value_ == min_value_
                          ? 0.35F
                          : static_cast<float>(value - min_value_) / static_cast<float>(max_value_ - min_value_);
  if (quantity == MapQuantity::Objects) return ramp(0.15F + 0.8F * share);
  return value == max_value_ ? answer_colour : ramp(0.12F + 0.55F * share);
}

void MapView::paint(const Snapshot& snapshot) {
  const auto& [window, values] = snapshot.map;
  min_value_ = UINT16_MAX;
  max_value_ = 0;
  for (const MapValue value : values) {
    if (value != 0) min_value_ = std::min(min_value_, value - 1);
    max_value_ = std::max(max_value_, value - 1);
  }
  if (window.quantity != MapQuantity::Objects) {
    min_value_ = 0;
    max_value_ =
        window.quantity == MapQuantity::Charge ? charge_kinds - 1 : static_cast<int>(snapshot.problem->progress.goal);
  }
  min_value_ = std::min(min_value_, max_value_);
  std::vector<render::Rgb> colours(max_value_ + 2, as_rgb(ui::palette().card));
  for (int value = min_value_; value <= max_value_; ++value) colours[value + 1] = as_rgb(colour_of(snapshot, value));
  render::Image image{window.width, window.height, std::vector<render::Rgb>(values.size())};
  std::ranges::transform(values, image.pixels.begin(), [&](MapValue value) { return colours[value]; });
  texture_.emplace(image, render::Texture::Filter::sharp);
}

void MapView::draw_picture(const Snapshot& snapshot, const Camera& camera, ui::Rect area) const {
  const MapWindow& window = snapshot.map.window;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto on_screen = [&](double x, double y) {
    return area.centre() +
           ImVec2(static_cast<float>((x - camera.x) * camera.scale), static_cast<float>((y - camera.y) * camera.scale));
  };
  const auto corner = [&](int column, int row) {
    const MapPoint extent = extent_of(snapshot);
    return on_screen((window.x + column) << window.level, std::min((window.y + row) << window.level, extent.y));
  };
  list.PushClipRect(area.min, area.max, true);
  list.AddImage(texture_->id(), corner(0, 0), corner(window.width, window.height));
  if (window.level == 0 && camera.scale >= 10) {
    const auto rule = [&](ImVec2 from, ImVec2 to) {
      list.AddLine(from, to, ui::palette().card, camera.scale > 40 ? 3 : 1);
    };
    for (int column = 1; column < window.width; ++column) rule(corner(column, 0), corner(column, window.height));
    for (int row = 1; row < window.height; ++row) rule(corner(0, row), corner(window.width, row));
  }
  const double half_pixel = std::ldexp(0.5, window.level);
  for (const MapPoint dot : dots(camera))
    list.AddCircleFilled(on_screen(dot.x + half_pixel, dot.y + half_pixel), ui::px(5), answer_colour);
  list.PopClipRect();
  if (snapshot.inspection.membrane.index == 0) return;
  const MapPoint point = map_point(snapshot.inspection.membrane.index - 1);
  const ImVec2 centre = on_screen(point.x + 0.5, point.y + 0.5);
  const float reach = std::max(static_cast<float>(camera.scale) / 2, ui::px(13));
  if (!area.contains(centre)) return;
  for (const auto& [colour, weight] : {std::pair(IM_COL32_BLACK, 7.0F), std::pair(IM_COL32_WHITE, 3.0F)}) {
    list.AddRect(centre - ImVec2(reach, reach), centre + ImVec2(reach, reach), colour, ui::px(5), 0, ui::px(weight));
  }
}

void MapView::draw_legend(const Snapshot& snapshot, ui::Rect area) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float size = ui::px(ui::small_text), middle = area.centre().y;
  float x = area.min.x;
  const auto write = [&](const std::string& words, ImU32 colour) {
    ui::draw_label(list, ui::fitted(words, size, area.max.x - x), {x, middle}, {0, 0.5F}, size, colour, 0,
                   ui::Face::regular);
    x += ui::text_width(words, size) + ui::px(10);
  };
  const auto swatches = [&](int low, int high, float width) {
    const int count = std::min(high - low + 1, 64);
    for (int i = 0; i < count; ++i) {
      const auto edge = [&](int k) { return x + width * static_cast<float>(k) / static_cast<float>(count); };
      list.AddRectFilled({edge(i), middle - size / 2}, {edge(i + 1), middle + size / 2},
                         colour_of(snapshot, low + (high - low) * i / std::max(count - 1, 1)));
    }
    x += width + ui::px(10);
  };
  const MapQuantity quantity = snapshot.map.window.quantity;
  if (quantity == MapQuantity::Charge) {
    for (int value = 0; value < charge_kinds; ++value) {
      swatches(value, value, size);
      write(sign_of(static_cast<Charge>(value)), ui::palette().text);
    }
  } else if (quantity == MapQuantity::Progress && max_value_ <= 1 &&
             snapshot.problem->family->input != &formula_input) {
    swatches(max_value_, max_value_, size);
  } else {
    if (min_value_ != max_value_) write(std::to_string(min_value_), ui::palette().text);
    swatches(min_value_, max_value_, min_value_ != max_value_ ? ui::px(120) : size);
    write(fmt::format("{}{}", max_value_, max_value_ == UINT16_MAX - 1 ? "+" : ""), ui::palette().text);
  }
  write(meaning_of(snapshot), ui::palette().muted);
}

MapQuantity MapView::quantity_for(const Snapshot& snapshot) const {
  if (snapshot.batches > 1) return MapQuantity::Progress;
  return quantity_ == MapQuantity::Progress && snapshot.problem->family == nullptr ? MapQuantity::Objects : quantity_;
}

void MapView::show_next_quantity(const Snapshot& snapshot) {
  const MapQuantity now = quantity_for(snapshot);
  quantity_ = now == MapQuantity::Charge ? MapQuantity::Progress : static_cast<MapQuantity>(static_cast<int>(now) + 1);
}

void MapView::draw_controls(const Snapshot& snapshot, ui::Rect area) {
  ui::area("map controls", area, [&] {
    const bool is_family = snapshot.problem->family != nullptr;
    const char* in_batches = snapshot.batches > 1 ? "Membranes that run in batches are not kept" : "";
    const float width = ui::share_of_row(4);
    const auto option = [&](const char* label, MapQuantity quantity, const char* tip, const char* disabled_because) {
      const bool chosen = quantity == quantity_for(snapshot);
      if (ui::button(label, tip, {width, chosen, disabled_because})) quantity_ = quantity;
      ImGui::SameLine();
    };
    option("Progress", MapQuantity::Progress,
           "How near each membrane is to an answer; its objects until that is decided",
           is_family ? "" : "Only a formula or a number has an answer to come near");
    option("Objects", MapQuantity::Objects, "How many objects each membrane holds (G)", in_batches);
    option("Charge", MapQuantity::Charge, "Each membrane's charge (G)", in_batches);
    if (ui::button("Fit", "Show the whole map (0). The wheel zooms, and dragging moves.", {width})) show_all();
  });
}

void MapView::draw(Controller& controller, ui::Rect area, bool with_controls) {
  const Snapshot& snapshot = *controller.snapshot();
  if (painted_ && painted_->problem != snapshot.problem) show_all();
  ui::Rect footer = ui::cut_bottom(area, ImGui::GetFrameHeight());
  if (area.size().x < 1 || area.size().y < 1) return;
  if (with_controls) draw_controls(snapshot, ui::cut_right(footer, ui::px(400)));
  const Camera camera = move_camera(controller, area);
  controller.map = request(snapshot, area);
  if (snapshot.map.values.empty()) return;
  if (painted_ != controller.snapshot() || painted_on_ != ui::palette().card) paint(snapshot);
  painted_ = controller.snapshot();
  painted_on_ = ui::palette().card;
  draw_picture(snapshot, camera, area);
  draw_legend(snapshot, footer);
}

}  // namespace rotor::app::psys
