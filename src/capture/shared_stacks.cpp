#include "capture/shared_stacks.h"

#include <algorithm>
#include <iterator>

#include "capture/limits.h"
#include "format/message.h"

namespace pagescope {

void add_shared_stacks(std::vector<format::Sites>& sites, const ChunkFile& file,
                       const std::vector<Chunk>& stack_chunks) {
  uint32_t wanted = 0;
  for (const format::Sites& record : sites) wanted = std::max(wanted, record.shared_stacks);
  if (!wanted) return;
  for (const format::Sites& record : sites)
    if (!record.frames.empty() || !record.stacks.empty())
      throw format::Malformed("a snapshot has stacks of its own beside them");

  check_stack_limits(file, stack_chunks);
  format::Sites& all = sites.front();
  for (auto chunk = stack_chunks.begin(); all.stacks.size() < wanted; ++chunk) {
    if (chunk == stack_chunks.end()) throw format::Malformed("the last are missing");
    auto more = format::decode<format::Stacks>(file.payload(*chunk));
    if (more.first_frame != all.frames.size() || more.first_stack != all.stacks.size())
      throw format::Malformed("some are missing or out of order");
    std::move(more.frames.begin(), more.frames.end(), std::back_inserter(all.frames));
    std::move(more.stacks.begin(), more.stacks.end(), std::back_inserter(all.stacks));
  }
}

}  // namespace pagescope
