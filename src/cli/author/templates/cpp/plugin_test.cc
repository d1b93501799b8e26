#include "plugin.h"

#include <iostream>

int main() {
  const auto result = MakePlugin().RunTool({}, "@TOOL@", {{"text", "one two  three"}});
  if (result.content == "3 words") return 0;
  std::cerr << "got " << result.content << "\n";
  return 1;
}
