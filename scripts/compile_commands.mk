# `make compile_commands.json` lists how each source file is compiled, for editors and analysers.
COMMAND_ENTRIES = $(call objects_under,gc src) $(call objects,gc/preload/*.c gc/attach/*.c)

.PHONY: compile_commands.json command-entries
compile_commands.json:
	@rm -rf $(BUILD)/commands
	@$(MAKE) -s command-entries BUILD=$(BUILD)/commands INSTALL_PACKAGES=no \
	  CC='scripts/list-command $(CC)' CXX='scripts/list-command $(CXX)' >/dev/null
	@{ echo '['; find $(BUILD)/commands -name '*.o' | sort | xargs cat | sed '$$!s/$$/,/'; echo ']'; } >$@
command-entries: $(COMMAND_ENTRIES)
