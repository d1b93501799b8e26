#include "coordinator/trace.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "base/ids.h"

namespace tau {
namespace {

constexpr size_t kMaxStepsBytes = size_t{768} << 10;
constexpr size_t kMaxPayloadsBytes = size_t{256} << 10;
constexpr size_t kMaxTextBytes = size_t{4} << 10;
constexpr int kMaxChanges = 64;

std::string Excerpt(string_view text, size_t from) {
  const size_t skipped = Utf8Prefix(text, from).size();
  return absl::StrCat(skipped > 0 ? "…" : "", Abbreviate(text.substr(skipped), kMaxTextBytes));
}

std::string PayloadJson(const EncodedEvent& event) {
  wire::DispatchEventRequest request;
  request.ParseFromString(event.request);
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(request.payload(), &json, options).ok())
    return "";
  return json;
}

}  // namespace

void TraceStep::AddChange(string_view field, string_view before, string_view after) {
  if (step.verdict() == "pass") step.set_verdict("changed");
  if (step.changes_size() >= kMaxChanges) return;
  const size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t from = same > kMaxTextBytes / 2 ? same - kMaxTextBytes / 4 : 0;
  api::Trace::Change* change = step.add_changes();
  change->set_field(std::string(field));
  change->set_before(Excerpt(before, from));
  change->set_after(Excerpt(after, from));
}

void TraceStep::AddRefusal(string_view field, string_view asked, string_view why) {
  if (step.changes_size() >= kMaxChanges) return;
  api::Trace::Change* change = step.add_changes();
  change->set_field(std::string(field));
  change->set_after(Excerpt(asked, 0));
  change->set_note(std::string(why));
}

void TraceRecorder::Add(TraceStep step) {
  // Only the payload is kept. The detail of an event may hold what no hook has judged.
  if (step.event && step.event->request.size() > kMaxPayloadBytes) step.event = nullptr;
  const size_t bytes = step.step.ByteSizeLong();
  const std::scoped_lock lock(mu_);
  if (bytes_ + bytes > kMaxStepsBytes) {
    ++dropped_;
    return;
  }
  bytes_ += bytes;
  steps_.push_back(std::move(step));
}

api::Trace TraceRecorder::Finish(const std::string& session_id, int turn) {
  const std::scoped_lock lock(mu_);
  api::Trace trace;
  trace.set_session_id(session_id);
  trace.set_turn(turn);
  trace.set_started_at(Timestamp(start_));
  trace.set_dropped_steps(dropped_);
  std::ranges::sort(steps_, {}, &TraceStep::start);
  std::map<const EncodedEvent*, std::string> payloads;
  size_t payload_bytes = 0;
  for (TraceStep& recorded : steps_) {
    api::Trace::Step& step = *trace.add_steps() = std::move(recorded.step);
    step.set_start_ms(absl::ToDoubleMilliseconds(recorded.start - start_));
    step.set_duration_ms(absl::ToDoubleMilliseconds(recorded.end - recorded.start));
    if (!recorded.event || payload_bytes > kMaxPayloadsBytes) continue;
    std::string& payload = payloads[recorded.event.get()];
    if (payload.empty()) payload = PayloadJson(*recorded.event);
    payload_bytes += payload.size();
    step.set_payload_json(payload);
  }
  steps_.clear();
  return trace;
}

}  // namespace tau
