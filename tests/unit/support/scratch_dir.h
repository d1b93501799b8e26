#ifndef TAU_TESTS_UNIT_SUPPORT_SCRATCH_DIR_H_
#define TAU_TESTS_UNIT_SUPPORT_SCRATCH_DIR_H_

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "base/ids.h"

namespace tau {

// A new folder, which is removed with all that it holds when this object goes.
class ScratchDir {
 public:
  ScratchDir() { std::filesystem::create_directory(path_); }
  ScratchDir(const ScratchDir&) = delete;
  ~ScratchDir() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  void Write(const std::string& name, const std::string& bytes) const {
    std::ofstream(*this / name, std::ios::binary) << bytes;
  }

  std::string Read(const std::string& name) const {
    std::ifstream file(*this / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  int Mode(const std::string& name) const {
    return static_cast<int>(std::filesystem::status(*this / name).permissions());
  }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / ("tau-test-" + RandomHex(8));
};

}  // namespace tau

#endif  // TAU_TESTS_UNIT_SUPPORT_SCRATCH_DIR_H_
