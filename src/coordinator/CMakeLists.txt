tau_library(
  tau_coordinator
  SOURCES agent.cc arguments.cc chat_json.cc commands.cc compaction.cc context.cc conversation.cc
          dialogs.cc dispatcher.cc emit.cc feed.cc inbox.cc merge.cc mirror.cc model_call.cc notices.cc
          plugin.cc plugin_gateway.cc screens.cc session.cc sessions.cc slash_commands.cc
          system_prompt.cc tool_call.cc tool_hooks.cc toolset.cc trace.cc turn.cc ui_input.cc
  PUBLIC tau_base tau_control_protos)
