#include "broker/dialect.h"

#include "absl/strings/str_cat.h"

namespace tau {
namespace {

using Widgets = google::protobuf::RepeatedPtrField<wire::Widget>;

constexpr size_t kMaxViewBytes = size_t{1} << 20;
constexpr int kMaxWidgetDepth = 16;
constexpr int kMaxWidgets = 2000;

wire::StatusWidget::State Renumbered(int old_number) {
  switch (old_number) {
    case 0:
      return wire::StatusWidget::STATE_RUNNING;
    case 1:
      return wire::StatusWidget::STATE_SUCCESS;
    case 2:
      return wire::StatusWidget::STATE_FAILED;
    default:
      return wire::StatusWidget::STATE_NEUTRAL;
  }
}

absl::Status AdoptWidgets(Widgets& widgets, Dialect dialect, int depth, int& count) {
  if (widgets.empty()) return absl::OkStatus();
  if (depth > kMaxWidgetDepth) {
    return absl::InvalidArgumentError(
        absl::StrCat("the view nests widgets more than ", kMaxWidgetDepth, " deep"));
  }
  count += widgets.size();
  if (count > kMaxWidgets) {
    return absl::InvalidArgumentError(
        absl::StrCat("the view has more than ", kMaxWidgets, " widgets"));
  }
  for (wire::Widget& widget : widgets) {
    if (widget.has_status() && dialect == Dialect::kProto) {
      widget.mutable_status()->set_state(Renumbered(widget.status().state()));
    } else if (widget.has_stack()) {
      TAU_RETURN_IF_ERROR(
          AdoptWidgets(*widget.mutable_stack()->mutable_children(), dialect, depth + 1, count));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AdoptView(wire::View& view, Dialect dialect) {
  if (view.ByteSizeLong() > kMaxViewBytes) {
    return absl::InvalidArgumentError("the view is over the limit of 1 MiB");
  }
  int count = 0;
  return AdoptWidgets(*view.mutable_widgets(), dialect, 1, count);
}

}  // namespace tau
