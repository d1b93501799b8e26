#ifndef TAU_RENDER_VIEW_H_
#define TAU_RENDER_VIEW_H_

// Draws what plugins send.

#include "base/protos.h"
#include "base/text.h"
#include "render/line.h"

namespace tau::render {

// A box that is `width` wide. `owner` is shown beside the title. Whatever shows work in progress
// moves a step each time `frame` grows by one.
Lines RenderView(const wire::View& view, int width, string_view owner = "", int frame = 0);

// Whether the view's drawing depends on the frame.
bool IsAnimated(const wire::View& view);

// One column wide.
string_view Spinner(int frame);

Lines FromWire(const google::protobuf::RepeatedPtrField<wire::Line>& lines);

}  // namespace tau::render

#endif  // TAU_RENDER_VIEW_H_
