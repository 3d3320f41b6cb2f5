#pragma once

#include "views/picture_view.h"

namespace passwalk::test {

/// What is hard to read in the picture as last painted: text that is cut short, tiny or under
/// other text, and panes that scroll. Each flaw starts with "cut", "tiny", "overlap" or "scrolls".
QStringList flawsOf(const PictureView& picture);

} // namespace passwalk::test
