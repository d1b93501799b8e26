#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <random>
#include <string>

#include "dialect.h"
#include "services.h"
#include "tau/sdk/plugin.h"

namespace tau::sdk {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The name is no longer than go-plugin's, since hosts size the folder's path for that.
std::string NewSocketPath() {
  std::filesystem::path folder = Variable("PLUGIN_UNIX_SOCKET_DIR");
  if (folder.empty()) folder = std::filesystem::temp_directory_path();
  return folder / ("plugin" + std::to_string(std::random_device()()));
}

// gRPC decodes percent escapes in the address that it listens on.
std::string ListeningAddress(const std::string& path) {
  std::string address = "unix:";
  for (const char c : path) address += c == '%' ? "%25" : std::string(1, c);
  return address;
}

}  // namespace

int Serve(const Plugin& plugin) {
  if (Variable("TAU_PLUGIN") != "tau") {
    std::cerr << "This is the Tau plugin \"" << plugin.name
              << "\", which its host starts. Install it with `tauctl plugin install PATH`.\n";
    return 1;
  }
  // Ctrl-C in the host's terminal is for the host, which then stops its plugins in order. Unlike
  // SIG_IGN, a handler is not passed on to programs that the plugin runs.
  std::signal(SIGINT, [](int) {});

  GoPluginService go_plugin;
  ExtensionService extension(plugin, go_plugin);
  const std::string socket_path = NewSocketPath();
  grpc::ServerBuilder builder;
  builder.AddListeningPort(ListeningAddress(socket_path), grpc::InsecureServerCredentials())
      .SetMaxReceiveMessageSize(kMaxMessageBytes)
      .RegisterService(&go_plugin)
      .RegisterService(&extension);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) {
    std::cerr << "cannot listen on " << socket_path << "\n";
    return 1;
  }

  std::cout.flush();
  dprintf(STDOUT_FILENO, "1|1|unix|%s|grpc|\n", socket_path.c_str());
  // go-plugin's client drops whatever follows the handshake on stdout.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);

  go_plugin.AwaitShutdown();
  server->Shutdown(std::chrono::system_clock::now());
  return 0;
}

}  // namespace tau::sdk
