#ifndef TAU_SDK_VIEW_H_
#define TAU_SDK_VIEW_H_

// Short ways to build panels. The results are the Protobuf messages of view.proto, so any field
// that has no parameter here can be set afterwards.

#include <string>
#include <utility>
#include <vector>

#include "tau/plugin/v1/view.pb.h"

namespace tau::sdk {

using plugin::v1::StatusWidget;
using plugin::v1::Style;
using plugin::v1::View;
using plugin::v1::Widget;

View Panel(const std::string& id, const std::string& title, const std::vector<Widget>& widgets);

Style Toned(Style::Tone tone);

Widget Text(const std::string& text, const Style& style = {});
Widget Column(const std::vector<Widget>& children, int gap = 0);
Widget Row(const std::vector<Widget>& children, int gap = 2);
Widget KeyValues(const std::vector<std::pair<std::string, std::string>>& entries);
Widget List(const std::vector<std::string>& items, bool ordered = false);
Widget Table(const std::vector<std::string>& headers,
             const std::vector<std::vector<std::string>>& rows);
// `fraction` runs from 0 to 1. Below 0, the end is unknown.
Widget Progress(const std::string& label, double fraction);
Widget Divider(const std::string& label = "");
Widget Status(StatusWidget::State state, const std::string& label, const std::string& detail = "");

}  // namespace tau::sdk

#endif  // TAU_SDK_VIEW_H_
