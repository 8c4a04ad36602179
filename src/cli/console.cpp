#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "cli/progress.h"
#include "export/output.h"
#include "process/environment.h"
#include "text/escape.h"

namespace pagescope::cli {

void print(std::string_view text) {
  Progress::end();
  Output output("-");
  output.write(text);
  output.commit();
}

void tell(std::string_view message) {
  Progress::end();
  std::fprintf(stderr, "pagescope: %s\n", printable(message).c_str());
}

void tell_each(const std::vector<std::string>& messages) {
  for (const std::string& message : messages) tell(message);
}

TextStyle style_for(int descriptor) {
  TextStyle style;
  if (!isatty(descriptor)) return style;
  winsize window{};
  if (ioctl(descriptor, TIOCGWINSZ, &window) == 0 && window.ws_col) style.columns = window.ws_col;
  style.colour = variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return style;
}

}  // namespace pagescope::cli
