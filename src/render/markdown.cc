#include "render/markdown.h"

#include <md4c.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "render/layout.h"
#include "render/table.h"

namespace tau::render {
namespace {

// Lists and quotes stop indenting when they would leave less room than this.
constexpr int kNarrowestText = 12;
constexpr int kWidestRule = 80;

std::string DecodeEntity(string_view entity) {
  static const std::map<string_view, string_view> kNamed = {{"&amp;", "&"},  {"&lt;", "<"},
                                                            {"&gt;", ">"},   {"&quot;", "\""},
                                                            {"&apos;", "'"}, {"&nbsp;", " "}};
  if (const auto named = kNamed.find(entity); named != kNamed.end()) {
    return std::string(named->second);
  }
  string_view number = absl::StripSuffix(entity, ";");
  int32_t character = 0;
  const bool parsed =
      absl::ConsumePrefix(&number, "&#x")
          ? absl::SimpleHexAtoi(number, &character)
          : absl::ConsumePrefix(&number, "&#") && absl::SimpleAtoi(number, &character);
  if (!parsed || !utf8proc_codepoint_valid(character)) return std::string(entity);
  std::array<uint8_t, 4> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(character, bytes.data())};
}

// Turns md4c's callbacks for one document into lines.
class MarkdownWriter {
 public:
  MarkdownWriter(int width, const Style& base) : width_(width), styles_{base} {}

  void EnterBlock(MD_BLOCKTYPE type, void* detail);
  void LeaveBlock(MD_BLOCKTYPE type, void* detail);
  void EnterSpan(MD_SPANTYPE type);
  void LeaveSpan(MD_SPANTYPE type, void* detail);
  void AddText(MD_TEXTTYPE type, string_view text);
  Lines Take() { return std::move(lines_); }

 private:
  // A quote or a list item: what stands before its first line, and before the others.
  struct Margin {
    Line first;
    Line rest;
    bool used = false;
  };
  struct List {
    bool tight;
    std::optional<unsigned> number;
  };

  int room() const { return width_ - indent_; }
  void PushMargin(const Line& first, const Line& rest);
  void PopMargin();
  Line ItemMarker(const MD_BLOCK_LI_DETAIL& item);
  void StartBlock();
  void Emit(const Lines& lines);
  void FlushText();
  void EmitCode(const MD_BLOCK_CODE_DETAIL& code);

