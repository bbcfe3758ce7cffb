#pragma once

#include <filesystem>
#include <string_view>

#include "app/shell/window.hpp"

namespace rotor::app::serve {

// Does what a message of the presenter's page says, as a desktop would: see assets/page/input.js. Call it between
// frames. Throws InputError at a message that the page would not send.
void apply_input(std::string_view message, Window& window, const std::filesystem::path& upload_folder);
// So that nothing stays pressed when a connection breaks in the middle of a drag.
void release_input();

// The size to draw at for a page of so many pixels: of its shape, no smaller than the layout needs, and no larger than
// is quick to send.
WindowSize size_for_page(double width, double height);

}  // namespace rotor::app::serve
