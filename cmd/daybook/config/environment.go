package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/joho/godotenv"
)

// variable reads NAME, or else the file that NAME_FILE names. Empty counts as unset,
// and the process's environment outranks daybook.env.
func (l *loader) variable(name string) (string, error) {
	for _, get := range []func(string) string{os.Getenv, func(name string) string { return l.env[name] }} {
		if value := get(name); value != "" {
			return value, nil
		}
		if path := get(name + "_FILE"); path != "" {
			return l.secretFile(path)
		}
	}
	return "", nil
}

func (l *loader) secretFile(path string) (string, error) {
	text, err := readText(Locate(l.dir, path))
	text = strings.TrimSpace(text)
	if err == nil && text == "" {
		err = fmt.Errorf("%s is empty", path)
	}
	return text, err
}

// expand fills in ${NAME} and ${file:PATH}. What they yield is never expanded or parsed again.
func (l *loader) expand(key, text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return regexp.MustCompile(`\$?\$\{[^}]*\}?`).ReplaceAllStringFunc(text, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		value, err := l.dereference(reference[len("${"):])
		if err != nil {
			l.fail(key, "%v", err)
		}
		return value
	})
}

func (l *loader) dereference(inside string) (string, error) {
	name, closed := strings.CutSuffix(inside, "}")
	if path, isFile := strings.CutPrefix(name, "file:"); isFile && closed {
		return l.secretFile(path)
	}
	name = strings.TrimSpace(name)
	if !closed || !regexp.MustCompile(`^\w+$`).MatchString(name) {
		return "", errors.New("write ${NAME} or ${file:PATH}, or $${ for the characters themselves")
	}
	value, err := l.variable(name)
	if value == "" {
		err = cmp.Or(err, fmt.Errorf("%s is not set; export it, or add it to %s beside this file", name, EnvFileName))
	}
	return value, err
}

// ReadEnvFile returns the text and the variables of a daybook.env, which need not exist.
func ReadEnvFile(path string) (text string, values map[string]string, err error) {
	text, err = readText(path)
	if errors.Is(err, os.ErrNotExist) {
		return "", nil, nil
	}
	if err != nil {
		return "", nil, err
	}
	values, err = godotenv.Unmarshal(text)
	if err != nil { // its text would quote the file's secrets
		return "", nil, fmt.Errorf("%s: every line must be NAME='value' or a # comment", path)
	}
	return text, values, nil
}
