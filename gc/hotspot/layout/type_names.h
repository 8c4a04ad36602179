#pragma once

#include <string>
#include <string_view>

namespace pagescope::gc::hotspot {

// With the boot loader, it loads the JDK's own classes.
constexpr std::string_view kPlatformLoader = "jdk.internal.loader.ClassLoaders$PlatformClassLoader";
constexpr std::string_view kApplicationLoader = "jdk.internal.loader.ClassLoaders$AppClassLoader";

// From the JVM's java/util/Map$Entry or [[I, or JVMTI's Ljava/lang/String;, to Java's spelling.
std::string java_name(std::string_view internal);

}  // namespace pagescope::gc::hotspot
