#pragma once

// The picture as a screen reader sees it: its scenes, and the things in each.

namespace passwalk {

class PictureView;

/// Must precede the first question that is asked about a picture.
void makePicturesAccessible();
/// Tells a screen reader what the keyboard's cursor has moved to.
void announceCursor(PictureView& view);

} // namespace passwalk
