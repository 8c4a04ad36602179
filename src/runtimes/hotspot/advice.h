// What to change in a program on HotSpot's G1.
#pragma once

#include <optional>
#include <string>

#include "analysis/pages/humongous.h"
#include "analysis/verdict/verdict.h"

namespace pagescope {

// Empty if the JVM has nothing of its own to offer.
std::string java_advice(const Finding& finding, const format::Commit& commit,
                        const std::optional<Humongous>& humongous);

}  // namespace pagescope
