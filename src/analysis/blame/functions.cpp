#include "analysis/blame/functions.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/blame/sites.h"

namespace pagescope {
namespace {

struct Flow {
  double allocated = 0;
  double live = 0;
};

void operator+=(Flow& sum, const Flow& more) {
  sum.allocated += more.allocated;
  sum.live += more.live;
}

// A function is identified by the index of its first frame.
using Function = uint32_t;
using Call = std::pair<Function, Function>;  // caller, callee

struct Graph {
  std::map<Function, Flow> total;
  std::map<Function, Flow> own;
  std::map<Call, Flow> calls;
  std::set<Function> user_code;
};

std::vector<Function> functions_of(const std::vector<format::Frame>& frames) {
  std::map<std::pair<std::string, std::string>, Function> first;
  std::vector<Function> functions;
  functions.reserve(frames.size());
  for (const format::Frame& frame : frames)
    functions.push_back(
        first.try_emplace({frame.function, frame.file}, functions.size()).first->second);
  return functions;
}

std::map<StackId, Flow> flow_by_stack(const Snapshot& snapshot, const Samples& samples,
                                      const Selection& selection) {
  std::map<StackId, Flow> flows;
  for (const SampledShare& share : samples.allocated)
    if (selects(selection, share.type)) flows[share.stack].allocated += share.bytes;
  for (const Page& page : snapshot.pages)
    for (const SampledShare& share : page.sampled)
      if (selects(selection, share.type)) flows[share.stack].live += share.bytes;
  return flows;
}

Graph graph_of(const Samples& samples, const std::map<StackId, Flow>& flows) {
  const std::vector<Function> function_of = functions_of(samples.frames);
  Graph graph;
  for (const auto& [stack, flow] : flows) {
    const std::vector<uint32_t>& frames = samples.stacks[index_of(stack)].frames;
    std::set<Function> seen;
    std::set<Call> seen_calls;
    for (size_t depth = 0; depth < frames.size(); ++depth) {
      const Function function = function_of[frames[depth]];
      if (samples.frames[frames[depth]].is_user_code) graph.user_code.insert(function);
      if (seen.insert(function).second) graph.total[function] += flow;
      if (depth == 0) {
        graph.own[function] += flow;
      } else if (const Call call{function, function_of[frames[depth - 1]]};
                 seen_calls.insert(call).second) {
        graph.calls[call] += flow;
      }
    }
  }
  return graph;
}

bool allocated_more(const FunctionBytes& a, const FunctionBytes& b) {
  return std::tie(a.allocated_bytes, a.live_bytes) > std::tie(b.allocated_bytes, b.live_bytes);
}

}  // namespace

std::vector<FunctionUsage> usage_by_function(const Snapshot& snapshot, const Selection& selection) {
  if (!snapshot.samples) return {};
  const Samples& samples = *snapshot.samples;
  Graph graph = graph_of(samples, flow_by_stack(snapshot, samples, selection));
  const auto bytes_of = [&](Function function, const Flow& flow) {
    const format::Frame& frame = samples.frames[function];
    return FunctionBytes{frame.function, frame.file, rounded(flow.allocated), rounded(flow.live)};
  };

  std::map<Function, FunctionUsage> functions;
  for (const auto& [function, flow] : graph.total) {
    const Flow& own = graph.own[function];
    functions[function] = {bytes_of(function, flow),
                           graph.user_code.count(function) != 0,
                           rounded(own.allocated),
                           rounded(own.live),
                           {},
                           {}};
  }
  for (const auto& [call, flow] : graph.calls) {
    functions[call.first].callees.push_back(bytes_of(call.second, flow));
    functions[call.second].callers.push_back(bytes_of(call.first, flow));
  }
  std::vector<FunctionUsage> rows = values_of(std::move(functions));
  for (FunctionUsage& row : rows) {
    std::stable_sort(row.callers.begin(), row.callers.end(), allocated_more);
    std::stable_sort(row.callees.begin(), row.callees.end(), allocated_more);
  }
  std::stable_sort(rows.begin(), rows.end(), [](const FunctionUsage& a, const FunctionUsage& b) {
    return a.is_user_code != b.is_user_code ? a.is_user_code : allocated_more(a, b);
  });
  return rows;
}

}  // namespace pagescope
