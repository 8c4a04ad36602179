#include <gtest/gtest.h>

#include "recorder/output/capture_file.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

namespace fs = std::filesystem;

class CaptureFile : public testing::TestWithParam<gc::Publish> {};

TEST_P(CaptureFile, IsPrivateWhateverTheUmaskOrTheFileThatItReplaces) {
  const Scratch scratch;
  const mode_t mask = umask(0);
  for (const std::string& path :
       {scratch.path("new.pgs"), scratch.write("old.pgs", format::encode_file_header())}) {
    gc::CaptureFile(path, GetParam()).close(format::encode_file_header());
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  }
  umask(mask);
}

TEST_P(CaptureFile, NeverReplacesAFileOfAnotherKind) {
  const Scratch scratch;
  fs::create_symlink(scratch.write("app.jl", "main()"), scratch.path("link.pgs"));
  for (const char* name : {"app.jl", "link.pgs"})
    EXPECT_THROW(gc::CaptureFile(scratch.path(name), GetParam()), Error);
  EXPECT_EQ(scratch.read("app.jl"), "main()");
}

INSTANTIATE_TEST_SUITE_P(EitherWay, CaptureFile,
                         testing::Values(gc::Publish::as_written, gc::Publish::when_whole));

}  // namespace
}  // namespace pagescope::test
