#include "process/keeper/sandbox.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "base/unique_fd.h"

namespace tau::keeper {
namespace {

// What is newer than Debian 12's kernel headers, with the Landlock version that brought it.
struct Feature {
  uint64_t In(long version) const { return version >= since ? bits : 0; }

  uint64_t bits;
  long since;
};
constexpr Feature kRefer{LANDLOCK_ACCESS_FS_REFER, 2};
constexpr Feature kTruncate{1U << 14, 3};
constexpr Feature kDeviceIoctl{1U << 15, 5};
constexpr Feature kScopeSignalsAndAbstractSockets{0b11, 6};
constexpr Feature kConnectUnix{1U << 16, 9};

struct Ruleset {
  uint64_t handled_access_fs;
  uint64_t handled_access_net;
  uint64_t scoped;
};

constexpr uint64_t kFirstRights = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
constexpr uint64_t kReadRights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
// The only rights that a rule on a single file may hold.
constexpr uint64_t kFileRights = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                                 LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate.bits |
                                 kDeviceIoctl.bits | kConnectUnix.bits;

bool Grant(int ruleset, const std::vector<const char*>& paths, uint64_t rights) {
  for (const char* path : paths) {
    const UniqueFd fd(open(path, O_PATH | O_CLOEXEC));
    struct stat info{};
    if (!fd || fstat(fd.get(), &info) != 0) continue;
    const landlock_path_beneath_attr rule{
        .allowed_access = S_ISDIR(info.st_mode) ? rights : rights & kFileRights,
        .parent_fd = fd.get()};
    if (syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
      return false;
    }
  }
  return true;
}

bool RestrictPaths(const Sandbox& sandbox, long version) {
  const uint64_t all = kFirstRights | kRefer.In(version) | kTruncate.In(version) |
                       kDeviceIoctl.In(version) | kConnectUnix.In(version);
  const Ruleset attributes{.handled_access_fs = all,
                           .scoped = kScopeSignalsAndAbstractSockets.In(version)};
  const UniqueFd ruleset(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0));
  return ruleset && Grant(ruleset.get(), sandbox.read, kReadRights) &&
         Grant(ruleset.get(), sandbox.write, all) &&
         syscall(SYS_landlock_restrict_self, ruleset.get(), 0) == 0;
}

bool RestrictSystemCalls(const Sandbox& sandbox, long version) {
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                                 seccomp_release);
  int result = filter ? 0 : -ENOMEM;
  const auto deny = [&](int error, int call, std::vector<scmp_arg_cmp> conditions = {}) {
    if (result != 0) return;
    result = seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(error), call, conditions.size(),
                                    conditions.data());
  };
  // io_uring opens sockets without a system call that the filter could see.
  deny(ENOSYS, SCMP_SYS(io_uring_setup));
  if (!sandbox.network) deny(EACCES, SCMP_SYS(socket), {{0, SCMP_CMP_NE, AF_UNIX}});
  if (kTruncate.In(version) == 0) {
    // These are the ways to empty a file without opening it for writing.
    constexpr scmp_datum_t kMode = O_ACCMODE | O_TRUNC;
    for (const scmp_datum_t mode : {scmp_datum_t{O_RDONLY | O_TRUNC}, kMode}) {
      deny(EACCES, SCMP_SYS(open), {{1, SCMP_CMP_MASKED_EQ, kMode, mode}});
      deny(EACCES, SCMP_SYS(openat), {{2, SCMP_CMP_MASKED_EQ, kMode, mode}});
    }
    deny(EACCES, SCMP_SYS(truncate));
    deny(ENOSYS, SCMP_SYS(openat2));
  }
  if (result == 0) result = seccomp_load(filter.get());
  errno = -result;
  return result == 0;
}

// With no_new_privs set, not even root gets them back on exec.
bool DropCapabilities() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  return syscall(SYS_capset, &header, none.data()) == 0;
}

// RLIMIT_AS would count the address space that Go reserves and never touches.
bool LimitMemory(uint64_t bytes) {
  const rlimit limit{.rlim_cur = bytes, .rlim_max = bytes};
  return bytes == 0 || setrlimit(RLIMIT_DATA, &limit) == 0;
}

}  // namespace

bool Enter(const Sandbox& sandbox) {
  const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  return version > 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         RestrictPaths(sandbox, version) && RestrictSystemCalls(sandbox, version) &&
         DropCapabilities() && LimitMemory(sandbox.memory_bytes);
}

}  // namespace tau::keeper
