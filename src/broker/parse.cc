#include "broker/parse.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/unknown_field_set.h>

#include "base/text.h"

namespace tau {
namespace {

namespace protobuf = google::protobuf;

// Each level is copied, so this also bounds the work on a large message.
constexpr int kMaxRepairDepth = 16;

bool RepairText(const protobuf::Descriptor& type, std::string& bytes, int depth) {
  protobuf::UnknownFieldSet fields;
  if (depth > kMaxRepairDepth || !fields.ParseFromString(bytes)) return false;
  for (int i = 0; i < fields.field_count(); ++i) {
    protobuf::UnknownField& field = *fields.mutable_field(i);
    const protobuf::FieldDescriptor* known = type.FindFieldByNumber(field.number());
    if (known == nullptr || field.type() != protobuf::UnknownField::TYPE_LENGTH_DELIMITED) continue;
    std::string& value = *field.mutable_length_delimited();
    if (known->type() == protobuf::FieldDescriptor::TYPE_STRING) {
      value = ValidUtf8(value);
    } else if (known->message_type() != nullptr &&
               !RepairText(*known->message_type(), value, depth + 1)) {
      return false;
    }
  }
  return fields.SerializeToString(&bytes);
}

}  // namespace

bool ParseLeniently(const std::string& bytes, protobuf::Message& message) {
  if (message.ParseFromString(bytes)) return true;
  std::string repaired = bytes;
  return RepairText(*message.GetDescriptor(), repaired, 0) && message.ParseFromString(repaired);
}

}  // namespace tau
