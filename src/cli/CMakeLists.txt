tau_executable(
  tauctl
  SOURCES attachment.cc
          batch_session.cc
          client.cc
          command.cc
          context.cc
          daemon.cc
          event_printer.cc
          line_dialogs.cc
          main.cc
          main_loop.cc
          mcp/command.cc
          mcp/protocol.cc
          mcp/server.cc
          mcp/tool_session.cc
          output.cc
          present.cc
          session_flags.cc
          transcript.cc
          commands/daemon.cc
          commands/list.cc
          commands/logs.cc
          commands/plugins.cc
          commands/run.cc
          commands/sessions.cc
          commands/trace.cc
  PRIVATE tau_base tau_control_protos tau_render CLI11::CLI11 PkgConfig::grpc)
