package git

import (
	"context"
	"maps"
	"slices"
	"strings"

	"daybook/bot/mask"
)

// Limits on a commit's diff.
const (
	maxDiff       = 2400     // bytes, shared among its main files
	maxDiffLine   = 160      // characters
	maxPatch      = 16 << 10 // bytes of one file's patch that are searched for secrets
	diffBatchSize = 50       // commits to a process, since their paths are its arguments
)

// secretFile matches, in lower case, the files whose purpose or habit it is to hold secrets.
var secretFile = lazyPattern(
	`.*(?:secret|credential|passwd|htpasswd|kubeconfig|service[_-]?account).*`,
	`(?:.*/)?\.(?:ssh|aws|gnupg|kube|docker)/.*`,
	`(?:.*/)?(?:\.env[^/]*|[._](?:npmrc|yarnrc[^/]*|pypirc|netrc|pgpass|s3cfg|dev\.vars)|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*)`,
	`.*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|gpg|asc|ovpn|kdbx|tfvars(?:\.json)?|tfstate[^/]*|properties|ini|cnf|conf)`,
	`(?:.*/)?(?:application|bootstrap|appsettings|database|config|settings|values|vault|auth|tokens?|passwords?|keys)(?:[-_.][^/]*)?\.(?:ya?ml|json|toml|xml|txt)`,
	`(?:.*/)?(?:wp-config\.php|local_settings\.py|web\.config)`,
)

// secretLine matches a line that shows a file to hold secrets, whatever its name:
// part of a key, or of a Kubernetes Secret.
var secretLine = lazyPattern(`.*PRIVATE KEY-----.*`, `.\s*(?:kind: *Secret|stringData:)\s*`, `.\s*[A-Za-z0-9+/]{60,}=*\s*`)

// patch is the start of one file's part of a diff.
type patch struct {
	path   string
	text   strings.Builder
	secret bool
}

// readDiffs returns the patches of each commit's files, in the order given.
func readDiffs(ctx context.Context, f folder, files map[string][]fileChange) map[string][]*patch {
	diffs := map[string][]*patch{}
	for hashes := range slices.Chunk(slices.Sorted(maps.Keys(files)), diffBatchSize) {
		type header struct{ hash, line string }
		wanted := map[header]*patch{}
		var paths, diffable []string
		for _, hash := range hashes {
			for _, c := range files[hash] {
				if c.lines() == 0 || secretFile().MatchString(strings.ToLower(c.path)) || secretFile().MatchString(strings.ToLower(c.oldPath)) {
					continue
				}
				p := &patch{path: c.path}
				wanted[header{hash, "diff --git a/" + c.oldPath + " b/" + c.path}] = p
				diffs[hash], paths = append(diffs[hash], p), append(paths, c.path, c.oldPath)
			}
			if diffs[hash] != nil {
				diffable = append(diffable, hash)
			}
		}
		if len(diffable) == 0 {
			continue
		}
		var hash string
		var current *patch
		// A commit is still work without its diff, so a failure is no error.
		_ = f.stream(ctx, diffable, '\n', func(line string) {
			switch {
			case strings.HasPrefix(line, "\x00"):
				hash, current = line[1:], nil
			case strings.HasPrefix(line, "diff --git "):
				current = wanted[header{hash, line}]
			case current != nil:
				current.add(line)
			}
		}, append(diffTree("--format=%x00%H", "-p", "-U1", "--"), paths...)...)
	}
	return diffs
}

func (p *patch) add(line string) {
	inHunks := p.text.Len() > 0 || strings.HasPrefix(line, "@@")
	if inHunks && p.text.Len() < maxPatch {
		p.secret = p.secret || secretLine().MatchString(line)
		p.text.WriteString(line + "\n")
	}
}

// excerpt gives each patch an even share of what is left of maxDiff. It masks before it cuts,
// since half a secret would no longer be known for one.
func excerpt(patches []*patch) (diff string, masked bool) {
	patches = slices.DeleteFunc(patches, func(p *patch) bool { return p.secret || p.text.Len() == 0 })
	var out strings.Builder
	for n, p := range patches {
		end := out.Len() + (maxDiff-out.Len())/(len(patches)-n)
		text, changed := mask.Text(p.text.String())
		masked = masked || changed
		out.WriteString("+++ " + oneLine(p.path, maxName) + "\n")
		for line := range strings.Lines(text) {
			sign := ""
			if strings.ContainsAny(line[:1], "+- ") {
				sign, line = line[:1], line[1:]
			}
			line = oneLine(line, maxDiffLine)
			if out.Len()+len(line) > end {
				out.WriteString("…\n")
				break
			}
			if line != "" {
				out.WriteString(sign + line + "\n")
			}
		}
	}
	return strings.TrimSuffix(out.String(), "\n"), masked
}
