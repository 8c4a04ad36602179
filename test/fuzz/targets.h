// libFuzzer's entry points, which the unit tests call too. Bad input must get an error that is
// meant for the user: any other exception escapes, as a finding.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {
int fuzz_capture(const uint8_t* data, size_t size);
int fuzz_page_profile(const uint8_t* data, size_t size);
int fuzz_settings(const uint8_t* data, size_t size);
}
