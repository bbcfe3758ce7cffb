#include <fmt/format.h>

#include "app/panels/improve/views.hpp"
#include "app/ui/code.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

constexpr std::size_t max_genes_shown = 12;

std::string rules_of(const Grammar& grammar) {
  std::string text;
  for (const Rule& rule : grammar.rules())
    text += fmt::format("{:<17}::= {}\n",
                        fmt::format("<{}_{}>", rule_type_names.at(static_cast<int>(rule.type)), rule.line), rule.text);
  return text;
}

// Its patches, and the switches that it has moved.
std::vector<std::string> genes_of(const Genome& genome, const Switches& start, const Grammar& grammar) {
  std::vector<std::string> genes;
  for (const auto& [name, value] : genome.switches) {
    if (value != start.at(name)) genes.push_back(fmt::format("{} = {}", name, value));
  }
  for (const Patch& patch : genome.patches) genes.push_back(grammar.describe(patch));
  return genes;
}

void draw_genes(const char* whose, const std::vector<std::string>& genes,
                const std::function<ImU32(const std::string&)>& colour_of, std::size_t room) {
  ui::heading(whose, genes.size() > room ? fmt::format("the last {} of {}", room, genes.size()) : "");
  const ui::FontScope mono(ui::Face::mono, ui::large_text);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ui::px(2));
  if (genes.empty()) ui::text("(no change)", ui::palette().muted);
  for (const std::string& gene : std::span(genes).last(std::min(genes.size(), room)))
    ui::text(fmt::format("{:.100}", gene), colour_of(gene));
  ImGui::PopStyleVar();
}

std::string fate_of(const Birth& birth, const Evolution& evolution) {
  if (birth.verdict.right())
    return fmt::format("It is right, and scores {:.2f} times the kernel as it was written.",
                       birth.rate / evolution.v4());
  return fmt::format("It dies. {:.160}", birth.verdict.detail);
}

// A gene has the colour of the parent that it comes from, and a new one has its own.
void draw_birth(const char* title, const std::optional<Birth>& birth, const Evolution& evolution) {
  {
    const ui::FontScope bold(ui::Face::bold, ui::large_text);
    ui::text(title);
  }
  if (!birth) return ui::text("This generation has none.", ui::palette().muted);
  const auto genes = [&](const Genome& genome) {
    return genes_of(genome, evolution.record()->generations[0].best.switches, evolution.grammar());
  };
  const std::vector<std::string> mothers = genes(birth->mother),
                                 fathers = birth->father ? genes(*birth->father) : std::vector<std::string>();
  const ImU32 mothers_colour = ui::palette().series[1], fathers_colour = ui::palette().good;
  const auto colour_of = [&](const std::string& gene) {
    return std::ranges::count(mothers, gene) != 0   ? mothers_colour
           : std::ranges::count(fathers, gene) != 0 ? fathers_colour
                                                    : ui::palette().accent;
  };
  const float lines =
      (ImGui::GetContentRegionAvail().y - ui::px(260)) / ui::px(1.7F * ui::large_text) / (birth->father ? 3.0F : 2.0F);
  const auto room = std::clamp<std::size_t>(static_cast<std::size_t>(std::max(lines, 0.0F)), 1, max_genes_shown);
  draw_genes(birth->father ? "One parent" : "The parent", mothers, colour_of, room);
  if (birth->father) draw_genes("The other", fathers, [&](const std::string&) { return fathers_colour; }, room);
  draw_genes("The child", genes(birth->child), colour_of, room);
  ui::name_widget(title);
  ImGui::Spacing();
  const ui::FontScope large(ui::Face::regular, ui::large_text);
  ui::text(fate_of(*birth, evolution), birth->verdict.right() ? 0 : ui::palette().danger);
}

}  // namespace

void draw_grammar(const Evolution& evolution) {
  const Grammar& grammar = evolution.grammar();
  ui::text(fmt::format(
      "{} rules, each named by its type and line. A rule gives way only to one of its type whose variables "
      "are in scope, "
      "which allows {} deletions, {} replacements and {} insertions.{}",
      grammar.rules().size(), grammar.patches(Patch::Kind::erase).size(), grammar.patches(Patch::Kind::replace).size(),
      grammar.patches(Patch::Kind::insert).size(),
      grammar.patches(Patch::Kind::guard).empty() ? ""
                                                  : " A statement may also be kept to the blocks along one edge."));
  ui::code("grammar", rules_of(grammar));
}

void draw_breeding(const Evolution& evolution) {
  if (evolution.recorded())
    return ui::text("A recording keeps no parents. Choose Example and start a search, to see them as they are bred.");
  const Generation& generation = evolution.shown();
  ui::Rect room{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail()};
  ui::area("mutation", ui::cut_left(room, room.size().x / 2 - ui::px(12)),
           [&] { draw_birth("A mutation", generation.mutation, evolution); });
  ui::area("crossover", room, [&] { draw_birth("A crossover", generation.crossover, evolution); });
}

}  // namespace rotor::app::evolution
