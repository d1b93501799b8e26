#include "plugin.h"

int main() { return tau::sdk::Serve(MakePlugin()); }
