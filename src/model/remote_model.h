#ifndef TAU_MODEL_REMOTE_MODEL_H_
#define TAU_MODEL_REMOTE_MODEL_H_

#include <memory>

#include "base/environment.h"
#include "coordinator/model.h"
#include "model/endpoint.h"
#include "model/http.h"
#include "model/selection.h"

namespace tau {

// A model behind either HTTP API. What keeps it from working, such as a missing key, is reported
// only when it is called: a session also serves tools and commands.
std::shared_ptr<Model> NewRemoteModel(Selection selection, const Environment& environment,
                                      std::shared_ptr<HttpClient> http);

// The next step after a failure with one of the codes of failure.h, if we know one.
std::string RemedyFor(const absl::Status& failure, const Endpoint& endpoint);

}  // namespace tau

#endif  // TAU_MODEL_REMOTE_MODEL_H_
