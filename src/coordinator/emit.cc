#include "coordinator/emit.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <future>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/json.h"
#include "coordinator/event_names.h"
#include "coordinator/merge.h"

namespace tau {
namespace {

namespace protobuf = google::protobuf;

// Each is a HandleEventRequest in Protobuf's JSON.
std::string SampleJson(const std::string& name) {
  static constexpr char kMessage[] =
      R"("{\"role\":\"user\",\"content\":\"List the files here.\"}")";
  static constexpr char kCall[] =
      R"("tool_name":"shell","arguments":"{\"command\":\"ls\"}","call_id":"call_sample")";
  const auto payload = [](string_view kind, const auto&... fields) {
    return absl::StrCat(R"({"payload":{")", kind, R"(":{)", fields..., "}}}");
  };
  if (name == "session_start" || name == "session_shutdown") {
    return payload("session", R"("model_id":"echo","provider":"echo")");
  }
  if (name == "context") return payload(name, R"("messages":[)", kMessage, "]");
  if (name == "before_llm_call") {
    return payload(name, R"("model_id":"echo","messages":[)", kMessage,
                   R"(],"parameters":"{\"max_tokens\":0,\"temperature\":0}")");
  }
  if (name == "after_llm_call") {
    return payload(name,
                   R"("model_id":"echo","finish_reason":"stop","usage":"{\"total_tokens\":9}")");
  }
  if (name == "before_tool_exec" || name == "tool_execution_start" ||
      name == "tool_execution_update") {
    return payload("before_tool_exec", kCall);
  }
  if (name == "after_tool_exec" || name == "tool_execution_end") {
    return payload("after_tool_exec", kCall, R"(,"result":"README.md\n","duration":"2ms")");
  }
  if (name == "message_delta")
    return payload(name, R"("role":"assistant","delta":"Hi","snapshot":"Hi")");
  const std::string direction =
      absl::StrCat(R"("direction":")", name.substr(name.find('_') + 1), "\"");
  if (name.starts_with("turn_")) return payload("turn", direction, R"(,"turn_number":1)");
  if (name.starts_with("compaction_")) {
    return payload("compaction", direction,
                   R"(,"message_count_before":40,"message_count_after":8)");
  }
  if (name == "schedule") return "{}";
  return absl::StrCat(R"({"detail":{"text":"List the files here.","source":"interactive",)",
                      R"("step":1,"role":"user","message_json":)", kMessage, "}}");
}

// Lets an author write the JSON that the contract keeps inside strings as plain JSON.
void QuoteInnerJson(Json& payload) {
  const auto quote = [](Json& value) {
    if (value.is_object()) value = DumpJson(value);
  };
  for (const char* key : {"arguments", "result", "usage", "parameters"}) {
    if (payload.contains(key)) quote(payload[key]);
  }
  if (Member(payload, "messages").is_array()) std::ranges::for_each(payload["messages"], quote);
}

// Takes the fields of `json` in place of the sample's.
absl::Status ReadPayload(const std::string& json, wire::HandleEventRequest& event) {
  auto given = ParseJson(json);
  if (!given.ok() || !given->is_object()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the payload is not a JSON object. ", given.status().message()));
  }
  if (given->empty()) return absl::OkStatus();
  wire::EventPayload whole;
  if (protobuf::util::JsonStringToMessage(json, &whole).ok()) {
    *event.mutable_payload() = std::move(whole);
    return absl::OkStatus();
  }
  const auto* kind =
      wire::EventPayload::descriptor()->FindFieldByNumber(event.payload().kind_case());
  protobuf::Message& part = kind == nullptr ? *event.mutable_detail()
                                            : *wire::EventPayload::GetReflection()->MutableMessage(
                                                  event.mutable_payload(), kind);
  QuoteInnerJson(*given);
  const std::unique_ptr<protobuf::Message> read(part.New());
  if (const auto status = protobuf::util::JsonStringToMessage(DumpJson(*given), read.get());
      !status.ok()) {
    std::vector<std::string> fields(part.GetDescriptor()->field_count());
    for (size_t i = 0; i < fields.size(); ++i) fields[i] = part.GetDescriptor()->field(i)->name();
    return absl::InvalidArgumentError(
        absl::StrCat("the payload does not fit ", event.event(), " (", status.message().ToString(),
                     "). Its fields are ", absl::StrJoin(fields, ", "), "."));
  }
  std::vector<const protobuf::FieldDescriptor*> named;
  part.GetReflection()->ListFields(*read, &named);
  for (const auto* field : named) part.GetReflection()->ClearField(&part, field);
  part.MergeFrom(*read);
  return absl::OkStatus();
}

}  // namespace

wire::HandleEventRequest SampleEvent(const std::string& name, const std::string& session_id) {
  wire::HandleEventRequest event;
  if (!protobuf::util::JsonStringToMessage(SampleJson(name), &event).ok()) event.Clear();
  event.set_event(name);
  if (name != "schedule") event.set_session_id(session_id);
  if (event.payload().has_session())
    event.mutable_payload()->mutable_session()->set_session_id(session_id);
  return event;
}

absl::StatusOr<api::EmitEventResponse> EmitEvent(const PluginList& plugins,
                                                 const api::EmitEventRequest& request,
                                                 std::stop_token stop) {
  if (!IsKnownEvent(request.event())) {
    return absl::InvalidArgumentError(absl::StrCat(
        "there is no event ", request.event(), ". The events are ",
        absl::StrJoin(kCommonEvents, ", "), ", ", absl::StrJoin(kAgentEvents, ", "), "."));
  }
  const auto plugin = std::ranges::find_if(plugins, [&](const auto& candidate) {
    return candidate->info()->name == request.plugin() ||
           candidate->info()->file == request.plugin();
  });
  if (plugin == plugins.end()) {
    return absl::NotFoundError(
        absl::StrCat("no plugin named ", request.plugin(), " is running; see `tauctl plugins`"));
  }
  if (!(*plugin)->info()->Wants(request.event())) {
    return absl::FailedPreconditionError(absl::StrCat(
        "plugin ", request.plugin(), " never gets ", request.event(),
        ", going by its capabilities (", absl::StrJoin((*plugin)->info()->capabilities, ", "),
        "); declare events:", request.event()));
  }
  wire::HandleEventRequest event = SampleEvent(request.event(), request.session_id());
  if (!request.payload_json().empty())
    TAU_RETURN_IF_ERROR(ReadPayload(request.payload_json(), event));

  const absl::Time start = absl::Now();
  const auto done = std::make_shared<std::promise<absl::StatusOr<wire::HandleEventResponse>>>();
  (*plugin)->Hook(EncodedEvent::From(std::move(event)),
                  {request.session_id(), request.event(), std::move(stop)},
                  [done](auto reply) { done->set_value(std::move(reply)); });
  auto reply = done->get_future().get();
  if (!reply.ok()) {
    return absl::UnknownError(
        absl::StrCat("plugin ", request.plugin(), " failed: ", reply.status().message()));
  }
  api::EmitEventResponse response;
  response.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - start));
  protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  if (!protobuf::util::MessageToJsonString(*reply, response.mutable_reply_json(), options).ok()) {
    return absl::InternalError("the reply cannot be shown as JSON");
  }
  for (Refusal& refusal : VetResponse(request.event(), *reply->mutable_response())) {
    response.add_ignored_fields(std::move(refusal.field));
  }
  return response;
}

}  // namespace tau
