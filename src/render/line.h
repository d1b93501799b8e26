#ifndef TAU_RENDER_LINE_H_
#define TAU_RENDER_LINE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace tau::render {

// A colour by meaning. The terminal's own palette supplies it, so it suits light and dark themes.
enum class Tone { kDefault, kInfo, kSuccess, kWarn, kError, kMuted, kAccent };

struct Style {
  Tone tone = Tone::kDefault;
  // 0xRRGGBB. The foreground overrides the tone.
  std::optional<uint32_t> foreground;
  std::optional<uint32_t> background;
  bool bold = false;
  bool dim = false;
  bool italic = false;
  bool underline = false;
  bool strike = false;

  bool operator==(const Style&) const = default;
};

inline constexpr Style kBold{.bold = true};
inline constexpr Style kInfo{.tone = Tone::kInfo};
inline constexpr Style kSuccess{.tone = Tone::kSuccess};
inline constexpr Style kWarn{.tone = Tone::kWarn};
inline constexpr Style kError{.tone = Tone::kError};
inline constexpr Style kMuted{.tone = Tone::kMuted};
inline constexpr Style kAccent{.tone = Tone::kAccent};

constexpr Style Bold(Style style) {
  style.bold = true;
  return style;
}

struct Span {
  std::string text;
  Style style;
};

// One line of styled text. Whatever is added is made printable first, so a Line never holds a line
// break, a tab or anything else that could steer a terminal.
class Line {
 public:
  Line() = default;
  explicit Line(string_view text, const Style& style = {}) { Add(text, style); }

  Line& Add(string_view text, const Style& style = {});
  Line& Add(const Line& line);
  // Adds spaces until the line is `width` columns wide.
  Line& PadTo(int width);

  // Breaks at spaces where it can, and within a word where it must. Gives at least one line.
  std::vector<Line> Wrap(int width) const;
  // Like Wrap, but keeps every space and fills each line, as code needs.
  std::vector<Line> Fold(int width) const;
  // Ends in an ellipsis if anything was cut.
  Line Truncate(int width) const;
  // The bytes from `begin` to `end` of text(), with their styles.
  Line Slice(size_t begin, size_t end) const;

  const std::vector<Span>& spans() const { return spans_; }
  std::string text() const;
  // In terminal columns.
  int width() const { return width_; }
  bool empty() const { return spans_.empty(); }

 private:
  void AddPrintable(string_view text, const Style& style);
  std::vector<Line> Break(int width, bool at_spaces) const;

  std::vector<Span> spans_;
  int width_ = 0;
};

using Lines = std::vector<Line>;

}  // namespace tau::render

#endif  // TAU_RENDER_LINE_H_
