#include "tau/sdk/view.h"

namespace tau::sdk {
namespace {

using plugin::v1::StackWidget;

Widget Stack(StackWidget::Direction direction, const std::vector<Widget>& children, int gap) {
  Widget widget;
  widget.mutable_stack()->set_direction(direction);
  widget.mutable_stack()->mutable_children()->Add(children.begin(), children.end());
  widget.mutable_stack()->set_gap(gap);
  return widget;
}

}  // namespace

View Panel(const std::string& id, const std::string& title, const std::vector<Widget>& widgets) {
  View view;
  view.set_id(id);
  view.set_title(title);
  view.mutable_widgets()->Add(widgets.begin(), widgets.end());
  return view;
}

Style Toned(Style::Tone tone) {
  Style style;
  style.set_tone(tone);
  return style;
}

Widget Text(const std::string& text, const Style& style) {
  Widget widget;
  widget.mutable_text()->set_text(text);
  *widget.mutable_text()->mutable_style() = style;
  return widget;
}

Widget Column(const std::vector<Widget>& children, int gap) {
  return Stack(StackWidget::DIRECTION_VERTICAL, children, gap);
}

Widget Row(const std::vector<Widget>& children, int gap) {
  return Stack(StackWidget::DIRECTION_HORIZONTAL, children, gap);
}

Widget KeyValues(const std::vector<std::pair<std::string, std::string>>& entries) {
  Widget widget;
  auto* key_value = widget.mutable_key_value();
  for (const auto& [key, value] : entries) {
    auto* entry = key_value->add_entries();
    entry->set_key(key);
    entry->set_value(value);
  }
  return widget;
}

Widget List(const std::vector<std::string>& items, bool ordered) {
  Widget widget;
  widget.mutable_list()->mutable_items()->Add(items.begin(), items.end());
  widget.mutable_list()->set_ordered(ordered);
  return widget;
}

Widget Table(const std::vector<std::string>& headers,
             const std::vector<std::vector<std::string>>& rows) {
  Widget widget;
  widget.mutable_table()->mutable_headers()->Add(headers.begin(), headers.end());
  for (const auto& cells : rows) {
    widget.mutable_table()->add_rows()->mutable_cells()->Add(cells.begin(), cells.end());
  }
  return widget;
}

Widget Progress(const std::string& label, double fraction) {
  Widget widget;
  widget.mutable_progress()->set_label(label);
  widget.mutable_progress()->set_fraction(fraction);
  return widget;
}

Widget Divider(const std::string& label) {
  Widget widget;
  widget.mutable_divider()->set_label(label);
  return widget;
}

Widget Status(StatusWidget::State state, const std::string& label, const std::string& detail) {
  Widget widget;
  widget.mutable_status()->set_state(state);
  widget.mutable_status()->set_label(label);
  widget.mutable_status()->set_detail(detail);
  return widget;
}

}  // namespace tau::sdk
