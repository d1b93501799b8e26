#include "cli/session_flags.h"

namespace tau::cli {

void SessionFlags::AddExtensionFlags(Command& command) {
  command
      .Option("-x,-e,--extension", "PATH", extensions,
              "Load this Python extension, a file or a folder (repeatable)")
      .Flag("--project-extensions", project_extensions,
            "Also load ./.tau/extensions, which runs this project's code")
      .Flag("--no-extensions", no_extensions, "Load only the extensions named with -x");
}

void SessionFlags::AddResumeFlags(Command& command) {
  command.Option("-s,--session", "ID", session, "Use this session; the start of its id will do")
      .Flag("-c,--continue", continue_latest, "Use this directory's latest session");
}

void SessionFlags::AddModelFlags(Command& command) {
  command.Option("--provider", "NAME", provider, "Use this provider")
      .Option("-m,--model", "MODEL", model, "Use this model, also written PROVIDER:MODEL");
}

absl::StatusOr<api::AttachRequest> SessionFlags::ToRequest(const Context& context,
                                                           bool ephemeral) const {
  if (continue_latest && !session.empty()) {
    return absl::InvalidArgumentError("give either --session or --continue, not both");
  }
  api::AttachRequest request;
  api::ClientContext& client = *request.mutable_client() = context.Where();
  for (const std::string& extension : extensions) {
    absl::StatusOr<std::string> path = ExistingPath(extension, context.environment);
    if (!path.ok()) return absl::InvalidArgumentError(path.status().message());
    client.add_extension_paths(*std::move(path));
  }
  client.set_project_extensions(project_extensions);
  client.set_no_extensions(no_extensions);
  request.set_session_id(session);
  request.set_continue_latest(continue_latest);
  request.set_ephemeral(ephemeral && session.empty() && !continue_latest);
  request.set_provider(provider);
  request.set_model(model);
  return request;
}

}  // namespace tau::cli
