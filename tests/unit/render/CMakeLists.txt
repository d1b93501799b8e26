tau_test(render_test SOURCES line_test.cc markdown_test.cc view_test.cc
         PRIVATE tau_render rapidcheck)
