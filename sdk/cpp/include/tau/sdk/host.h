#ifndef TAU_SDK_HOST_H_
#define TAU_SDK_HOST_H_

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tau/sdk/view.h"

namespace tau::sdk {

// The host refused a call, or could not be reached.
class HostError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Level { kDebug, kInfo, kWarn, kError };
enum class Answer { kYes, kNo, kCancelled };

class HostLink;

// What a plugin can ask of its host. Each call blocks, and throws HostError if it fails.
// Thread-safe. A copy may be kept for as long as the plugin runs, for work in the background.
class Host {
 public:
  // One that is connected to nothing, for unit tests.
  Host() = default;
  explicit Host(std::shared_ptr<HostLink> link) : link_(std::move(link)) {}

  // Whether the host has given up on the call that this object came with.
  bool Cancelled() const;

  // What SetConfig stored, else the value in config.yaml as JSON. The empty key is the whole block.
  std::optional<std::string> GetConfig(const std::string& key = "") const;
  // The value outlives the process.
  void SetConfig(const std::string& key, const std::string& value) const;

  // A session as JSON; by default, the active one.
  std::optional<std::string> GetSessionState(const std::string& session_id = "") const;
  std::vector<std::string> GetAvailableModels() const;

  void Notify(Level level, const std::string& message) const;
  void Log(Level level, const std::string& message,
           const std::map<std::string, std::string>& fields = {}) const;

  // These wait for the user, and give kCancelled or nothing if the dialog is dismissed or nobody
  // can see it.
  Answer Confirm(const std::string& title, const std::string& description = "") const;
  std::optional<std::string> Input(const std::string& title,
                                   const std::string& placeholder = "") const;

  // Opens a panel, or replaces the one with that id.
  void RenderView(const View& view) const;
  void CloseView(const std::string& id) const;

 private:
  HostLink& Link() const;

  std::shared_ptr<HostLink> link_;
};

}  // namespace tau::sdk

#endif  // TAU_SDK_HOST_H_
