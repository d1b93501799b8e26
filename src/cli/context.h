#ifndef TAU_CLI_CONTEXT_H_
#define TAU_CLI_CONTEXT_H_

#include <string>

#include "base/environment.h"
#include "base/paths.h"
#include "base/protos.h"
#include "base/status.h"
#include "cli/client.h"
#include "cli/output.h"

namespace tau::cli {

// What every command is given.
struct Context {
  // Starts the daemon if none runs, and warns if it has another version.
  absl::StatusOr<Client> Connect() const;

  // Connects, and makes one call.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(rpc::Unary<Request, Response> method,
                                const typename decltype(method)::Request& request = {}) const {
    TAU_ASSIGN_OR_RETURN(const Client client, Connect());
    return client.Call(method, request);
  }

  // This process's directory and environment.
  api::ClientContext Where() const;

  // To standard output: `value` with --json, else `text`.
  void PrintResult(const Json& value, string_view text) const;
  // To standard error.
  void PrintNotices(const google::protobuf::RepeatedPtrField<api::Notice>& notices) const;
  // As text or JSON. It fails if one of the report's items did.
  absl::Status PrintReport(const api::Report& report) const;

  Environment environment;
  Paths paths;
  // --json was given.
  bool json = false;
  Output out;
  Output err;
};

// `path` from the working directory, with a leading `~` expanded. NotFound if nothing is there.
absl::StatusOr<std::string> ExistingPath(const std::string& path, const Environment& environment);

// `argument`, or all of standard input if it is `-`, as valid UTF-8 with no byte order mark.
std::string ArgumentOrStdin(const std::string& argument);

}  // namespace tau::cli

#endif  // TAU_CLI_CONTEXT_H_
