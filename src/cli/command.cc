#include "cli/command.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <map>

#include "absl/strings/str_cat.h"
#include "base/version.h"

namespace tau::cli {

struct Command::Program {
  std::string config_dir;
  bool json = false;
  std::map<const CLI::App*, Action> actions;
  std::vector<std::shared_ptr<void>> values;
};

namespace {

constexpr int kExitFailed = 1;
constexpr int kExitUsage = 2;
constexpr int kExitInterrupted = 130;
constexpr char kInterruptedText[] = "interrupted";

void AddCommonFlags(CLI::App& app, Command::Program& program) {
  app.add_flag("--json", program.json, "Print JSON");
  app.add_option("--config-dir", program.config_dir,
                 "Default: $TAU_CONFIG_DIR, else $XDG_CONFIG_HOME/tau, else ~/.config/tau")
      ->type_name("DIR");
}

bool IsHidden(const CLI::App* app) { return app->get_group().empty(); }

const CLI::App* ChosenCommand(const CLI::App* app) {
  while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
  return app;
}

std::string FullName(const CLI::App* app) {
  return (app->get_parent() ? FullName(app->get_parent()) + " " : "") + app->get_name();
}

absl::Status UsageError(const CLI::App* app, string_view what) {
  return absl::InvalidArgumentError(
      absl::StrCat(what, "\nRun `", FullName(app), " --help` for usage."));
}

absl::Status ParseAndRun(CLI::App& root, Command::Program& program, int argc, char** argv,
                         Context& context) {
  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& request) {
    root.exit(request);
    return absl::OkStatus();
  } catch (const CLI::ParseError& error) {
    const CLI::App* app = ChosenCommand(&root);
    const std::vector<std::string> extra = app->remaining();
    if (extra.empty()) return UsageError(app, error.what());
    const bool has_commands = !app->get_subcommands({}).empty();
    const char* what = extra[0].starts_with('-') ? "unknown option"
                       : has_commands            ? "unknown command"
                                                 : "unexpected argument";
    return UsageError(app, absl::StrCat(what, " `", extra[0], "`"));
  }
  const CLI::App* app = ChosenCommand(&root);
  const auto action = program.actions.find(app);
  if (action == program.actions.end()) return UsageError(app, "a subcommand is required");
  context.json = program.json;
  if (!IsHidden(app)) {
    TAU_ASSIGN_OR_RETURN(context.paths, Paths::Resolve(program.config_dir, context.environment));
  }
  return action->second(context);
}

}  // namespace

Command Command::Add(const std::string& name, const std::string& summary) {
  CLI::App* app = app_->add_subcommand(name, summary)->group("Commands")->footer("");
  AddCommonFlags(*app, *program_);
  return {*app, *program_};
}

Command Command::AddHidden(const std::string& name) {
  return {*app_->add_subcommand(name)->group(""), *program_};
}

Command Command::Find(const std::string& name) { return {*app_->get_subcommand(name), *program_}; }

Command& Command::Flag(const std::string& names, bool& target, const std::string& help) {
  app_->add_flag(names, target, help);
  return *this;
}

Command& Command::Option(const std::string& names, const std::string& value, std::string& target,
                         const std::string& help) {
  app_->add_option(names, target, help)->type_name(value);
  return *this;
}

Command& Command::Option(const std::string& names, const std::string& value, int& target,
                         const std::string& help) {
  app_->add_option(names, target, help)
      ->type_name(value)
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
  return *this;
}

Command& Command::Option(const std::string& names, const std::string& value,
                         std::vector<std::string>& target, const std::string& help) {
  app_->add_option(names, target, help)->type_name(value)->allow_extra_args(false);
  return *this;
}

Command& Command::Argument(const std::string& name, std::string& target, const std::string& help) {
  app_->add_option(name, target, help)->type_name("")->required();
  return *this;
}

Command& Command::OptionalArgument(const std::string& name, std::string& target,
                                   const std::string& help) {
  app_->add_option(name, target, help)->type_name("");
  return *this;
}

Command& Command::Arguments(const std::string& name, std::vector<std::string>& target,
                            const std::string& help) {
  // Without extra arguments allowed, CLI11 leaves a word such as `[a,b]` as it was typed.
  app_->add_option(name, target, help)
      ->type_name("")
      ->expected(CLI::detail::expected_max_vector_size, -1)
      ->allow_extra_args(false)
      ->take_all();
  return *this;
}

Command& Command::Footer(const std::string& text) {
  app_->footer(text);
  return *this;
}

void Command::Run(Action action) { program_->actions[app_] = std::move(action); }

Outline Command::Describe() const {
  Outline outline{app_->get_name(), app_->get_description(), app_->get_footer()};
  for (const CLI::Option* option : app_->get_options()) {
    Outline::Option& described = outline.options.emplace_back();
    for (const std::string& name : option->get_snames()) described.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) described.names.push_back("--" + name);
    described.value = option->get_positional() ? option->get_name(true) : option->get_type_name();
    described.help = option->get_description();
    described.required = option->get_required();
  }
  for (CLI::App* app : app_->get_subcommands(std::not_fn(IsHidden))) {
    outline.commands.push_back(Command(*app, *program_).Describe());
  }
  return outline;
}

void Command::Own(std::shared_ptr<void> value) { program_->values.push_back(std::move(value)); }

absl::Status AlreadyReported() { return absl::UnknownError(""); }

absl::Status Interrupted() { return absl::CancelledError(kInterruptedText); }

int RunCommandLine(int argc, char** argv, const std::function<void(Command)>& declare) {
  CLI::App root("Talks to taud, the daemon that runs an LLM agent and its plugins.", "tauctl");
  root.set_version_flag("--version", absl::StrCat("tauctl ", Version()), "Print the version");
  root.set_help_flag("-h,--help", "Print this help");
  root.require_subcommand(0, 1);
  root.get_formatter()->label("SUBCOMMAND", "COMMAND");
  root.get_formatter()->label("Positionals", "Arguments");
  root.get_formatter()->label("REQUIRED", "");
  Command::Program program;
  AddCommonFlags(root, program);
  declare({root, program});

  const Environment environment = Environment::OfThisProcess();
  Context context{.environment = environment,
                  .out = {STDOUT_FILENO, environment},
                  .err = {STDERR_FILENO, environment}};
  const absl::Status status = ParseAndRun(root, program, argc, argv, context);
  if (status.ok()) return 0;
  if (!status.message().empty()) context.err.Print(absl::StrCat("tauctl: ", status.message()));
  if (status == Interrupted()) return kExitInterrupted;
  return absl::IsInvalidArgument(status) ? kExitUsage : kExitFailed;
}

}  // namespace tau::cli
