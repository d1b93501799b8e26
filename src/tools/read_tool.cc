#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/unique_fd.h"
#include "tools/builtins.h"
#include "tools/tool_support.h"

namespace tau {
namespace {

constexpr char kReadSchema[] = R"json({
  "type": "object",
  "properties": {
    "path": {"type": "string", "description": "Absolute, or relative to the working directory"},
    "offset": {"type": "integer", "minimum": 0, "description": "The first line to read, from 1"},
    "limit": {"type": "integer", "minimum": 0, "description": "The most lines to read"}
  },
  "required": ["path"],
  "additionalProperties": false
})json";

// More than a result can hold, so a chunk that is full always has something left over.
constexpr size_t kChunkBytes = 2 * kMaxResultBytes;

// The argument, or `fallback` if it is absent or 0.
uint64_t CountArgument(const Json& arguments, const std::string& key, uint64_t fallback) {
  const double value = arguments.value(key, 0.0);
  return value < 1 ? fallback : static_cast<uint64_t>(std::min(value, 1e18));
}

absl::StatusOr<UniqueFd> OpenRegularFile(const std::string& path) {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat info{};
  if (!file || fstat(file.get(), &info) != 0) return ErrnoError("cannot read " + path);
  if (S_ISREG(info.st_mode)) return file;
  return absl::FailedPreconditionError(absl::StrCat(
      path, S_ISDIR(info.st_mode) ? " is a directory. List it with the shell tool."
                                  : " is not a regular file. Use the shell tool for it."));
}

// Reads on until `chunk` is full or the file ends.
absl::Status FillChunk(int file, const std::string& path, std::string& chunk) {
  while (chunk.size() < kChunkBytes) {
    const size_t filled = chunk.size();
    chunk.resize(kChunkBytes);
    const ssize_t count = TEMP_FAILURE_RETRY(read(file, &chunk[filled], kChunkBytes - filled));
    if (count < 0) return ErrnoError("cannot read " + path);
    chunk.resize(filled + count);
    if (count == 0) break;
  }
  return absl::OkStatus();
}

// One chunk of a text file, from the start of line `first`. Memory does not grow with the file.
absl::StatusOr<std::string> ReadChunkAt(const std::string& path, uint64_t first,
                                        std::stop_token stop) {
  TAU_ASSIGN_OR_RETURN(const UniqueFd file, OpenRegularFile(path));
  std::string chunk;
  TAU_RETURN_IF_ERROR(FillChunk(file.get(), path, chunk));
  if (chunk.find('\0') != std::string::npos) {
    return absl::FailedPreconditionError(absl::StrCat(
        path,
        " holds NUL bytes, so it is binary or UTF-16. Use the shell tool (file, xxd, iconv)."));
  }
  if (chunk.starts_with(kUtf8Bom)) chunk.erase(0, sizeof kUtf8Bom - 1);

  uint64_t line = 1;
  bool inside_line = false;
  while (line < first && !chunk.empty()) {
    if (stop.stop_requested()) return absl::CancelledError("cancelled");
    size_t skipped = 0;
    while (line < first && skipped < chunk.size()) {
      const size_t end = chunk.find('\n', skipped);
      inside_line = end == std::string::npos;
      skipped = inside_line ? chunk.size() : end + 1;
      if (!inside_line) ++line;
    }
    chunk.erase(0, skipped);
    TAU_RETURN_IF_ERROR(FillChunk(file.get(), path, chunk));
  }
  if (first > 1 && chunk.empty()) {
    return absl::OutOfRangeError(absl::StrCat("offset ", first, " is past the end of ", path,
                                              ", whose last line is ",
                                              inside_line ? line : line - 1));
  }
  return chunk;
}

absl::StatusOr<ToolOutcome> RunRead(const Json& arguments, const ToolContext& context) {
  TAU_ASSIGN_OR_RETURN(const std::string path, PathArgument(arguments, context.workplace));
  const uint64_t first = CountArgument(arguments, "offset", 1);
  const uint64_t limit = CountArgument(arguments, "limit", UINT64_MAX);
  TAU_ASSIGN_OR_RETURN(const std::string chunk, ReadChunkAt(path, first, context.stop));
  const std::string text = ValidUtf8(chunk);

  uint64_t lines = 0;
  size_t size = 0;
  while (size < text.size() && lines < std::min<uint64_t>(limit, kMaxKeptLines)) {
    const size_t end = std::min(text.find('\n', size), text.size() - 1) + 1;
    if (end > kMaxKeptBytes) break;
    size = end;
    ++lines;
  }
  const bool more = size < text.size();
  const bool truncated = more && lines < limit;
  ToolOutcome outcome{text.substr(0, size),
                      {{"path", path}, {"truncation", {{"truncated", truncated}}}}};
  if (more && lines == 0) {
    outcome.content = absl::StrCat(
        Utf8Prefix(text, kMaxKeptBytes), "\n\n[Line ", first,
        " is truncated at 50 KiB. Use the shell tool for the rest of it, or offset=", first + 1,
        " for any later lines.]");
  } else if (more) {
    absl::StrAppend(&outcome.content, "\n[Lines ", first, " to ", first + lines - 1,
                    truncated ? ", truncated to fit 2,000 lines and 50 KiB" : "",
                    ". Continue with offset=", first + lines, ".]");
  }
  return outcome;
}

}  // namespace

BuiltinTool ReadTool() {
  BuiltinTool tool = DefineTool("read",
                                "Reads a text file, up to 2,000 lines or 50 KiB at a time. Use "
                                "offset and limit to page through a longer one.",
                                kReadSchema, RunRead);
  tool.prompt_snippet = "Read a text file";
  tool.prompt_guidelines = {"Look at files with read rather than with cat or sed."};
  return tool;
}

}  // namespace tau
