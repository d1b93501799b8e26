#include "host/plugin_set.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "host/name_race.h"

namespace tau {
namespace {

absl::Status NameTaken(const std::string& name, const std::string& holder) {
  return absl::AlreadyExistsError(absl::StrCat("it reports the name \"", name, "\", which ", holder,
                                               " has. Remove or disable one of the two"));
}

// Empty unless it runs.
std::string NameHeldBy(const Supervisor& supervisor) {
  const PluginStatus status = supervisor.status();
  return status.Up() && !status.plugin.python ? status.name() : "";
}

absl::Status ClaimName(const PluginSet::Order& order, size_t place, const std::string& name,
                       bool incumbent, NameRace& race) {
  const PluginFile& plugin = order.plugins[place];
  if (plugin.python) return absl::OkStatus();
  race.Report(place, name);
  for (const auto& senior : order.senior) {
    if (senior->file() != plugin.file && NameHeldBy(*senior) == name) {
      return NameTaken(name, senior->file());
    }
  }
  // One that has the name already gains nothing by it, and need not wait for a slow newcomer.
  const auto rival = incumbent ? std::nullopt : race.AwaitRival(place, name);
  return rival ? NameTaken(name, order.plugins[*rival].file) : absl::OkStatus();
}

// An incumbent gives way to an earlier file that has since taken its name.
void EvictDuplicates(const PluginSet::Members& members, LoadReport& report) {
  std::map<std::string, std::string> holders;
  for (const auto& member : members) {
    const std::string name = NameHeldBy(*member);
    const auto [holder, first] = holders.emplace(name, member->file());
    if (first || name.empty()) continue;
    const std::string reason(NameTaken(name, holder->second).message());
    member->Withdraw(reason);
    report.Fail(name, absl::StrCat(member->file(), " was unloaded: ", reason));
  }
}

}  // namespace

bool LoadsBefore(const std::shared_ptr<Supervisor>& one, const std::shared_ptr<Supervisor>& other) {
  return std::forward_as_tuple(one->python(), one->file()) <
         std::forward_as_tuple(other->python(), other->file());
}

PluginSet::PluginSet(SetContext context)
    : context_(std::move(context)), on_stop_(context_.plugins.tasks->stop(), [this] { Close(); }) {}

PluginSet::~PluginSet() {
  Close();
  for (const auto& supervisor : Everyone()) supervisor->EndProcesses();
}

LoadReport PluginSet::Load(const Order& order) {
  const Members members = Arrange(order);
  NameRace race(members.size());
  std::vector<LoadReport> reports(members.size());
  context_.workers.RunAll(members.size(), [&](size_t place) {
    Supervisor& member = *members[place];
    if (order.replace(member.file()) || member.status().phase == PluginPhase::kStarting) {
      const std::string held = NameHeldBy(member);
      reports[place] = member.Load({order.plugins[place], order.placement}, order.reloading,
                                   [&](const std::string& name) {
                                     return ClaimName(order, place, name, name == held, race);
                                   });
    }
    race.Report(place, NameHeldBy(member));
  });

  for (const auto& member : Dismiss(outgoing_)) member->Remove();

  LoadReport all;
  for (const LoadReport& report : reports) all.Add(report);
  EvictDuplicates(members, all);
  return all;
}

PluginSet::Members PluginSet::Arrange(const Order& order) {
  Members wanted;
  Members leaving;
  {
    const std::scoped_lock lock(mu_);
    if (closed_) return {};
    Members former = std::exchange(members_, {});
    for (const PluginFile& plugin : order.plugins) {
      const auto found = std::ranges::find_if(former, [&](const auto& member) {
        return member->file() == plugin.file && member->python() == plugin.python;
      });
      if (found == former.end()) {
        wanted.push_back(Supervisor::Create(context_.plugins, context_.memory,
                                            context_.metrics.For(plugin.file),
                                            {plugin, order.placement}));
      } else {
        wanted.push_back(*found);
        former.erase(found);
      }
    }
    members_ = wanted;
    for (const auto& member : former) {
      const bool moved = order.moved(member->file());
      const bool stays = moved || member->status().on_failure() == OnFailure::kBlock;
      (moved ? moved_ : stays ? outgoing_ : leaving).push_back(member);
      (stays ? members_ : dismissed_).push_back(member);
    }
    std::ranges::sort(members_, LoadsBefore);
    std::erase_if(dismissed_, [](const auto& dismissed) { return dismissed->Finished(); });
  }
  for (const auto& member : leaving) member->Remove();
  return wanted;
}

PluginSet::Members PluginSet::Dismiss(Members& group) {
  const std::scoped_lock lock(mu_);
  for (const auto& member : group) std::erase(members_, member);
  dismissed_.insert(dismissed_.end(), group.begin(), group.end());
  return std::exchange(group, {});
}

void PluginSet::DropMoved() {
  for (const auto& member : Dismiss(moved_)) member->Withdraw("its scope changed. Try again");
}

void PluginSet::Close() {
  {
    const std::scoped_lock lock(mu_);
    closed_ = true;
  }
  for (const auto& supervisor : Everyone()) supervisor->Close();
}

PluginSet::Members PluginSet::members() const {
  const std::scoped_lock lock(mu_);
  return members_;
}

PluginSet::Members PluginSet::Everyone() const {
  const std::scoped_lock lock(mu_);
  Members everyone = members_;
  everyone.insert(everyone.end(), dismissed_.begin(), dismissed_.end());
  return everyone;
}

PluginList ListOf(const PluginSet::Members& members) {
  PluginList list;
  list.reserve(members.size());
  for (const auto& member : members) {
    if (member->listed()) list.push_back(member->plugin());
  }
  return list;
}

}  // namespace tau
