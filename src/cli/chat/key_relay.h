#ifndef TAU_CLI_CHAT_KEY_RELAY_H_
#define TAU_CLI_CHAT_KEY_RELAY_H_

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "cli/chat/keys.h"
#include "cli/chat/session_link.h"

namespace tau::cli {

// Stands between the keyboard and the chat. When plugins ask for keys, each is offered to them
// first, and later keys wait their turn. It also tells plugins the screen's size and the prompt.
class KeyRelay {
 public:
  struct Hooks {
    // Whether the next key is to be offered.
    std::function<bool()> wanted;
    // The size and the prompt.
    std::function<wire::UiInput()> surroundings;
    // Acts on a key that no plugin took.
    std::function<void(const Key&)> act;
    // Plugins did not answer in time. Keys pass them by until they answer again.
    std::function<void()> stalled;
  };

  KeyRelay(SessionLink& link, Hooks hooks) : link_(link), hooks_(std::move(hooks)) {}

  void Add(Key key);
  // Sends the surroundings if they have changed.
  void Report();
  // The next Report sends them in any case, for a plugin whose process is new.
  void ForgetReport() { reported_.clear(); }
  void DropWaitingKeys();
  // Call when the chat has left its session.
  void Reset();

 private:
  void Advance();
  void Offer(const Key& key);

  SessionLink& link_;
  const Hooks hooks_;
  std::deque<Key> waiting_;
  // The key that is on offer, unless it has been dropped.
  std::optional<Key> offered_;
  // One call is in flight at a time, so that plugins see keys and prompts in order.
  bool calling_ = false;
  bool stalled_ = false;
  std::string reported_;
};

}  // namespace tau::cli

#endif  // TAU_CLI_CHAT_KEY_RELAY_H_
