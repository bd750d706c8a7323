//go:build outside

package outside

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	"daybook/adapters/feed/feedtest"
	"daybook/adapters/github"
	"daybook/bot/work"
	"daybook/e2e/fakegithub"
)

// githubSpec is a part of the OpenAPI description in @octokit/openapi.
type githubSpec map[string]any

var githubPaths = []string{
	"/orgs/{org}/repos", "/users/{username}", "/repos/{owner}/{repo}/commits",
	"/repos/{owner}/{repo}/issues", "/repos/{owner}/{repo}/pulls", "/repos/{owner}/{repo}/issues/{issue_number}/timeline",
}

func loadGitHubSpec(t *testing.T) (spec githubSpec) {
	data, err := os.ReadFile(os.Getenv("DAYBOOK_GITHUB_OPENAPI"))
	require.NoError(t, err, "run make -f e2e/github.mk outside-github")
	require.NoError(t, json.Unmarshal(data, &spec))
	return spec
}

// at walks down from a node, following references.
func (root githubSpec) at(node any, names ...string) githubSpec {
	found, _ := node.(map[string]any)
	if ref, ok := found["$ref"].(string); ok {
		found = root.at(map[string]any(root), strings.Split(ref, "/")[1:]...)
	}
	if len(names) == 0 {
		return found
	}
	return root.at(found[names[0]], names[1:]...)
}

func (root githubSpec) operation(path string, names ...string) githubSpec {
	return root.at(root["paths"], append([]string{path, "get"}, names...)...)
}

// githubClosed turns OpenAPI 3.0 into JSON Schema under which a field may be left out but none invented.
func githubClosed(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			githubClosed(child)
		}
	case map[string]any:
		if _, isList := node["required"].([]any); isList {
			delete(node, "required")
		}
		if kind, typed := node["type"].(string); typed && node["nullable"] == true {
			node["type"] = []any{kind, "null"}
		}
		if options, ok := node["oneOf"]; ok {
			node["anyOf"] = options
			delete(node, "oneOf")
		}
		if _, ok := node["properties"]; ok && node["type"] != nil {
			node["additionalProperties"] = false
		}
		for _, child := range node {
			githubClosed(child)
		}
	}
}

func TestGitHubFakeAndCallsMatchTheDescription(t *testing.T) {
	spec, clock := loadGitHubSpec(t), &feedtest.Clock{}
	githubClosed(spec.at(spec["components"])["schemas"])
	githubClosed(spec["paths"])
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource("spec.json", map[string]any(spec)))

	fake, mux := fakegithub.New(clock.Now), http.NewServeMux()
	var called sync.Map
	for _, path := range githubPaths {
		schema, err := compiler.Compile("spec.json#/paths/" + strings.ReplaceAll(path, "/", "~1") + "/get/responses/200/content/application~1json/schema")
		require.NoError(t, err)
		require.Error(t, schema.Validate([]any{map[string]any{"invented": true}}), "the check has teeth")
		parameters := map[string]githubSpec{}
		for _, p := range spec.operation(path)["parameters"].([]any) {
			parameters[spec.at(p)["name"].(string)] = spec.at(p, "schema")
		}
		mux.HandleFunc("GET /api/v3"+path, func(w http.ResponseWriter, r *http.Request) {
			called.Store(path, true)
			for name, values := range r.URL.Query() {
				if assert.Contains(t, parameters, name, path) && parameters[name]["enum"] != nil {
					assert.Contains(t, parameters[name]["enum"], values[0], path)
				}
			}
			answer := httptest.NewRecorder()
			fake.ServeHTTP(answer, r)
			var body any
			assert.NoError(t, json.Unmarshal(answer.Body.Bytes(), &body))
			assert.NoError(t, schema.Validate(body), path)
			maps.Copy(w.Header(), answer.Header())
			_, _ = w.Write(answer.Body.Bytes())
		})
	}
	repo := fake.Repo("acme/api")
	repo.Issue("li", "Refunds fail", "mei").Comment("mei", "Seen").Decline("mei")
	repo.Pull("mei", "Retry", "Fixes #1", "retry", "aaa").Review("li", "pending", "").Review("li", "approved", "Good").Merge("li", "bbb")
	service, err := github.New(clock.Serve(t, mux, fakegithub.Token))
	require.NoError(t, err)
	for _, name := range []string{"acme", "acme/api"} {
		source := feed.New(service, feed.Options{Now: clock.Now}).Source(name)
		assert.Len(t, feedtest.Read(t, source, clock.Query(work.Identity{Accounts: map[string]string{"github": "mei"}}, 0)), 4)
	}
	for _, path := range githubPaths {
		_, ok := called.Load(path)
		assert.True(t, ok, path)
	}
}

func TestGitHubsOwnExamplesAreRead(t *testing.T) {
	spec, mux := loadGitHubSpec(t), http.NewServeMux()
	for _, path := range githubPaths {
		examples := spec.operation(path, "responses", "200", "content", "application/json", "examples")
		example := spec.at(examples[slices.Sorted(maps.Keys(examples))[0]])["value"]
		mux.HandleFunc("GET /api/v3"+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			assert.NoError(t, json.NewEncoder(w).Encode(example))
		})
	}
	clock := &feedtest.Clock{}
	clock.Pass(time.Date(2011, 4, 22, 20, 0, 0, 0, time.UTC).Sub(clock.Now()))
	service, err := github.New(clock.Serve(t, mux, fakegithub.Token))
	require.NoError(t, err)
	source := feed.New(service, feed.Options{Now: clock.Now}).Source("octocat")
	found := feedtest.Read(t, source, clock.Query(work.Identity{Emails: []string{"support@github.com"}}, 0))
	require.ElementsMatch(t, []string{"13:33 open_work #1347 open", "13:33 request_opened #1347"}, feedtest.Lines(found))
	assert.Equal(t, []string{"Found a bug", "Hello-World"}, []string{found[1].Title, found[1].Project})
}
