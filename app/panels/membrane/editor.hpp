#pragma once

#include "app/panels/membrane/controller.hpp"
#include "app/shell/panel.hpp"

namespace rotor::app::psys {

// The text of the model, which loads as it is typed. It knows nothing of the kind of system.
class Editor {
 public:
  Editor(Controller& controller, Services& services) : controller_(controller), services_(services) {}

  // Into the current window.
  void draw();
  // Once a frame, shown or not.
  void update();
  bool waits_to_load() const { return since_typed_.has_value(); }

 private:
  void follow(const SharedDocument& document);
  Document edited() const;
  void load(Document document);
  void save();
  int error_line() const;
  void draw_buttons();
  void draw_messages(ui::Rect& area);
  void draw_field(ui::Rect area);

  Controller& controller_;
  Services& services_;
  SharedDocument followed_;
  std::string draft_;  // with no BOM and plain line ends
  std::string saved_;  // likewise
  int texts_shown_ = 0;
  std::optional<Stopwatch> since_typed_;
  bool scroll_to_error_ = false;
  // Unsaved text that another document has pushed out.
  std::optional<Document> set_aside_;
};

}  // namespace rotor::app::psys
