# Checks the GitHub adapter and its fake against GitHub's own description of its API. Needs npm.
.PHONY: outside-github
outside: outside-github
outside-github:
	set -e; dir=$$(mktemp -d); trap 'rm -rf "$$dir"' EXIT; \
	(cd "$$dir" && npm pack --silent @octokit/openapi@23.0.2 && tar xzf *.tgz package/generated/api.github.com.json); \
	DAYBOOK_GITHUB_OPENAPI="$$dir/package/generated/api.github.com.json" go test -tags outside -count=1 -run GitHub ./e2e/outside
