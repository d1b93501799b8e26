#ifndef TAU_TESTS_UNIT_CONFIG_CONFIG_FOLDER_H_
#define TAU_TESTS_UNIT_CONFIG_CONFIG_FOLDER_H_

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "../support/scratch_dir.h"
#include "config/config.h"

namespace tau {

// A test with a config directory of its own.
class ConfigFolderTest : public testing::Test {
 protected:
  ConfigFolderTest() {
    std::filesystem::create_directory(dir / "plugins");
    environment.Set("HOME", "/home/ada");
  }

  Config Load(const std::string& yaml) const {
    dir.Write("config.yaml", yaml);
    const absl::StatusOr<Config> config = LoadConfig(dir.path(), environment);
    EXPECT_TRUE(config.ok()) << config.status();
    return config.value_or(Config());
  }

  // Empty when the file loads.
  std::string ErrorOf(const std::string& yaml) const {
    dir.Write("config.yaml", yaml);
    return std::string(LoadConfig(dir.path(), environment).status().message());
  }

  ScratchDir dir;
  Environment environment;
};

// Matches a message about that line of config.yaml.
inline auto AtLine(int line, const std::string& words) {
  return testing::AllOf(testing::HasSubstr("config.yaml:" + std::to_string(line) + ": "),
                        testing::HasSubstr(words));
}

}  // namespace tau

#endif  // TAU_TESTS_UNIT_CONFIG_CONFIG_FOLDER_H_
