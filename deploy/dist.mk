# `make dist` fills dist/ with an archive for each platform, a .deb for each Linux one, and SHA256SUMS.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' 2>/dev/null | cut -c2- | grep . || echo 0.0.0)
NFPM ?= go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.43.4

.PHONY: dist fixture
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
	  os=$${platform%/*} arch=$${platform#*/}; name=daybook_$(VERSION)_$${os}_$$arch; \
	  mkdir -p dist/$$name; \
	  CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o dist/$$name/ ./cmd/daybook; \
	  cp -R $(wildcard README*.md CHANGELOG.md LICENSE) app-manifest.yaml docs dist/$$name; \
	  mkdir dist/$$name/deploy; cp -R deploy/feishu deploy/daybook.service dist/$$name/deploy; \
	  if [ $$os = linux ]; then ARCH=$$arch VERSION=$(VERSION) BINARY=dist/$$name/daybook $(NFPM) package -f deploy/deb/nfpm.yaml -p deb -t dist/; fi; \
	  if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
	  rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) daybook_* > SHA256SUMS

# Adds a store and a backup as this version writes them, which every later version must open, and lists its JSON keys: make fixture NAME=v3
fixture:
	test -n "$(NAME)" && test ! -e e2e/testdata/stores/$(NAME)
	DAYBOOK_FIXTURE=testdata/stores/$(NAME) go test -count=1 -run '^Test(WriteFixture|NoStoredKeyChangesWithinAFormat)$$' ./e2e ./flows/migrate
