package setup

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"daybook/adapters/driver"
	"daybook/cmd/daybook/config"
	"daybook/flows/words"
	"daybook/store/atomicfile"
)

//go:embed daybook.yaml.tmpl
var configTemplate string

// secrets is daybook.env as it was found, and what this run would put in it.
type secrets struct {
	path, text    string
	saved, chosen map[string]string
}

func readSecrets(path string) (s secrets, err error) {
	s.path, s.chosen = path, map[string]string{}
	s.text, s.saved, err = config.ReadEnvFile(path)
	return s, err
}

func (s secrets) known(name string) string { return cmp.Or(os.Getenv(name), s.saved[name]) }

func (s *session) write(ctx context.Context) error {
	for i, location := range s.Repos {
		// An address with a token in it is a secret as a whole.
		if address, err := url.Parse(location); strings.HasPrefix(strings.ToLower(location), "http") && (err != nil || address.User != nil) {
			name := fmt.Sprintf("GIT_URL_%d", i+1)
			s.secrets.chosen[name], s.Repos[i] = strings.NewReplacer("'", "%27", `\`, "%5C").Replace(location), "${"+name+"}"
		} else {
			s.Repos[i] = literal(location)
		}
	}
	if err := s.writeSecrets(ctx); err != nil {
		return err
	}
	if err := s.writeConfig(); err != nil {
		return err
	}
	s.say("written", words.Arg("Path", s.Path), words.Arg("SecretsPath", s.secrets.path))
	return nil
}

// writeSecrets keeps the file's other lines.
func (s *session) writeSecrets(ctx context.Context) error {
	lines := strings.Split(strings.TrimRight(cmp.Or(s.secrets.text, "# "+s.text("file.secrets")), "\r\n"), "\n")
	for _, name := range slices.Sorted(maps.Keys(s.secrets.chosen)) {
		value, saved := s.secrets.chosen[name], s.secrets.saved[name]
		if value == saved {
			continue
		}
		if saved != "" {
			if err := s.permit(ctx, s.Force, name+" ("+s.secrets.path+")"); err != nil {
				return err
			}
		}
		lines = slices.DeleteFunc(lines, func(line string) bool {
			key, _, _ := strings.Cut(strings.TrimPrefix(line, "export "), "=")
			return strings.TrimSpace(key) == name
		})
		lines = append(lines, name+"='"+value+"'")
	}
	return atomicfile.WriteBytes(s.secrets.path, []byte(strings.Join(lines, "\n")+"\n"))
}

func (s *session) writeConfig() error {
	page := template.Must(template.New("").Funcs(template.FuncMap{
		"say":         func(id string) string { return s.text("file." + id) },
		"quote":       strconv.Quote,
		"literal":     literal,
		"credentials": func() []driver.Credential { return s.driver.Setup.Credentials },
	}).Parse(configTemplate))
	if err := atomicfile.Write(s.Path, func(w io.Writer) error { return page.Execute(w, s.Options) }); err != nil {
		return err
	}
	return os.Chmod(s.Path, 0o644) // it holds no secret, and the bot may run as another user
}

// literal keeps text from being read as a variable.
func literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }
