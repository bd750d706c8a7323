package git

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// transport runs the git commands that talk to a remote. Unlike reading, it keeps the
// user's configuration, for its credential helpers, proxies and ssh settings.
type transport struct {
	origin     remote
	credential Credential
	progress   func(status string)
}

func newTransport(origin remote, hosts map[string]Credential, progress func(string)) transport {
	c := cmp.Or(hosts[origin.authority()], hosts[origin.host])
	switch {
	case !origin.overHTTP():
		c = Credential{}
	case origin.secret != "":
		c.User, c.Token = origin.user, origin.secret
	case len(origin.user) >= tokenLength && !strings.Contains(origin.user, "@"):
		c.Token = origin.user
	default:
		c.User = cmp.Or(c.User, origin.user)
	}
	c.Token = strings.TrimSpace(c.Token)
	if c.Token != "" {
		c.User = cmp.Or(c.User, "oauth2")
	}
	return transport{origin, c, progress}
}

const protocols = "https:http:ssh:git:file"

func (r remote) supported() error {
	if !slices.Contains(strings.Split(protocols, ":"), r.scheme) || strings.HasPrefix(r.host, "-") {
		return needsOperator("this is not an https, ssh or file address of a repository", "Copy the address that the forge gives for cloning.")
	}
	return nil
}

// run sends the token with every request. Git would carry such a header along a redirect to
// any host, so after a redirect it tries again with a helper that answers this host alone.
func (t transport) run(ctx context.Context, args ...string) error {
	site := t.origin.scheme + "://" + t.origin.authority()
	var settings []string
	if t.credential.Token != "" {
		settings = []string{"credential.helper=", "http.followRedirects=false", "http." + site + "/.extraHeader=Authorization: Basic " + t.basic()}
	} else if t.credential.User != "" {
		settings = []string{"credential." + site + ".username=" + t.credential.User}
	}
	stderr, err := t.attempt(ctx, args, settings)
	if err != nil && t.credential.Token != "" && strings.Contains(stderr, "returned error: 30") {
		stderr, err = t.attempt(ctx, args,
			[]string{"credential.helper=", "credential." + site + `.helper=!printf 'username=%s\npassword=%s\n' "$DAYBOOK_GIT_USER" "$DAYBOOK_GIT_TOKEN" #`},
			"DAYBOOK_GIT_USER="+t.credential.User, "DAYBOOK_GIT_TOKEN="+t.credential.Token)
	}
	if err != nil {
		return t.explain(err, stderr)
	}
	return nil
}

func (t transport) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(t.credential.User + ":" + t.credential.Token))
}

// attempt passes settings through the environment, where other users cannot see them.
func (t transport) attempt(ctx context.Context, args, settings []string, env ...string) (stderr string, err error) {
	settings = append(settings, "core.hooksPath="+os.DevNull, "core.fsmonitor=false", "clone.defaultRemoteName=origin",
		"http.lowSpeedLimit=1", "http.lowSpeedTime=60")
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value))
		count++
	}
	env = append(env, fmt.Sprint("GIT_CONFIG_COUNT=", count), "GIT_ALLOW_PROTOCOL="+protocols, "GCM_INTERACTIVE=never")
	if t.credential.CAFile != "" {
		env = append(env, "GIT_SSL_CAINFO="+t.credential.CAFile)
	}
	output := &progressWriter{progress: t.progress}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env = append(environment(append(userConfig(), "GIT_SSH", "GIT_SSL_", "GIT_ASKPASS=", "GIT_PROXY_")...), env...)
	cmd.Stderr, cmd.WaitDelay = output, time.Second
	err = cmd.Run()
	if cmd.ProcessState != nil && cmd.ProcessState.Success() {
		err = nil // ssh may leave a shared connection holding the pipe open
	}
	return string(output.tail), err
}

// explain names the cause in Daybook's own words where it can. A problem is the remote's
// or the network's fault; any other error may be the mirror's.
func (t transport) explain(err error, stderr string) error {
	lower := strings.ToLower(stderr)
	says := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
	}
	host := cmp.Or(t.origin.host, "this machine")
	switch {
	case says("authentication failed", "could not read username", "could not read password", "error: 401", "error: 403", "permission denied ("):
		return needsOperator(host+" refused access to "+t.origin.path, "Give Daybook a token or ssh key that may read the repository.")
	case says("host key verification failed"):
		return needsOperator("the ssh key of "+host+" is not known", "Add it to known_hosts for the user who runs Daybook.")
	case says("certificate"):
		return needsOperator("the certificate of "+host+" is not trusted", "Set ca_file to the authority that signed it.")
	case says("' not found", "repository not found", "could not be found", "does not appear to be a git repository"):
		return needsOperator(host+" has no repository "+t.origin.path, "Check the address, and that the token or key may see it.")
	case says("unable to access", "unable to connect", "unable to look up", "could not read from remote", "rpc failed", "early eof"):
		return problem{host + " could not be reached", "Check the address, the network and the server."}
	}
	if t.credential.Token != "" {
		stderr = strings.NewReplacer(t.credential.Token, "***", t.basic(), "***").Replace(stderr)
	}
	return failure(err, stderr)
}

// progressWriter reports how much git has received, and keeps the end of all that it says.
type progressWriter struct {
	progress func(string)
	tail     []byte
}

func (w *progressWriter) Write(p []byte) (int, error) {
	const label = "Receiving objects:"
	if at := bytes.LastIndex(p, []byte(label)); at >= 0 {
		var percent int
		if _, err := fmt.Sscanf(string(p[at:]), label+" %d%%", &percent); err == nil {
			w.progress(fmt.Sprintf("cloning %d%%", percent))
		}
	}
	w.tail = append(w.tail, p...)
	w.tail = w.tail[max(len(w.tail)-8<<10, 0):]
	return len(p), nil
}
