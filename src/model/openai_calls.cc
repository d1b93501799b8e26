#include "model/openai_calls.h"

#include "absl/strings/ascii.h"

namespace tau {

size_t ToolCallJoiner::Add(const Json& item) {
  const Json& function = Member(item, "function");
  const Json& index = Member(item, "index");
  const Json& arguments = Member(function, "arguments");
  const Piece piece{.index = index.is_number() ? DumpJson(index) : "",
                    .id = StringMember(item, "id"),
                    .name = StringMember(function, "name"),
                    .arguments = arguments.is_string() || arguments.is_null()
                                     ? StringMember(function, "arguments")
                                     : DumpJson(arguments)};
  size_t kept = piece.arguments.size();
  Call* owner = OwnerOf(piece);
  if (owner == nullptr) {
    if (piece.id.empty() && piece.name.empty() && piece.arguments.empty()) return 0;
    owner = &calls_.emplace_back(Call());
    by_index_[piece.index] = owner;
    kept += sizeof(Call);
  }
  api::ToolCall& call = owner->call;
  if (call.id().empty() && !piece.id.empty()) {
    call.set_id(piece.id);
    by_id_[piece.id] = owner;
    kept += piece.id.size();
  }
  if (call.name().empty()) {
    call.set_name(piece.name);
    kept += piece.name.size();
  }
  if (const Json& extra = Member(item, "extra_content"); !extra.is_null()) {
    call.set_opaque_json(DumpJson({{"extra_content", extra}}));
    kept += call.opaque_json().size();
  }
  // Some gateways open with `{}` before the real arguments, and some repeat the whole at the end.
  if (call.arguments() == "{}" && piece.arguments.starts_with('{')) call.clear_arguments();
  if (!owner->complete() || call.arguments() != piece.arguments) owner->Append(piece.arguments);
  return kept;
}

void ToolCallJoiner::MoveInto(api::Message& message) {
  for (Call& joined : calls_) *message.add_tool_calls() = std::move(joined.call);
}

ToolCallJoiner::Call* ToolCallJoiner::OwnerOf(const Piece& piece) {
  const auto at_index = by_index_.find(piece.index);
  Call* owner = at_index == by_index_.end() ? nullptr : at_index->second;
  if (piece.index.empty() && !calls_.empty()) owner = &calls_.back();
  if (const auto with_id = by_id_.find(piece.id);
      with_id != by_id_.end() && (owner == nullptr || owner->call.id() != piece.id)) {
    // Under a new index, a known id with a name is another call that reuses the id.
    if (owner != nullptr || piece.name.empty()) owner = with_id->second;
  }
  if (owner == nullptr || piece.name.empty() || owner->call.name().empty()) return owner;

  // A name comes with each new call, but some servers repeat it in each piece.
  const api::ToolCall& call = owner->call;
  if (piece.name != call.name()) return nullptr;
  if (!piece.id.empty() && !call.id().empty() && piece.id != call.id()) return nullptr;
  const bool more_arguments =
      owner->complete() && !absl::StripAsciiWhitespace(piece.arguments).empty();
  const bool restates =
      !piece.id.empty() && (call.arguments() == piece.arguments || call.arguments() == "{}");
  return more_arguments && !restates ? nullptr : owner;
}

void ToolCallJoiner::Call::Append(const std::string& text) {
  call.mutable_arguments()->append(text);
  for (const char c : text) {
    if (std::exchange(escaped, false)) continue;
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      escaped = c == '\\';
    } else if (c == '{') {
      opened = true;
      ++depth;
    } else if (c == '}') {
      --depth;
    }
  }
}

}  // namespace tau
