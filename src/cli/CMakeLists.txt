pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

# The chat's keyboard handling needs no terminal and no daemon, so unit tests link it too.
tau_library(
  tau_chat_input
  SOURCES chat/completion.cc chat/editor.cc chat/keys.cc chat/prompt.cc chat/prompt_history.cc
  PUBLIC tau_control_protos tau_render
  PRIVATE PkgConfig::libedit)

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
          mcp/protocol.cc
          mcp/server.cc
          mcp/tool_session.cc
          output.cc
          present.cc
          session_flags.cc
          transcript.cc
          author/download.cc
          author/emit.cc
          author/install.cc
          author/new.cc
          author/placement.cc
          author/remove.cc
          chat/chat.cc
          chat/chat_input.cc
          chat/dialog_box.cc
          chat/key_relay.cc
          chat/live_area.cc
          chat/outbox.cc
          chat/pager.cc
          chat/screen.cc
          chat/scrollback.cc
          chat/session_link.cc
          chat/session_state.cc
          chat/terminal.cc
          commands/chat.cc
          commands/daemon.cc
          commands/list.cc
          commands/logs.cc
          commands/mcp.cc
          commands/plugins.cc
          commands/reference.cc
          commands/run.cc
          commands/sessions.cc
          commands/trace.cc
  PRIVATE tau_base tau_chat_input tau_control_protos tau_render CLI11::CLI11 PkgConfig::grpc)

file(GLOB_RECURSE templates CONFIGURE_DEPENDS author/templates/*)
tau_embed(tauctl ProjectTemplates ${CMAKE_CURRENT_SOURCE_DIR}/author/templates ${templates})
# It loads no other C++ library, so it can have its own copy of the runtime too.
tau_link_rpc_statically(tauctl -static-libstdc++ -static-libgcc)
