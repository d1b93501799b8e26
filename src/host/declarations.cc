#include "host/declarations.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace tau {
namespace {

constexpr size_t kMaxNameBytes = 128;
constexpr size_t kMaxCapabilities = 256;
constexpr size_t kMaxCommands = 2000;
constexpr size_t kMaxTools = 2000;
constexpr size_t kMaxDocsBytes = size_t{4} << 20;

absl::Status AtMost(size_t limit, size_t count, string_view things) {
  if (count <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("it declares ", count, " ", things, ", over the limit of ", limit));
}

size_t CountCommands(const Repeated<wire::Command>& commands) {
  size_t count = commands.size();
  for (const wire::Command& command : commands) count += CountCommands(command.subcommands());
  return count;
}

}  // namespace

absl::Status CheckPluginName(const std::string& name) {
  if (name.size() <= kMaxNameBytes && name == PrintableLine(name)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("its name must be at most ", kMaxNameBytes,
                                                 " bytes long and hold no control character"));
}

absl::Status SetCapabilities(PluginInfo& info, const Repeated<std::string>& capabilities) {
  TAU_RETURN_IF_ERROR(AtMost(kMaxCapabilities, capabilities.size(), "capabilities"));
  info.capabilities = {capabilities.begin(), capabilities.end()};
  // `guard` alone names a policy and no feature, and a guard that gets no events judges nothing.
  if (info.capabilities.size() == info.capabilities.count("guard")) {
    info.capabilities.insert({"commands", "tools", "events"});
  }
  return absl::OkStatus();
}

absl::Status SetCommands(PluginInfo& info, const Repeated<wire::Command>& commands) {
  info.commands.clear();
  if (!info.Has("commands")) return absl::OkStatus();
  TAU_RETURN_IF_ERROR(AtMost(kMaxCommands, CountCommands(commands), "commands"));
  info.commands.assign(commands.begin(), commands.end());
  return absl::OkStatus();
}

absl::Status SetTools(PluginInfo& info, const Repeated<wire::ToolDefinition>& tools) {
  TAU_RETURN_IF_ERROR(AtMost(kMaxTools, tools.size(), "tools"));
  info.tools.assign(tools.begin(), tools.end());
  return absl::OkStatus();
}

absl::Status SetDocs(PluginInfo& info, const std::string& docs) {
  TAU_RETURN_IF_ERROR(AtMost(kMaxDocsBytes, docs.size(), "bytes of docs"));
  info.docs = docs;
  return absl::OkStatus();
}

bool SameDeclarations(const PluginInfo& one, const PluginInfo& other) {
  const auto same = google::protobuf::util::MessageDifferencer::Equals;
  return one.name == other.name && one.capabilities == other.capabilities &&
         one.docs == other.docs && same(one.description, other.description) &&
         std::ranges::equal(one.commands, other.commands, same) &&
         std::ranges::equal(one.tools, other.tools, same);
}

}  // namespace tau
