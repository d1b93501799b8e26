# tau_fuzzer(NAME source...) makes NAME_fuzzer from NAME_fuzzer.cc and those files of src/. Only
# they are instrumented, so that a fuzzer builds quickly.
function(tau_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE sources)
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  tau_executable(${name}_fuzzer SOURCES ${name}_fuzzer.cc ${sources} PRIVATE tau_base)
  target_compile_options(${name}_fuzzer PRIVATE -O1 -g1 ${sanitize})
  target_link_options(${name}_fuzzer PRIVATE ${sanitize})
endfunction()

tau_fuzzer(duration base/duration.cc)
tau_fuzzer(event_stream model/event_stream.cc)
tau_fuzzer(handshake host/handshake.cc)
tau_fuzzer(
  provider_reply base/json.cc base/text.cc model/anthropic_reply.cc model/anthropic_request.cc
  model/event_stream.cc model/failure.cc model/openai_calls.cc model/openai_reply.cc
  model/openai_request.cc model/reply_reader.cc model/request_parts.cc)
target_link_libraries(provider_reply_fuzzer PRIVATE tau_control_protos PkgConfig::utf8proc)
