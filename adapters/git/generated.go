package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
)

// generatedPath matches, in lower case, the files that tools write or that are copied in from elsewhere.
var generatedPath = lazyPattern(
	`(?:.*/)?(?:vendor|node_modules|bower_components|third[_-]?party|pods|\.yarn|dist|__snapshots__|__generated__|generated|[^/]*-snapshots)/.*`,
	`.*(?:\.lock|\.lockb|\.lockfile|[-.]lock\.(?:json|ya?ml|hcl))`,
	`(?:.*/)?(?:go\.sum|go\.work\.sum|npm-shrinkwrap\.json|package\.resolved|zz_generated[^/]*|[^/]*swagger\.(?:json|ya?ml))`,
	`.*(?:[.-]min\.(?:m?js|css)|\.bundle\.js|\.(?:m?js|css|ts)\.map|\.snap|\.golden|\.ambr|[_.]snapshot\.json)`,
	`.*(?:\.pb\.(?:go|gw\.go|cc|h)|_pb2(?:_grpc)?\.pyi?|[._](?:gen|generated)\.[a-z]+|\.(?:g|freezed)\.dart|\.designer\.cs|\.y\.go)`,
)

// Limits on the .gitattributes files that are read for one commit.
const maxAttributeFiles, maxAttributeRules = 200, 500

// attributeRule is a line of .gitattributes that sets or clears linguist-generated or linguist-vendored.
type attributeRule struct {
	pattern   *regexp.Regexp // for paths below the file's folder
	generated bool
}

// attributes holds the rules of each .gitattributes file, by "COMMIT:PATH".
type attributes map[string][]attributeRule

// attributeFiles are the .gitattributes that could speak of a file, nearest first.
func attributeFiles(file string) (names []string) {
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		names = append(names, dir+"/.gitattributes")
	}
	return append(names, ".gitattributes")
}

// generated lets the nearest file's last matching rule decide, as git does, and otherwise goes by the name.
func (a attributes) generated(hash, file string) bool {
	for _, name := range attributeFiles(file) {
		below := strings.TrimPrefix(file, strings.TrimSuffix(name, ".gitattributes"))
		for _, rule := range slices.Backward(a[hash+":"+name]) {
			if rule.pattern.MatchString(below) {
				return rule.generated
			}
		}
	}
	return generatedPath().MatchString(strings.ToLower(file))
}

// readAttributes reads each commit's own .gitattributes, which "git check-attr" can do only from git 2.40.
// Those that a partial clone lacks are left out.
func readAttributes(ctx context.Context, f folder, changed map[string][]fileChange) attributes {
	var wanted []string
	for hash, files := range changed {
		seen := map[string]bool{}
		for _, file := range files {
			for _, name := range slices.Backward(attributeFiles(file.path)) {
				if !seen[name] && len(seen) < maxAttributeFiles && !strings.Contains(name, "\n") {
					seen[name] = true
					wanted = append(wanted, hash+":"+name)
				}
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	cmd := f.command(ctx, "cat-file", "--buffer", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(strings.Join(wanted, "\n") + "\n")
	output, _ := cmd.Output()
	out := bufio.NewReader(bytes.NewReader(output))
	found, parsed := attributes{}, map[string][]attributeRule{}
	for _, name := range wanted {
		header, _ := out.ReadString('\n')
		var size int
		if strings.HasPrefix(header, name) { // "NAME missing"
			continue
		}
		if _, err := fmt.Sscan(header, &size); err != nil {
			break
		}
		content := make([]byte, size+1)
		_, _ = io.ReadFull(out, content)
		if _, known := parsed[string(content)]; !known {
			parsed[string(content)] = parseAttributes(string(content))
		}
		found[name] = parsed[string(content)]
	}
	return found
}

func parseAttributes(content string) (rules []attributeRule) {
	for line := range strings.Lines(content) {
		fields := strings.Fields(line)
		if len(fields) < 2 || strings.HasPrefix(fields[0], "#") || len(rules) >= maxAttributeRules {
			continue
		}
		for _, attribute := range fields[1:] {
			name, value, _ := strings.Cut(strings.TrimLeft(attribute, "-!"), "=")
			if name != "linguist-generated" && name != "linguist-vendored" {
				continue
			}
			if pattern, err := compileGlob(fields[0]); err == nil {
				rules = append(rules, attributeRule{pattern, strings.HasPrefix(attribute, name) && value != "false"})
			}
		}
	}
	return rules
}

// compileGlob translates a pattern of .gitattributes. One without a slash matches in any folder.
func compileGlob(glob string) (*regexp.Regexp, error) {
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	wildcards := strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\[!`, `[^`, `\[`, `[`, `\]`, `]`)
	return regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(strings.TrimPrefix(glob, "/"))) + "$")
}
