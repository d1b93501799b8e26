// The sanitizers' default options. A keeper has no environment and a detached daemon no terminal,
// so reports go to a folder of the build, which scripts/test checks.

#ifndef TAU_REPORTS
#define TAU_REPORTS "."
#define TAU_SUPPRESSIONS ""
#endif
#define TAU_OPTIONS "log_exe_name=1:log_path='" TAU_REPORTS "/report'"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return TAU_OPTIONS ":handle_abort=1"; }
extern "C" const char* __ubsan_default_options() { return TAU_OPTIONS ":print_stacktrace=1"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
// For libedit, ncurses makes a short string once and never frees it.
extern "C" const char* __lsan_default_suppressions() { return "leak:_nc_trim_sgr0"; }
extern "C" const char* __tsan_default_options() {
  return TAU_OPTIONS ":second_deadlock_stack=1:suppressions='" TAU_SUPPRESSIONS "'";
}
// NOLINTEND(bugprone-reserved-identifier)