  const int width_;
  int indent_ = 0;
  std::vector<Style> styles_;
  std::vector<Margin> margins_;
  int hidden_margins_ = 0;
  std::vector<List> lists_;
  Line text_;
  size_t link_start_ = 0;
  std::optional<std::string> code_;
  Table table_;
  Table::Row row_;
  bool gap_wanted_ = false;
  Lines lines_;
};

void MarkdownWriter::PushMargin(const Line& first, const Line& rest) {
  if (hidden_margins_ > 0 || (indent_ > 0 && room() - first.width() < kNarrowestText)) {
    ++hidden_margins_;
    return;
  }
  margins_.push_back({first, rest});
  indent_ += rest.width();
}

void MarkdownWriter::PopMargin() {
  if (hidden_margins_ > 0) {
    --hidden_margins_;
    return;
  }
  if (!margins_.back().used) Emit(Lines(1));
  indent_ -= margins_.back().rest.width();
  margins_.pop_back();
}

Line MarkdownWriter::ItemMarker(const MD_BLOCK_LI_DETAIL& item) {
  std::optional<unsigned>& number = lists_.back().number;
  Line marker(number ? absl::StrCat((*number)++, ". ") : lists_.size() % 2 ? "• " : "◦ ", kMuted);
  if (item.is_task) marker.Add(item.task_mark == ' ' ? "[ ] " : "[x] ", kMuted);
  return marker;
}

// Ends the text of a tight list's item, and puts the blank line that is due between blocks.
void MarkdownWriter::StartBlock() {
  FlushText();
  if (std::exchange(gap_wanted_, false) && (lists_.empty() || !lists_.back().tight)) {
    Emit(Lines(1));
  }
}

void MarkdownWriter::Emit(const Lines& lines) {
  for (const Line& line : lines) {
    Line out;
    for (Margin& margin : margins_) {
      out.Add(std::exchange(margin.used, true) ? margin.rest : margin.first);
    }
    lines_.push_back(std::move(out.Add(line)));
  }
}

void MarkdownWriter::FlushText() {
  link_start_ = 0;
  if (!text_.empty()) Emit(std::exchange(text_, Line()).Wrap(room()));
}

void MarkdownWriter::EmitCode(const MD_BLOCK_CODE_DETAIL& code) {
  // Code has no gutter or frame, so that it can be copied from the terminal.
  if (code.lang.size > 0) {
    Emit({Line(string_view(code.lang.text, code.lang.size), kMuted).Truncate(room())});
  }
  const Line indent("  ");
  Emit(Prefix(FoldAll(TextLines(*code_, kInfo), room() - indent.width()), indent, indent));
  code_.reset();
}

void MarkdownWriter::EnterBlock(MD_BLOCKTYPE type, void* detail) {
  StartBlock();
  Style style = styles_.back();
  switch (type) {
    case MD_BLOCK_QUOTE:
      PushMargin(Line("│ ", kMuted), Line("│ ", kMuted));
      style.italic = true;
      break;
    case MD_BLOCK_UL:
      lists_.push_back({static_cast<MD_BLOCK_UL_DETAIL*>(detail)->is_tight != 0, std::nullopt});
      break;
    case MD_BLOCK_OL: {
      const auto* list = static_cast<MD_BLOCK_OL_DETAIL*>(detail);
      lists_.push_back({list->is_tight != 0, list->start});
      break;
    }
    case MD_BLOCK_LI: {
      const Line marker = ItemMarker(*static_cast<MD_BLOCK_LI_DETAIL*>(detail));
      PushMargin(marker, Line().PadTo(marker.width()));
      break;
    }
    case MD_BLOCK_H: {
      const unsigned level = static_cast<MD_BLOCK_H_DETAIL*>(detail)->level;
      style.bold = true;
      style.underline = level == 1;
      if (level <= 2) style.tone = Tone::kAccent;
      break;
    }
    case MD_BLOCK_HR:
      Emit({Line(Repeat("─", std::min(room(), kWidestRule)), kMuted)});
      break;
    case MD_BLOCK_CODE:
      code_.emplace();
      break;
    case MD_BLOCK_TABLE:
      table_ = {.rule = true};
      break;
    case MD_BLOCK_TH:
      table_.align_right.push_back(static_cast<MD_BLOCK_TD_DETAIL*>(detail)->align ==
                                   MD_ALIGN_RIGHT);
      break;
    default:
      break;
  }
  styles_.push_back(style);
}

void MarkdownWriter::LeaveBlock(MD_BLOCKTYPE type, void* detail) {
  styles_.pop_back();
  switch (type) {
    case MD_BLOCK_TH:
    case MD_BLOCK_TD:
      row_.push_back(std::exchange(text_, Line()));
      return;
    case MD_BLOCK_TR:
      (table_.header.empty() ? table_.header : table_.rows.emplace_back()) =
          std::exchange(row_, {});
      return;
    case MD_BLOCK_THEAD:
    case MD_BLOCK_TBODY:
      return;
    case MD_BLOCK_TABLE:
      Emit(table_.Render(room()));
      break;
    case MD_BLOCK_CODE:
      EmitCode(*static_cast<MD_BLOCK_CODE_DETAIL*>(detail));
      break;
    case MD_BLOCK_QUOTE:
    case MD_BLOCK_LI:
      FlushText();
      PopMargin();
      break;
    case MD_BLOCK_UL:
    case MD_BLOCK_OL:
      lists_.pop_back();
      break;
    default:
      FlushText();
  }
  gap_wanted_ = true;
}

void MarkdownWriter::EnterSpan(MD_SPANTYPE type) {
  Style style = styles_.back();
  style.italic |= type == MD_SPAN_EM;
  style.bold |= type == MD_SPAN_STRONG;
  style.strike |= type == MD_SPAN_DEL;
  if (type == MD_SPAN_CODE) style.tone = Tone::kInfo;
  if (type == MD_SPAN_A || type == MD_SPAN_IMG) {
    style.underline = true;
    link_start_ = text_.spans().size();
  }
  styles_.push_back(style);
}

void MarkdownWriter::LeaveSpan(MD_SPANTYPE type, void* detail) {
  styles_.pop_back();
  if (type != MD_SPAN_A && type != MD_SPAN_IMG) return;
  const MD_ATTRIBUTE& target = type == MD_SPAN_A ? static_cast<MD_SPAN_A_DETAIL*>(detail)->href
                                                 : static_cast<MD_SPAN_IMG_DETAIL*>(detail)->src;
  const string_view address(target.text, target.size);
  std::string label;
  for (size_t i = link_start_; i < text_.spans().size(); ++i) label += text_.spans()[i].text;
  // The address is always in sight, so that a link cannot pose as another.
  if (!address.empty() && absl::StripPrefix(address, "mailto:") != label) {
    text_.Add(absl::StrCat(" (", address, ")"), kMuted);
  }
}

void MarkdownWriter::AddText(MD_TEXTTYPE type, string_view text) {
  if (code_) {
    absl::StrAppend(&*code_, text);
  } else if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR) {
    FlushText();
  } else {
    text_.Add(type == MD_TEXT_ENTITY ? DecodeEntity(text) : std::string(text), styles_.back());
  }
}

}  // namespace

Lines RenderMarkdown(string_view markdown, int width, const Style& base) {
  const MD_PARSER parser{
      .flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS | MD_FLAG_NOHTML,
      .enter_block =
          [](MD_BLOCKTYPE type, void* detail, void* self) {
            static_cast<MarkdownWriter*>(self)->EnterBlock(type, detail);
            return 0;
          },
      .leave_block =
          [](MD_BLOCKTYPE type, void* detail, void* self) {
            static_cast<MarkdownWriter*>(self)->LeaveBlock(type, detail);
            return 0;
          },
      .enter_span =
          [](MD_SPANTYPE type, void*, void* self) {
            static_cast<MarkdownWriter*>(self)->EnterSpan(type);
            return 0;
          },
      .leave_span =
          [](MD_SPANTYPE type, void* detail, void* self) {
            static_cast<MarkdownWriter*>(self)->LeaveSpan(type, detail);
            return 0;
          },
      .text =
          [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
            static_cast<MarkdownWriter*>(self)->AddText(type, string_view(text, size));
            return 0;
          }};
  const std::string source = Printable(markdown);
  MarkdownWriter writer(width, base);
  md_parse(source.data(), static_cast<MD_SIZE>(source.size()), &parser, &writer);
  return writer.Take();
}

}  // namespace tau::render
