#ifndef TAU_CLI_COMMAND_H_
#define TAU_CLI_COMMAND_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "cli/context.h"

namespace CLI {
class App;
}

namespace tau::cli {

// What a command's help says, as data.
struct Outline {
  struct Option {
    // With their dashes. Empty for an argument.
    std::vector<std::string> names;
    // As in `PATH`. Empty for a flag.
    std::string value;
    std::string help;
    bool required = false;
  };

  std::string name;
  std::string summary;
  std::string footer;
  std::vector<Option> options;
  std::vector<Outline> commands;
};

// Declares one command's flags, arguments and action. It is a handle, valid within RunCommandLine.
//
//   Command greet = root.Add("greet", "Say hello");
//   auto& name = greet.Keep<std::string>();
//   greet.Argument("NAME", name, "Whom to greet").Run([&](const Context& context) { ... });
//
// Every command also takes --json and --config-dir.
class Command {
 public:
  // Its error is printed, and gives the exit status: 2 for InvalidArgument, 130 for Interrupted(),
  // otherwise 1.
  using Action = std::function<absl::Status(const Context&)>;
  struct Program;

  Command(CLI::App& app, Program& program) : app_(&app), program_(&program) {}

  Command Add(const std::string& name, const std::string& summary);
  // One for other programs: the help leaves it out, and its Context has no paths.
  Command AddHidden(const std::string& name);
  // A subcommand that was added before.
  Command Find(const std::string& name);

  // A place for parsed values, which lasts until the action has returned.
  template <typename T>
  T& Keep() {
    auto value = std::make_shared<T>();
    Own(value);
    return *value;
  }

  // `names` is as in `-f,--follow`, and `value` names the value in the help, as in `PATH`.
  Command& Flag(const std::string& names, bool& target, const std::string& help);
  Command& Option(const std::string& names, const std::string& value, std::string& target,
                  const std::string& help);
  // Takes a number that is not negative.
  Command& Option(const std::string& names, const std::string& value, int& target,
                  const std::string& help);
  // Repeatable.
  Command& Option(const std::string& names, const std::string& value,
                  std::vector<std::string>& target, const std::string& help);
  Command& Argument(const std::string& name, std::string& target, const std::string& help);
  Command& OptionalArgument(const std::string& name, std::string& target, const std::string& help);
  // All the arguments that are left. There may be none.
  Command& Arguments(const std::string& name, std::vector<std::string>& target,
                     const std::string& help);
  // Ends the command's help: examples, mostly.
  Command& Footer(const std::string& text);
  // A command with no action needs one of its subcommands.
  void Run(Action action);

  // Of this command and those below it, less the hidden ones.
  Outline Describe() const;

 private:
  void Own(std::shared_ptr<void> value);

  CLI::App* app_;
  Program* program_;
};

// The failure of an action that has already said what went wrong.
absl::Status AlreadyReported();

// The user pressed Ctrl-C.
absl::Status Interrupted();

// Lets `declare` add commands, parses the arguments and runs one action. Gives the exit status.
int RunCommandLine(int argc, char** argv, const std::function<void(Command)>& declare);

}  // namespace tau::cli

#endif  // TAU_CLI_COMMAND_H_
