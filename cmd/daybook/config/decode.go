package config

import (
	"encoding"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
)

// decode fills out from a node. Unlike yaml's own decoder, it names the key of a problem, never
// quotes a value, which may be a secret, and expands variables after parsing.
func (l *loader) decode(node *yaml.Node, out reflect.Value, key string, depth int) {
	l.values++
	if depth > maxDepth || l.values > maxValues {
		l.fail(key, "nests over %d deep or has over %d values; look for an alias that repeats itself", maxDepth, maxValues)
		return
	}
	_, fromText := out.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := out.Kind(); {
	case node.Kind == yaml.AliasNode:
		l.decode(node.Alias, out, key, depth+1)
	case node.ShortTag() == nullTag:
	case kind == reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		l.decode(node, out.Elem(), key, depth)
	case kind == reflect.Interface && node.Kind != yaml.ScalarNode:
		value := reflect.New(reflect.TypeFor[map[string]any]()).Elem()
		if node.Kind == yaml.SequenceNode {
			value = reflect.New(reflect.TypeFor[[]any]()).Elem()
		}
		l.decode(node, value, key, depth)
		out.Set(value)
	case kind == reflect.Slice:
		l.list(node, out, key, depth)
	case (kind == reflect.Struct || kind == reflect.Map) && node.Kind == yaml.MappingNode:
		l.mapping(node, out, key, depth)
	case (kind == reflect.Struct || kind == reflect.Map) && !fromText, node.Kind != yaml.ScalarNode:
		l.fail(key, "must be %s", wanted(out.Type()))
	default:
		l.scalar(*node, out, key)
	}
}

// list takes one value for a list of one.
func (l *loader) list(node *yaml.Node, out reflect.Value, key string, depth int) {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	for i, item := range items {
		if l.values > maxValues {
			return
		}
		l.lines[at(key, i)] = item.Line
		l.decode(item, out.Index(i), at(key, i), depth+1)
	}
}

func (l *loader) mapping(node *yaml.Node, out reflect.Value, parent string, depth int) {
	setters := settersOf(out)
	if out.Kind() == reflect.Map && out.IsNil() {
		out.Set(reflect.MakeMap(out.Type()))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].ShortTag() == mergeTag { // first, so that the mapping's own keys outrank it
			l.decode(pair[1], out, parent, depth+1)
		}
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := pair[0].Value, pair[1]
		if pair[0].ShortTag() == mergeTag || l.values > maxValues {
			continue
		}
		if out.Kind() == reflect.Struct {
			name = strings.ToLower(name)
		}
		key := within(parent, name)
		l.lines[key] = pair[0].Line
		switch {
		case seen[name] != 0:
			l.fail(key, "is also set on line %d; keep one", seen[name])
		case out.Kind() == reflect.Map:
			entry := reflect.New(out.Type().Elem()).Elem()
			l.decode(value, entry, key, depth+1)
			out.SetMapIndex(reflect.ValueOf(name).Convert(out.Type().Key()), entry)
		case setters[name] == nil:
			l.fail(key, "unknown key; the keys here are %s", strings.Join(slices.Sorted(maps.Keys(setters)), ", "))
		case value.ShortTag() != nullTag:
			setters[name](func(into any) { l.decode(value, reflect.ValueOf(into).Elem(), key, depth+1) })
		}
		seen[name] = pair[0].Line
	}
}

func (l *loader) scalar(node yaml.Node, out reflect.Value, key string) {
	before := len(l.problems)
	node.Value = l.expand(key, node.Value)
	switch out.Kind() {
	case reflect.String:
		out.SetString(strings.TrimSpace(node.Value))
		return
	case reflect.Interface: // text stays text
	default: // a number or a switch may be quoted, or come from a variable
		node.Tag, node.Style = "", 0
	}
	err := node.Decode(out.Addr().Interface())
	_, fromText := out.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case err == nil || len(l.problems) > before:
	case fromText && out.Type() != reflect.TypeFor[slog.Level](): // slog's message quotes the value
		l.fail(key, "%v", err)
	default:
		l.fail(key, "must be %s", wanted(out.Type()))
	}
}

// settersOf finds a struct's keys.
func settersOf(out reflect.Value) map[string]setter {
	setters := map[string]setter{}
	if out.Kind() != reflect.Struct {
		return setters
	}
	if extra, ok := out.Addr().Interface().(extensible); ok {
		setters = extra.registryKeys()
	}
	for field, value := range out.Fields() {
		switch name, option, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case option == "inline":
			maps.Copy(setters, settersOf(value))
		case name != "" && name != "-":
			setters[name] = func(decode func(any)) { decode(value.Addr().Interface()) }
		}
	}
	return setters
}

func wanted(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Duration]():
		return "a duration, such as 30s"
	case t == reflect.TypeFor[slog.Level]():
		return "debug, info, warn or error"
	case kind == reflect.Struct || kind == reflect.Map:
		return `lines of "key: value", with a space after each colon`
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Int || kind == reflect.Float64:
		return "a number"
	default:
		return "one value, not a list or further keys"
	}
}

func at(key string, index int) string { return fmt.Sprintf("%s[%d]", key, index) }

func within(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }
