#include "coordinator/arguments.h"

#include <unordered_set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/json.h"

namespace tau {
namespace {

// Prints what the parser reads, and stops at a repeated key.
class ArgumentPrinter : public nlohmann::json_sax<Json> {
 public:
  bool null() override { return Value("null"); }
  bool boolean(bool value) override { return Value(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return Value(absl::StrCat(value)); }
  bool number_unsigned(number_unsigned_t value) override { return Value(absl::StrCat(value)); }
  bool number_float(number_float_t, const string_t& digits) override { return Value(digits); }
  bool string(string_t& value) override { return Value(DumpJson(std::move(value))); }
  bool binary(binary_t&) override { return false; }
  bool start_array(size_t) override { return Value("["); }
  bool end_array() override { return Close(']'); }
  bool start_object(size_t) override {
    keys_.emplace_back();
    return Value("{");
  }
  bool end_object() override {
    keys_.pop_back();
    return Close('}');
  }
  bool key(string_t& name) override {
    if (keys_.back().insert(keys_.size() == 1 ? FoldCase(name) : name).second) {
      return Value(DumpJson(name) + ":");
    }
    repeated_key = name;
    return false;
  }
  bool parse_error(size_t, const std::string&, const Json::exception&) override { return false; }

  std::string out;
  std::string repeated_key;

 private:
  bool Value(string_view text) {
    const bool first = out.empty() || out.back() == '{' || out.back() == '[' || out.back() == ':';
    absl::StrAppend(&out, first ? "" : ",", text);
    return true;
  }
  bool Close(char bracket) {
    out += bracket;
    return true;
  }

  std::vector<std::unordered_set<std::string>> keys_;
};

}  // namespace

absl::StatusOr<std::string> CanonicalArguments(string_view text) {
  if (absl::StripAsciiWhitespace(text).empty()) return "{}";
  ArgumentPrinter printer;
  if (!JsonTooDeep(text) && Json::sax_parse(text.begin(), text.end(), &printer)) {
    if (printer.out.front() == '{') return std::move(printer.out);
    return absl::InvalidArgumentError("the arguments are not a JSON object");
  }
  if (const auto parsed = ParseJson(text); !parsed.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the arguments are not valid JSON (", parsed.status().message(), ")"));
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the arguments repeat the key \"", Abbreviate(printer.repeated_key, 100), "\""));
}

}  // namespace tau
