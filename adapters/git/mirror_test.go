package git_test

import (
	"encoding/base64"
	"encoding/pem"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/e2e/gitrepo"
	"daybook/store/retry"
)

const token = "s3cret/token#0123456789"

// forge serves a repository at /shop to whoever has the token.
func forge(t *testing.T, r *gitrepo.Repo) http.HandlerFunc {
	program, err := exec.LookPath("git")
	require.NoError(t, err)
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.Dir), "GIT_HTTP_EXPORT_ALL=1"}}
	return func(w http.ResponseWriter, req *http.Request) {
		if _, password, _ := req.BasicAuth(); password != token {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, req)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func eager(t *testing.T) git.Options {
	return git.Options{Cache: t.TempDir(), FetchEvery: time.Nanosecond}
}

func withToken(t *testing.T, server *httptest.Server, c git.Credential) git.Options {
	opts := eager(t)
	opts.Hosts = map[string]git.Credential{server.Listener.Addr().String(): c}
	return opts
}

func worked(t *testing.T) *gitrepo.Repo {
	r := started(t)
	r.Commit(commit{At: march(10, 9), Branch: "pay", Message: "Work"})
	return r
}

func TestAMirrorFollowsItsRemote(t *testing.T) {
	t.Parallel()
	r := worked(t)
	server := serve(t, forge(t, r))
	opts := withToken(t, server, git.Credential{Token: token})
	var heard []string
	opts.Progress = func(repo, status string) { heard = append(heard, repo+":"+status) }
	source := git.New(server.URL+"/shop", opts)
	assert.Equal(t, []string{"Work @pay"}, summary(ask(t, source, tenth(li))))
	assert.Equal(t, []string{"shop:cloning", "shop:"}, []string{heard[0], heard[len(heard)-1]})

	r.Git("branch", "-D", "pay")
	hash := r.Commit(commit{At: march(10, 10), Branch: "pay/again", Message: "Again"})
	found := ask(t, source, tenth(li))
	assert.Equal(t, []string{"Again @pay/again"}, summary(found))
	assert.Equal(t, server.URL+"/shop/commit/"+hash, found[0].URL)

	server.Close()
	stale, err := source.Evidence(t.Context(), tenth(li))
	assert.EqualError(t, err, "127.0.0.1 could not be reached")
	assert.Equal(t, retry.KindTransient, retry.AdviceOf(err).Kind)
	assert.Equal(t, found, stale)
}

func TestFetchesAreSpacedOut(t *testing.T) {
	t.Parallel()
	r := worked(t)
	source := git.New("file://"+r.Dir, git.Options{Cache: t.TempDir(), FetchEvery: time.Hour})
	before := ask(t, source, tenth(li))
	r.Commit(commit{At: march(10, 10)})
	assert.Equal(t, before, ask(t, source, tenth(li)))
}

func TestTokensStayOutOfArgumentsFilesAndErrors(t *testing.T) {
	server := serve(t, forge(t, worked(t)))
	opts := eager(t)
	program, err := exec.LookPath("git")
	require.NoError(t, err)
	write(t, filepath.Join(opts.Cache, "git"), "#!/bin/sh\necho \"$@\" >>"+opts.Cache+"/arguments\nexec "+program+" \"$@\"\n")
	write(t, filepath.Join(opts.Cache, "config"), "[credential]\nhelper = store --file "+opts.Cache+"/stored\n")
	t.Setenv("PATH", opts.Cache+":"+os.Getenv("PATH"))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(opts.Cache, "config"))
	t.Setenv("GIT_TRACE_CURL", filepath.Join(opts.Cache, "trace"))
	t.Setenv("GIT_TRACE_REDACT", "0")
	at := func(userinfo, path string) *git.Repo {
		return git.New("http://"+userinfo+"@"+server.Listener.Addr().String()+path, opts)
	}

	for _, userinfo := range []string{"li:" + token, "li:s3cret%2Ftoken%230123456789"} {
		assert.Equal(t, "shop", at(userinfo, "/shop").Name())
		found := ask(t, at(userinfo, "/shop"), tenth(li))
		require.Len(t, found, 1)
		assert.NotContains(t, found[0].URL, "s3cret")
	}
	_, err = at("li:s3cret-old", "/shop").Evidence(t.Context(), tenth(li))
	assert.EqualError(t, err, "127.0.0.1 refused access to shop")
	assert.Equal(t, retry.KindNeedsOperator, retry.AdviceOf(err).Kind)
	_, err = at("li:"+token, "/other").Evidence(t.Context(), tenth(li))
	assert.EqualError(t, err, "127.0.0.1 has no repository other")

	assert.FileExists(t, filepath.Join(opts.Cache, "arguments"))
	require.NoError(t, filepath.WalkDir(opts.Cache, func(path string, _ os.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		assert.NotContains(t, path+string(content), "s3cret")
		assert.NotContains(t, string(content), base64.StdEncoding.EncodeToString([]byte("li:"+token)))
		return nil
	}))
}

