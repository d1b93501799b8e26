#include "web/methods.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <algorithm>
#include <array>
#include <memory>

#include "absl/strings/str_cat.h"

namespace tau::web {
namespace {

namespace pb = google::protobuf;

constexpr auto kPageMethods = std::to_array<const char*>(
    {"Answer", "Attach", "Cancel", "DeleteSession", "Detach", "Docs", "ExportSession", "GetTrace",
     "ListCommands", "ListPlugins", "ListSessions", "ListTools", "Logs", "ManagePlugin", "Reload",
     "SendUiInput", "Submit"});

constexpr const char* kTypePrefix = "type.googleapis.com";

}  // namespace

absl::StatusOr<Method> Method::Find(const std::string& name) {
  if (std::ranges::find(kPageMethods, name) == kPageMethods.end()) {
    return absl::PermissionDeniedError(
        absl::StrCat("the page may not call \"", Abbreviate(name, 64), "\"; use tauctl"));
  }
  const pb::FileDescriptor* file = api::ClientContext::descriptor()->file();
  return Method(file->FindServiceByName("Control")->FindMethodByName(name));
}

std::string Method::path() const {
  return absl::StrCat("/", descriptor_->service()->full_name(), "/", descriptor_->name());
}

absl::StatusOr<std::string> Method::EncodeRequest(const Json& request,
                                                  const api::ClientContext& client) const {
  const pb::Descriptor* type = descriptor_->input_type();
  const std::unique_ptr<pb::Message> message(
      pb::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (const auto parsed = pb::util::JsonStringToMessage(DumpJson(request), message.get());
      !parsed.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("bad ", type->name(), ": ", Abbreviate(parsed.message().ToString(), 200)));
  }
  for (int i = 0; i < type->field_count(); ++i) {
    if (type->field(i)->message_type() == api::ClientContext::descriptor()) {
      message->GetReflection()->MutableMessage(message.get(), type->field(i))->CopyFrom(client);
    }
  }
  return message->SerializeAsString();
}

absl::StatusOr<std::string> Method::DecodeResponse(const std::string& bytes) const {
  const std::unique_ptr<pb::util::TypeResolver> resolver(pb::util::NewTypeResolverForDescriptorPool(
      kTypePrefix, pb::DescriptorPool::generated_pool()));
  pb::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  const std::string& type = descriptor_->output_type()->full_name();
  std::string json;
  if (const auto written = pb::util::BinaryToJsonString(
          resolver.get(), absl::StrCat(kTypePrefix, "/", type), bytes, &json, options);
      !written.ok()) {
    return absl::InternalError(
        absl::StrCat("cannot show a ", type, ": ", written.message().ToString()));
  }
  return json;
}

}  // namespace tau::web
