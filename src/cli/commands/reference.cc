// Shell completion and the man page, both made from the commands as they are declared.

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/version.h"
#include "cli/commands/commands.h"

namespace tau::cli {
namespace {

// The subcommands and options that may follow the words of `typed`: a line each, with a tab before
// its help.
std::string Completions(const Outline& root, const std::string& typed) {
  const Outline* command = &root;
  for (const string_view word : absl::StrSplit(typed, ' ')) {
    const auto found = std::ranges::find(command->commands, std::string(word), &Outline::name);
    if (found != command->commands.end()) command = &*found;
  }
  std::string lines;
  for (const Outline& next : command->commands) {
    absl::StrAppend(&lines, next.name, "\t", PrintableLine(next.summary), "\n");
  }
  for (const Outline::Option& option : command->options) {
    for (const std::string& name : option.names) {
      absl::StrAppend(&lines, name, "\t", PrintableLine(option.help), "\n");
    }
  }
  return lines;
}

// Text that roff prints as it is.
std::string Roff(string_view text) {
  return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"},
                                            {"-", "\\-"},
                                            {"'", "\\(aq"},
                                            {"`", "\\(ga"},
                                            {"~", "\\(ti"},
                                            {"\n", "\n\\&"}});
}

void AppendManEntry(const Outline& command, const std::string& name, const Outline* root,
                    std::string& page) {
  std::string usage = name;
  std::string options;
  for (const Outline::Option& option : command.options) {
    if (option.names.empty()) {
      absl::StrAppend(&usage, " ", option.required ? option.value : "[" + option.value + "]");
    } else if (root != nullptr &&
               std::ranges::count(root->options, option.names, &Outline::Option::names) > 0) {
      continue;  // Every command has it, so it is described once.
    }
    absl::StrAppend(&options, ".TP\n\\fB", Roff(absl::StrJoin(option.names, ", ")), "\\fR",
                    option.names.empty() ? "" : " ", "\\fI", Roff(option.value), "\\fR\n",
                    Roff(option.help), "\n");
  }
  if (root != nullptr) absl::StrAppend(&page, ".SS ", Roff(usage), "\n");
  absl::StrAppend(&page, Roff(command.summary), "\n", options);
  if (!command.footer.empty())
    absl::StrAppend(&page, ".PP\n.nf\n", Roff(command.footer), "\n.fi\n");
  if (root == nullptr) absl::StrAppend(&page, ".SH COMMANDS\n");
  for (const Outline& next : command.commands) {
    AppendManEntry(next, name + " " + next.name, root != nullptr ? root : &command, page);
  }
}

std::string ManPage(const Outline& root) {
  std::string page = absl::StrCat(".TH TAUCTL 1 \"\" \"taud ", Version(), "\"\n", R"(.SH NAME
tauctl \- client of taud, the LLM agent daemon
.SH SYNOPSIS
\fBtauctl\fR [\fICOMMAND\fR] [\fIOPTIONS\fR] [\fIARGUMENTS\fR]
.SH DESCRIPTION
)");
  AppendManEntry(root, root.name, nullptr, page);
  return page +
         ".SH SEE ALSO\n\\fBtaud\\fR(1). \\fBtauctl docs\\fR lists the pages of the manual.\n";
}

}  // namespace

void AddReferenceCommands(Command root) {
  Command complete = root.AddHidden("_complete");
  auto& typed = complete.Keep<std::string>();
  complete.Argument("TYPED", typed, "The words before the cursor")
      .Run([root, &typed](const Context& context) {
        context.out.Write(Completions(root.Describe(), typed));
        return absl::OkStatus();
      });
  root.AddHidden("_man").Run([root](const Context& context) {
    context.out.Write(ManPage(root.Describe()));
    return absl::OkStatus();
  });
}

}  // namespace tau::cli
