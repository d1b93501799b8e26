#pragma once

#include <tau/sdk/plugin.h>

// A plugin for taud, with one tool and one hook. Its handlers may be called concurrently.
tau::sdk::Plugin MakePlugin();
