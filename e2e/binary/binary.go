// Package binary runs the built `daybook serve` as a process of its own, against the fakes.
package binary

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"daybook/adapters/feishu"
	"daybook/adapters/slack"
	"daybook/bot/work"
	"daybook/e2e/fakemodel"
)

// Config is the part of daybook.yaml that a test chooses. Unless More says otherwise,
// every routine is off, and it is about 11:00 on a working day.
type Config struct {
	Store  string         `yaml:"store,omitempty"` // by default, a folder beside the file
	Slack  *slack.Config  `yaml:"slack,omitempty"`
	Feishu *feishu.Config `yaml:"feishu,omitempty"`
	Teams  []Team         `yaml:"teams"`

	Model *fakemodel.Server `yaml:"-"`
	// More holds any other top-level keys.
	More map[string]any `yaml:"-"`
}

// Team is one entry of teams.
type Team struct {
	Name    string         `yaml:"name"`
	Channel work.ChannelID `yaml:"channel"`
	Git     []string       `yaml:"git,omitempty"`
	More    map[string]any `yaml:",inline"`
}

// Installation is a folder with a configuration. Several processes of one are replicas.
type Installation struct {
	Dir string
	// Program is $DAYBOOK_BINARY, or else a build of this checkout.
	Program string

	t testing.TB
}

// Install builds the program, once for all tests, and writes its configuration.
func Install(t testing.TB, config Config) *Installation {
	t.Helper()
	program, err := build()
	require.NoError(t, err)
	keys := map[string]any{"listen": "127.0.0.1:0", "week": "Mon-Sun", "zone": Zone()}
	for _, routine := range work.Routines() {
		keys[string(routine)] = "off"
	}
	if config.Model != nil {
		keys["model"] = map[string]string{"url": config.Model.URL, "name": fakemodel.Name}
	}
	for key, value := range config.More {
		keys[key] = value
	}
	text, err := yaml.Marshal(struct {
		Config `yaml:",inline"`
		Keys   map[string]any `yaml:",inline"`
	}{config, keys})
	require.NoError(t, err)
	in := &Installation{Dir: t.TempDir(), Program: program, t: t}
	require.NoError(t, os.WriteFile(filepath.Join(in.Dir, "daybook.yaml"), text, 0o600))
	return in
}

// Zone is a zone in which it is now between 11:00 and noon.
func Zone() string { return fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-11) }

// Command is the program with arguments, in the installation's folder and with none of the user's settings.
func (in *Installation) Command(args ...string) *exec.Cmd {
	command := exec.Command(in.Program, args...)
	command.Dir, command.Env = in.Dir, []string{"HOME=" + in.Dir, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return command
}

// build keeps its result in bin/, so that an unchanged program is not linked again.
var build = sync.OnceValues(func() (string, error) {
	if program := os.Getenv("DAYBOOK_BINARY"); program != "" {
		return filepath.Abs(program)
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	program := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), "bin", "e2e", "daybook")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", program, "daybook/cmd/daybook").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build: %w\n%s", err, output)
	}
	return program, nil
})
