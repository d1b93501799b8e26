#include "dialect.h"

namespace tau::sdk {
namespace {

int Protocol1Number(StatusWidget::State state) {
  switch (state) {
    case StatusWidget::STATE_RUNNING:
      return 0;
    case StatusWidget::STATE_SUCCESS:
      return 1;
    case StatusWidget::STATE_FAILED:
      return 2;
    default:
      return 3;
  }
}

void Renumber(google::protobuf::RepeatedPtrField<Widget>& widgets) {
  for (Widget& widget : widgets) {
    if (widget.has_stack()) Renumber(*widget.mutable_stack()->mutable_children());
    if (!widget.has_status()) continue;
    widget.mutable_status()->set_state(
        static_cast<StatusWidget::State>(Protocol1Number(widget.status().state())));
  }
}

}  // namespace

View InProtocol1(View view) {
  Renumber(*view.mutable_widgets());
  return view;
}

}  // namespace tau::sdk
