#ifndef TAU_TOOLS_SCHEMA_H_
#define TAU_TOOLS_SCHEMA_H_

// The JSON Schemas of tools. An empty schema means a tool without arguments. Both functions are
// thread-safe and take any text.

#include "base/status.h"
#include "base/text.h"

namespace tau {

// Whether providers will accept the schema. The message is a clause that says why not, such as
// "its schema has oneOf at the top level, ...".
absl::Status CheckSchema(string_view schema);

// Whether `arguments` fit the schema. InvalidArgument lists what is wrong, for the model to mend.
absl::Status CheckArguments(string_view schema, string_view arguments);

}  // namespace tau

#endif  // TAU_TOOLS_SCHEMA_H_
