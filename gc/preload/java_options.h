/* Whether the JVM that is about to start would refuse an agent. */
#pragma once

/* Why it would, as in "it writes a class archive"; or NULL. It looks at the launcher's arguments,
 * at the variables that the JVM reads options from, and at the files of options that they name. */
const char* why_java_refuses_agents(int argc, char** argv, int is_tool);
