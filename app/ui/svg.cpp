#include "app/ui/svg.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <simdutf.h>

#include <map>
#include <optional>

#include "app/ui/theme.hpp"

namespace rotor::app::ui {
namespace {

struct AtlasGlyph {
  const ImFontBaked* font;
  const ImFontGlyph* glyph;
};

// By the corner of their place in the atlas, which is all that a drawn quad tells of its character.
std::map<std::pair<float, float>, AtlasGlyph> glyphs_in_atlas() {
  std::map<std::pair<float, float>, AtlasGlyph> glyphs;
  auto& fonts = ImGui::GetIO().Fonts->Builder->BakedPool;
  for (int i = 0; i < fonts.Size; ++i) {
    for (const ImFontGlyph& glyph : fonts[i].Glyphs) {
      if (glyph.Visible && !fonts[i].WantDestroy) glyphs[{glyph.U0, glyph.V0}] = {&fonts[i], &glyph};
    }
  }
  return glyphs;
}

std::string fill_of(ImU32 colour) {
  const auto part = [colour](int shift) { return colour >> shift & 0xff; };
  const std::string fill = fmt::format(R"(fill="#{:02x}{:02x}{:02x}")", part(IM_COL32_R_SHIFT), part(IM_COL32_G_SHIFT),
                                       part(IM_COL32_B_SHIFT));
  return part(IM_COL32_A_SHIFT) == 255
             ? fill
             : fmt::format(R"({} fill-opacity="{:.2f}")", fill, part(IM_COL32_A_SHIFT) / 255.0);
}

std::string box_of(const ImRect& box) {
  return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", box.Min.x, box.Min.y, box.GetWidth(),
                     box.GetHeight());
}

std::string escaped(unsigned character) {
  if (character < ' ' || character == '<' || character == '>' || character == '&')
    return fmt::format("&#{};", std::max(character, unsigned{' '}));
  char bytes[5];
  return {bytes, static_cast<std::size_t>(ImTextCharToUtf8(bytes, character))};
}

// Joins triangles of one colour into a path, so that no seams show, and characters into text that can be edited.
class SvgWriter {
 public:
  explicit SvgWriter(ImVec2 size)
      : svg_(fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
                         R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}">)"
                         "\n<g>\n",
                         size.x, size.y)) {}

  void clip_to(const ImRect& box) {
    if (std::exchange(clip_, box_of(box)) == box_of(box)) return;
    flush();
    svg_ += fmt::format("</g>\n<clipPath id=\"c{0}\"><rect {1}/></clipPath>\n<g clip-path=\"url(#c{0})\">\n", ++clips_,
                        clip_);
  }

  void triangle(ImVec2 a, ImVec2 b, ImVec2 c, ImU32 colour) {
    if (text_ || colour != colour_) flush();
    colour_ = colour;
    // All turn one way, or those that overlap would cancel.
    if (!ImTriangleIsClockwise(a, b, c)) std::swap(b, c);
    path_ += fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f} {:.1f} {:.1f}Z", a.x, a.y, b.x, b.y, c.x, c.y);
  }

  // `corner` and `next_corner` are the ends of the quad's upper edge, as the character stands.
  void character(const AtlasGlyph& found, ImVec2 corner, ImVec2 next_corner, ImU32 colour) {
    const auto& [baked, glyph] = found;
    const bool is_upright = next_corner.y == corner.y;
    const ImVec2 along = is_upright ? ImVec2(1, 0) : ImVec2(0, -1), down{-along.y, along.x};
    const ImVec2 pen = corner - along * glyph->X0 + down * (baked->Ascent - glyph->Y0);
    const float gap = text_ ? ImDot(pen - text_->pen, along) / baked->Size : 0;
    if (!text_ || text_->font != baked || colour != colour_ || std::abs(ImDot(pen - text_->pen, down)) > 1 ||
        gap < -0.1F || gap > 0.55F) {
      flush();
      text_ = {baked, pen, pen, is_upright};
      colour_ = colour;
    } else if (gap > 0.1F) {
      text_->characters += ' ';
    }
    text_->characters += escaped(glyph->Codepoint);
    text_->pen = pen + along * glyph->AdvanceX;
  }

  void image(const ImRect& box, const std::string& png) {
    flush();
    std::string base64(simdutf::base64_length_from_binary(png.size()), '\0');
    simdutf::binary_to_base64(png.data(), png.size(), base64.data());
    svg_ += fmt::format("<image {} preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,{}\"/>\n",
                        box_of(box), base64);
  }

  std::string finish() {
    flush();
    return svg_ + "</g>\n</svg>\n";
  }

 private:
  struct Text {
    const ImFontBaked* font;
    ImVec2 start, pen;
    bool is_upright;
    std::string characters;
  };

  void flush() {
    if (!path_.empty()) svg_ += fmt::format("<path {} d=\"{}\"/>\n", fill_of(colour_), std::exchange(path_, {}));
    if (!text_) return;
    constexpr float ems_in_a_line = 1.21F;  // ImGui's sizes are of lines
    const ImFont* const face = text_->font->ContainerFont;
    svg_ += fmt::format(
        R"svg(<text transform="translate({:.1f} {:.1f}){}" font-family="{}" font-size="{:.1f}" font-weight="{}" {}>{}</text>)svg"
        "\n",
        text_->start.x, text_->start.y, text_->is_upright ? "" : " rotate(-90)",
        face == font(Face::mono) ? "Source Code Pro, monospace" : "Inter, Helvetica, Arial, sans-serif",
        text_->font->Size / ems_in_a_line, face == font(Face::bold) ? 600 : 400, fill_of(colour_), text_->characters);
    text_.reset();
  }

  std::string svg_, clip_, path_;
  int clips_ = 0;
  ImU32 colour_ = 0;
  std::optional<Text> text_;
};

}  // namespace

