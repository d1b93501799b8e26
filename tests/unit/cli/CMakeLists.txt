tau_test(chat_test SOURCES input_test.cc PRIVATE tau_chat_input)
