# The npm packages of the tests and the lint. Building needs no Node.
NODE_MODULES := node_modules/.package-lock.json

$(NODE_MODULES): package.json package-lock.json
	@echo "  NPM  node_modules"
	@scripts/with-node npm ci --loglevel=error >/dev/null
	@touch $@

test test-all lint-javascript lint-types: $(NODE_MODULES)
