#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/files.h"
#include "cli/author/author.h"
#include "cli/author/placement.h"

namespace tau::cli {
namespace {

// The paths that `name` may mean. It is a plugin's name, or that of a file or folder with or
// without the usual prefix or suffix, or the whole path of one.
std::set<std::string> InstalledPaths(const std::string& name,
                                     const api::ListPluginsResponse& listed,
                                     const std::string& plugins_dir,
                                     const std::string& extensions_dir) {
  const std::string leaf = name.substr(name.rfind('/') + 1);
  if (leaf.empty() || leaf.starts_with('.')) return {};
  std::set<std::string> paths = {
      plugins_dir + "/" + leaf, absl::StrCat(plugins_dir, "/", kPluginFilePrefix, leaf),
      extensions_dir + "/" + leaf, absl::StrCat(extensions_dir, "/", leaf, ".py")};
  std::erase_if(paths, std::not_fn(Exists));
  // A guard is listed, and blocks, even when its file has gone.
  for (const api::Plugin& plugin : listed.plugins()) {
    if (plugin.name() == leaf || plugin.file() == leaf)
      paths.insert(plugins_dir + "/" + plugin.file());
  }
  if (name != leaf) std::erase_if(paths, [&](const std::string& path) { return path != name; });
  return paths;
}

absl::Status RemovePluginFile(const Client& client, const std::string& path,
                              const std::string& file) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) return ErrnoError("cannot remove " + path);
  api::ManagePluginRequest forget;
  forget.set_plugin(file);
  forget.set_action(api::ManagePluginRequest::ACTION_FORGET);
  const absl::Status status = client.Call(rpc::kManagePlugin, forget).status();
  // The daemon does not know a file that came after its last reload.
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

absl::Status RemovePlugin(const Context& context, const std::string& name) {
  TAU_ASSIGN_OR_RETURN(const Client client, context.Connect());
  TAU_ASSIGN_OR_RETURN(const api::StatusResponse status, client.Call(rpc::kStatus));
  TAU_ASSIGN_OR_RETURN(const api::ListPluginsResponse listed, client.Call(rpc::kListPlugins));
  const std::string extensions_dir = ExtensionsDir(context.environment);
  const std::set<std::string> paths =
      InstalledPaths(name, listed, status.plugins_dir(), extensions_dir);
  if (paths.empty()) {
    return absl::NotFoundError(absl::StrCat("there is no plugin ", name, " in ",
                                            status.plugins_dir(), ", and no such extension in ",
                                            extensions_dir));
  }
  if (paths.size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " may mean ", absl::StrJoin(paths, " or "), ". Give the whole path."));
  }

  const std::string& path = *paths.begin();
  const std::string file = path.substr(path.rfind('/') + 1);
  std::string kept;
  if (path == extensions_dir + "/" + file) {
    TAU_ASSIGN_OR_RETURN(kept, SetExtensionAside(path, context.environment));
  } else {
    TAU_RETURN_IF_ERROR(RemovePluginFile(client, path, file));
  }
  TAU_ASSIGN_OR_RETURN(const api::ReloadResponse reload, ReloadAfterChange(context, client));
  if (kept.empty() && std::ranges::count(reload.plugins(), file, &api::Plugin::file) > 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        path, " is gone, but taud still expects it. Make sure that ", context.paths.config_file(),
        " loads and has no host.plugins.", file, ", then run `tauctl reload`."));
  }
  context.PrintResult({{"path", path}, {"kept", kept}},
                      absl::StrCat("Removed ", path, kept.empty() ? "" : ". It is kept in ", kept));
  return absl::OkStatus();
}

}  // namespace

void AddRemoveCommand(Command plugin) {
  Command command = plugin.Add("remove", "Take a plugin or a Python extension out, and reload");
  auto& name = command.Keep<std::string>();
  command.Argument("NAME", name, "Its name, or its file's")
      .Footer("What the plugin stored in plugin-state.json stays.")
      .Run([&](const Context& context) { return RemovePlugin(context, name); });
}

}  // namespace tau::cli