func TestARedirectKeepsTheTokenOnItsHost(t *testing.T) {
	t.Parallel()
	inner := forge(t, worked(t))
	var leaked atomic.Bool
	stranger := serve(t, func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Authorization") != "" {
			leaked.Store(true)
		}
		if req.Method == http.MethodGet {
			req.SetBasicAuth("", token)
		}
		inner(w, req)
	})
	server := serve(t, func(w http.ResponseWriter, req *http.Request) {
		if rest, ok := strings.CutPrefix(req.URL.RequestURI(), "/renamed"); ok {
			http.Redirect(w, req, "/shop"+rest, http.StatusMovedPermanently)
		} else if rest, ok := strings.CutPrefix(req.URL.RequestURI(), "/moved"); ok {
			http.Redirect(w, req, stranger.URL+"/shop"+rest, http.StatusFound)
		} else {
			inner(w, req)
		}
	})
	opts := withToken(t, server, git.Credential{Token: token})
	assert.Len(t, ask(t, git.New(server.URL+"/renamed", opts), tenth(li)), 1)
	_, err := git.New(server.URL+"/moved", opts).Evidence(t.Context(), tenth(li))
	assert.Error(t, err)
	assert.False(t, leaked.Load())
}

func TestAPrivateCertificateAuthority(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(forge(t, worked(t)))
	defer server.Close()
	credential := git.Credential{Token: token}
	check := git.New(server.URL+"/shop", withToken(t, server, credential)).Check(t.Context())[0]
	assert.Equal(t, "the certificate of 127.0.0.1 is not trusted", check.Problem)
	credential.CAFile = filepath.Join(t.TempDir(), "ca.pem")
	write(t, credential.CAFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	assert.Len(t, ask(t, git.New(server.URL+"/shop", withToken(t, server, credential)), tenth(li)), 1)
}

func TestTheUsersCredentialHelperAndSSHStillWork(t *testing.T) {
	r, dir := worked(t), t.TempDir()
	server := serve(t, forge(t, r))
	write(t, filepath.Join(dir, "helper"), "#!/bin/sh\necho 'password="+token+"'\n")
	write(t, filepath.Join(dir, "config"), "[credential]\nhelper = "+dir+"/helper\n")
	write(t, filepath.Join(dir, "ssh"), "#!/bin/sh\nexec git upload-pack "+r.Dir+"\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(dir, "config"))
	t.Setenv("GIT_SSH_COMMAND", filepath.Join(dir, "ssh"))
	for _, location := range []string{strings.Replace(server.URL, "//", "//li@", 1) + "/shop", "git@localhost:acme/shop.git"} {
		assert.Len(t, ask(t, git.New(location, eager(t)), tenth(li)), 1, location)
	}
}

func TestABrokenMirrorIsRemade(t *testing.T) {
	t.Parallel()
	r := worked(t)
	for _, broken := range []string{"HEAD", "config", "packed-refs", "objects/pack/*.pack"} {
		opts := eager(t)
		want := ask(t, git.New("file://"+r.Dir, opts), tenth(li))
		paths, _ := filepath.Glob(filepath.Join(opts.Cache, "*.git", broken))
		require.Len(t, paths, 1)
		require.NoError(t, os.Remove(paths[0]))
		write(t, paths[0], "[rubbish")
		assert.Equal(t, want, ask(t, git.New("file://"+r.Dir, opts), tenth(li)), broken)
	}
	opts := git.Options{Cache: t.TempDir(), FetchEvery: time.Hour}
	running := git.New("file://"+r.Dir, opts)
	want := ask(t, running, tenth(li))
	require.NoError(t, os.RemoveAll(opts.Cache))
	assert.Equal(t, want, ask(t, running, tenth(li)), "deleted while running")
}

func TestALocationIsNeverACommand(t *testing.T) {
	t.Parallel()
	ran := filepath.Join(t.TempDir(), "ran")
	for _, location := range []string{
		"--upload-pack=touch " + ran, "ext::touch " + ran, "ext::touch " + ran + " x://y", "ssh://-oProxyCommand=true/x", "ftp://localhost/x",
		"https:/li:s3cret@localhost/shop", "li:s3cret@localhost/shop", "https://li:s3cret@local host/shop",
	} {
		source := git.New(location, eager(t))
		_, err := source.Evidence(t.Context(), tenth(li))
		require.Error(t, err, location)
		assert.Equal(t, retry.KindNeedsOperator, retry.AdviceOf(err).Kind, location)
		assert.NotContains(t, source.Name()+err.Error(), "s3cret")
	}
	assert.NoFileExists(t, ran)
}
