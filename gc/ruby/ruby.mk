# The CRuby adapter. It uses no header of Ruby's, so it is built whether or not there is a Ruby.
RUBY_FILES := $(patsubst gc/ruby/lib/%,$(LIB)/ruby/%,$(shell find gc/ruby/lib -name '*.rb'))

all: $(LIB)/ruby/pagescope/native.so $(RUBY_FILES)

$(LIB)/ruby/pagescope/native.so: $(call objects_under,gc/ruby) $(RECORDER) $(COMMON) gc/adapter.map
	$(call link,$(ADAPTER_FLAGS))

$(LIB)/ruby/%.rb: gc/ruby/lib/%.rb
	@install -D -m 644 $< $@
