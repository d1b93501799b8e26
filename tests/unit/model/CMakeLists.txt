tau_test(model_test SOURCES catalog_test.cc reply_test.cc request_test.cc PRIVATE tau_model)
