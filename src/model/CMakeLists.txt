tau_library(
  tau_model
  SOURCES anthropic_reply.cc anthropic_request.cc catalog.cc diagnose.cc echo.cc endpoint.cc
          event_stream.cc failure.cc http.cc openai_calls.cc openai_reply.cc openai_request.cc
          remote_model.cc reply_reader.cc request_parts.cc selection.cc
  PUBLIC tau_base tau_config tau_control_protos
  PRIVATE CURL::libcurl)