std::string svg_of(const ImDrawData& frame, Rect area, const std::function<std::string(Rect)>& png_of) {
  const auto glyphs = glyphs_in_atlas();
  const ImVec2 origin = ImFloor(area.min);
  const ImRect page({}, ImFloor(area.max) - origin);
  SvgWriter svg(page.Max);
  svg.triangle({}, {2 * page.Max.x, 0}, {0, 2 * page.Max.y}, palette().page);
  for (const ImDrawList* list : frame.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      ImRect clip(command.ClipRect);
      clip.Translate(-origin);
      if (command.UserCallback != nullptr || !clip.Overlaps(page)) continue;
      clip.ClipWithFull(page);
      for (unsigned first = command.IdxOffset; first < command.IdxOffset + command.ElemCount; first += 3) {
        const auto vertex = [&](unsigned i) -> const ImDrawVert& {
          return list->VtxBuffer[static_cast<int>(command.VtxOffset + list->IdxBuffer[static_cast<int>(first + i)])];
        };
        const ImVec2 a = vertex(0).pos - origin, b = vertex(1).pos - origin, c = vertex(2).pos - origin,
                     uv = vertex(0).uv;
        const ImRect bounds(ImMin(a, ImMin(b, c)), ImMax(a, ImMax(b, c)));
        const ImU32 colour = vertex(0).col;
        const bool is_plain = uv == vertex(2).uv;
        if (bounds.Overlaps(clip) && (colour & IM_COL32_A_MASK) != 0) {
          svg.clip_to(clip);
          if (is_plain) {
            svg.triangle(a, b, c, colour);
          } else if (command.TexRef._TexData == nullptr) {
            svg.image(bounds, png_of({bounds.Min + origin, bounds.Max + origin}));
          } else if (const auto glyph = glyphs.find({uv.x, uv.y}); glyph != glyphs.end()) {
            svg.character(glyph->second, a, b, colour);
          }
        }
        if (!is_plain) first += 3;  // the quad's other half
      }
    }
  }
  return svg.finish();
}

}  // namespace rotor::app::ui
