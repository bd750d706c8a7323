package prompts

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// fitter bends parsed JSON to the wanted type, where the meaning is plain.
// Its methods return values for encoding/json to marshal.
type fitter struct {
	changed bool
	dropped int
}

var errNoFields = errors.New("it has none of the wanted keys")

// decode fills the struct that target points to. An empty object counts only if it is the whole answer.
func (f *fitter) decode(root node, target any, whole bool) error {
	if whole && len(root.items) == 0 {
		return nil
	}
	fitted, err := f.unwrap(root, reflect.TypeOf(target).Elem(), 0)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(fitted)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, target)
}

// unwrap looks inside an object that has none of the wanted keys.
func (f *fitter) unwrap(object node, want reflect.Type, depth int) (any, error) {
	if isSchema(object) {
		return nil, errors.New("it repeats the schema instead of giving data")
	}
	fitted, err := f.object(object, want)
	if !errors.Is(err, errNoFields) || depth == maxReplyDepth {
		return fitted, err
	}
	f.changed = true
	for _, member := range object.items {
		if inner := member.decoded(); len(inner.items) > 0 {
			if fitted, err := f.unwrap(inner, want, depth+1); !errors.Is(err, errNoFields) {
				return fitted, err
			}
		}
	}
	return nil, errNoFields
}

func (f *fitter) object(object node, want reflect.Type) (any, error) {
	fields, members, known := fieldsOf(want), map[string]any{}, false
	for _, member := range object.items {
		i := slices.IndexFunc(fields, func(field field) bool { return strings.EqualFold(field.key, strings.TrimSpace(member.key)) })
		if i < 0 {
			continue
		}
		known = true
		if member.cut && (member.kind != listNode || fields[i].holds.Kind() != reflect.Slice || decodesItself(fields[i].holds)) {
			continue
		}
		value, err := f.fit(member, fields[i].holds)
		if err != nil {
			return nil, fmt.Errorf("%q %s", fields[i].key, err.Error()) // unwrapped: this object has its keys
		}
		members[fields[i].key] = value
	}
	if !known {
		return nil, errNoFields
	}
	return members, nil
}

func (f *fitter) fit(n node, want reflect.Type) (any, error) {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	kind := want.Kind()
	open := kind == reflect.Map || kind == reflect.Interface || decodesItself(want)
	if n.kind == stringNode && (kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Map) {
		n = n.decoded()
		f.changed = f.changed || n.kind != stringNode
	}
	switch {
	case n.kind == nullNode || open:
		return n.plain(), nil
	case kind == reflect.Slice:
		return f.list(n, want.Elem()), nil
	case n.kind == listNode && len(n.items) <= 1:
		f.changed = true
		return f.fit(append(n.items, node{})[0], want)
	case kind == reflect.Struct && n.kind == objectNode && len(n.items) == 0:
		return struct{}{}, nil
	case kind == reflect.Struct && n.kind == objectNode:
		return f.object(n, want)
	case kind == reflect.Struct && n.kind == stringNode:
		f.changed, n.key = true, "text"
		return f.object(node{items: []node{n}}, want)
	case kind != reflect.Struct && n.kind < listNode:
		return f.scalar(n, want)
	}
	return nil, errors.New("has the wrong type")
}

// list keeps the whole items that fit, once each if the model repeated itself until it was cut off.
func (f *fitter) list(list node, want reflect.Type) []any {
	if list.kind != listNode {
		f.changed = true
		if list.kind == stringNode && strings.TrimSpace(list.text) == "" || list.text == "false" {
			return nil
		}
		list = node{items: []node{list}}
	}
	items, seen := []any{}, map[string]bool{}
	for _, item := range list.items {
		if item.cut || item.kind == nullNode {
			continue
		}
		value, err := f.fit(item, want)
		if err != nil {
			f.changed = true
			f.dropped++
			continue
		}
		if list.cut {
			encoded, _ := json.Marshal(value)
			if seen[string(encoded)] {
				continue
			}
			seen[string(encoded)] = true
		}
		items = append(items, value)
	}
	return items
}

func (f *fitter) scalar(n node, want reflect.Type) (any, error) {
	f.changed = f.changed || (want.Kind() == reflect.String) != (n.kind == stringNode)
	if want.Kind() == reflect.String {
		return n.text, nil
	}
	literal := cmp.Or(strings.ToLower(strings.TrimSpace(n.text)), "null")
	if number, err := strconv.ParseFloat(literal, 64); err == nil && strings.HasSuffix(literal, ".0") {
		literal = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if json.Unmarshal([]byte(literal), reflect.New(want).Interface()) != nil {
		return nil, fmt.Errorf("must be of type %s", want.Kind())
	}
	return json.RawMessage(literal), nil
}

// decoded is the object or list that a string spells out, or else the node itself.
func (n node) decoded() node {
	text := strings.TrimSpace(n.text)
	if n.kind == stringNode && hasAnyPrefix(text, "{", "[") {
		if inner, err := parse(text, false); err == nil && !inner.cut && inner.source == text {
			return inner.node
		}
	}
	return n
}

func (n node) plain() any {
	switch n.kind {
	case literalNode:
		return json.RawMessage(n.text)
	case stringNode:
		return n.text
	case listNode:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = item.plain()
		}
		return items
	case objectNode:
		members := map[string]any{}
		for _, member := range n.items {
			members[member.key] = member.plain()
		}
		return members
	}
	return nil
}

func (n node) member(key string) node {
	if i := slices.IndexFunc(n.items, func(member node) bool { return member.key == key }); i >= 0 {
		return n.items[i]
	}
	return node{}
}

func isSchema(object node) bool {
	return object.member("type").text == "object" && slices.ContainsFunc(object.member("properties").items,
		func(property node) bool { return property.member("type").kind != nullNode })
}

type field struct {
	key   string
	holds reflect.Type
}

func fieldsOf(structure reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(structure) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.IsExported() && key != "-" && (!f.Anonymous || key != "") {
			fields = append(fields, field{cmp.Or(key, f.Name), f.Type})
		}
	}
	return fields
}

func decodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}
