#include "render/ansi.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace tau::render {
namespace {

const char* ToneCode(Tone tone) {
  switch (tone) {
    case Tone::kInfo:
      return ";36";
    case Tone::kSuccess:
      return ";32";
    case Tone::kWarn:
      return ";33";
    case Tone::kError:
      return ";31";
    case Tone::kAccent:
      return ";35";
    case Tone::kDefault:
    case Tone::kMuted:
      break;
  }
  return "";
}

// The nearest of the colour cube's levels: 0, 95, 135, 175, 215 and 255.
int CubeLevel(int value) { return value < 48 ? 0 : std::max(1, (value - 35) / 40); }

std::string ColorCode(int layer, uint32_t color, Palette palette) {
  const int red = (color >> 16) & 0xFF;
  const int green = (color >> 8) & 0xFF;
  const int blue = color & 0xFF;
  if (palette == Palette::kTrueColor) {
    return absl::StrCat(";", layer, ";2;", red, ";", green, ";", blue);
  }
  const auto [low, high] = std::minmax({red, green, blue});
  const bool grey = high - low < 16 && low >= 4 && high <= 242;
  const int index = grey ? 232 + ((low + high) / 2 - 3) / 10
                         : 16 + 36 * CubeLevel(red) + 6 * CubeLevel(green) + CubeLevel(blue);
  return absl::StrCat(";", layer, ";5;", index);
}

// Each code comes with a semicolon before it.
std::string StyleCodes(const Style& style, Palette palette) {
  std::string codes;
  if (palette == Palette::kPlain) return codes;
  if (style.bold) codes += ";1";
  // Some themes give "bright black" the background's colour, so muted text is faint instead.
  if (style.dim || (style.tone == Tone::kMuted && !style.foreground)) codes += ";2";
  if (style.italic) codes += ";3";
  if (style.underline) codes += ";4";
  if (style.strike) codes += ";9";
  if (palette == Palette::kNoColor) return codes;
  codes += style.foreground ? ColorCode(38, *style.foreground, palette) : ToneCode(style.tone);
  if (style.background) codes += ColorCode(48, *style.background, palette);
  return codes;
}

}  // namespace

Palette ChoosePalette(bool is_terminal, const Environment& environment) {
  if (!is_terminal || environment.Get("TERM") == "dumb") return Palette::kPlain;
  if (!environment.Get("NO_COLOR").empty()) return Palette::kNoColor;
  const std::string depth = environment.Get("COLORTERM");
  return depth == "truecolor" || depth == "24bit" ? Palette::kTrueColor : Palette::k256Colors;
}

std::string ToAnsi(const Line& line, Palette palette) {
  std::string out;
  for (const Span& span : line.spans()) {
    const std::string codes = StyleCodes(span.style, palette);
    if (codes.empty()) {
      out += span.text;
    } else {
      absl::StrAppend(&out, "\x1b[", string_view(codes).substr(1), "m", span.text, "\x1b[0m");
    }
  }
  return out;
}

std::string ToAnsi(const Lines& lines, Palette palette) {
  std::string out;
  for (const Line& line : lines) absl::StrAppend(&out, ToAnsi(line, palette), "\n");
  return out;
}

}  // namespace tau::render
