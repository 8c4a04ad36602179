#include "export/pprof.h"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <map>
#include <protozero/pbf_builder.hpp>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "text/escape.h"

namespace pagescope {
namespace {

using protozero::pbf_builder;
using Tag = protozero::pbf_tag_type;

// The messages and field numbers of profile.proto.
enum class Profile : Tag {
  sample_type = 1,
  sample = 2,
  mapping = 3,
  location = 4,
  function = 5,
  string_table = 6,
  time_nanos = 9,
  duration_nanos = 10,
  comment = 13,
  default_sample_type = 14,
};
enum class ValueType : Tag { type = 1, unit = 2 };
enum class Sample : Tag { location_id = 1, value = 2, label = 3 };
enum class Label : Tag { key = 1, text = 2 };
enum class Mapping : Tag { id = 1, filename = 5, has_functions = 7 };
enum class Location : Tag { id = 1, mapping_id = 2, line = 4 };
enum class Line : Tag { function_id = 1, line = 2 };
enum class Function : Tag { id = 1, name = 2, filename = 4 };

constexpr uint64_t kOnlyMapping = 1;

class ProfileWriter {
 public:
  ProfileWriter() { string_index(""); }

  void add_sample_type(const std::string& type, const std::string& unit) {
    const uint64_t type_index = string_index(type);
    const uint64_t unit_index = string_index(unit);
    pbf_builder<ValueType> value_type(profile_, Profile::sample_type);
    value_type.add_uint64(ValueType::type, type_index);
    value_type.add_uint64(ValueType::unit, unit_index);
  }

  // Without a mapping that has its functions already, pprof would look for a binary.
  void describe(const format::Process& process, uint64_t time_us) {
    if (process.started_unix_ms)
      profile_.add_uint64(Profile::time_nanos, (process.started_unix_ms * 1000 + time_us) * 1000);
    const uint64_t runtime = string_index(process.runtime);
    pbf_builder<Mapping> mapping(profile_, Profile::mapping);
    mapping.add_uint64(Mapping::id, kOnlyMapping);
    mapping.add_uint64(Mapping::filename, runtime);
    mapping.add_bool(Mapping::has_functions, true);
  }

  void add_comment(const std::string& text) {
    profile_.add_uint64(Profile::comment, string_index(text));
  }

  void describe_sampling(uint64_t duration_us, const std::string& default_type) {
    profile_.add_uint64(Profile::duration_nanos, duration_us * 1000);
    profile_.add_uint64(Profile::default_sample_type, string_index(default_type));
  }

  void add_sample(const std::vector<StackFrame>& frames, std::array<uint64_t, 2> values,
                  const std::map<std::string, std::string>& labels = {}) {
    std::vector<uint64_t> leaf_first;
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame)
      leaf_first.push_back(location_id(*frame));
    std::map<uint64_t, uint64_t> label_indices;
    for (const auto& [key, text] : labels) label_indices[string_index(key)] = string_index(text);
    pbf_builder<Sample> sample(profile_, Profile::sample);
    sample.add_packed_uint64(Sample::location_id, leaf_first.begin(), leaf_first.end());
    sample.add_packed_uint64(Sample::value, values.begin(), values.end());
    for (const auto& [key, text] : label_indices) {
      pbf_builder<Label> label(sample, Sample::label);
      label.add_uint64(Label::key, key);
      label.add_uint64(Label::text, text);
    }
  }

  const std::string& bytes() const { return bytes_; }

 private:
  // These three write an entry on first use, so no other message may be open.
  uint64_t string_index(const std::string& text) {
    const auto [entry, is_new] = strings_.try_emplace(text, strings_.size());
    if (is_new) profile_.add_string(Profile::string_table, printable(text));
    return entry->second;
  }

  // With a system_name, pprof would take the name for C++ and strip its brackets.
  uint64_t function_id(const StackFrame& frame) {
    const uint64_t name = string_index(frame.name);
    const uint64_t file = string_index(frame.file);
    const auto [entry, is_new] = functions_.try_emplace({name, file}, functions_.size() + 1);
    if (is_new) {
      pbf_builder<Function> function(profile_, Profile::function);
      function.add_uint64(Function::id, entry->second);
      function.add_uint64(Function::name, name);
      function.add_uint64(Function::filename, file);
    }
    return entry->second;
  }

  uint64_t location_id(const StackFrame& frame) {
    const uint64_t function = function_id(frame);
    const auto [entry, is_new] =
        locations_.try_emplace({function, frame.line}, locations_.size() + 1);
    if (is_new) {
      pbf_builder<Location> location(profile_, Profile::location);
      location.add_uint64(Location::id, entry->second);
      location.add_uint64(Location::mapping_id, kOnlyMapping);
      pbf_builder<Line> line(location, Location::line);
      line.add_uint64(Line::function_id, function);
      line.add_uint64(Line::line, frame.line);
    }
    return entry->second;
  }

  std::string bytes_;
  pbf_builder<Profile> profile_{bytes_};
  std::map<std::string, uint64_t> strings_;
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> functions_;
  std::map<std::pair<uint64_t, uint32_t>, uint64_t> locations_;
};

std::string gzip(std::string bytes) {
  constexpr int kWindowWithGzipHeader = MAX_WBITS + 16;
  constexpr int kDefaultMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindowWithGzipHeader,
                   kDefaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    throw Error("there is not enough memory to compress the profile");
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const bool whole = deflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_in == bytes.size();
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (!whole) throw Error("the profile is over 4 GiB; try --stacks holders");
  return packed;
}

}  // namespace

void export_pprof(const ExportRequest& request, Output& output) {
  ProfileWriter profile;
  // pprof shows the last type by default.
  profile.add_sample_type("objects", "count");
  profile.add_sample_type(fmt::format("{}_bytes", name_of(request.measure)), "bytes");
  profile.describe(request.origin.process, request.origin.commit.time_us);
  if (const auto note = sampling_note(request)) profile.add_comment(*note);
  for (const WeightedStack& stack : stacks_of(request.snapshot, request.measure, request.source))
    profile.add_sample(stack.frames, {stack.count, stack.bytes});
  output.write(gzip(profile.bytes()));
}

void export_pprof(const TimeRequest& request, Output& output) {
  const TimeProfile& time = request.selection.profile;
  const SampledCalls calls(time);
  ProfileWriter profile;
  profile.add_sample_type("samples", "count");
  profile.add_sample_type(time.mode, time.counts_faults() ? "count" : "microseconds");
  const TimeFocus& focus = request.selection.focus;
  const uint64_t start_us = std::max(time.start_us, focus.from_us);
  profile.describe(request.process, start_us);
  profile.describe_sampling(std::max(start_us, std::min(time.end_us, focus.to_us)) - start_us,
                            "samples");
  std::map<std::tuple<uint32_t, uint32_t, Activity>, uint64_t> counts;
  request.selection.for_each([&](const TimeSample& sample) {
    counts[{sample.thread, sample.stack, sample.activity}] += sample.count;
  });
  for (const auto& [key, count] : counts) {
    const auto& [thread, stack, activity] = key;
    profile.add_sample(calls.frames_of(stack, activity), {count, count * time.interval},
                       {{"thread", time.threads[thread].name},
                        {"thread_id", std::to_string(time.threads[thread].id)},
                        {"activity", name_of(activity)}});
  }
  output.write(gzip(profile.bytes()));
}

}  // namespace pagescope
