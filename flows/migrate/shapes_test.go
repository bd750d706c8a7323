package migrate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/store"
)

// A key that is renamed or retyped reads as zero without a word, whether or not a fixture happens to use it.
func TestNoStoredKeyChangesWithinAFormat(t *testing.T) {
	path, keys := fmt.Sprintf("testdata/keys-v%d.txt", store.Format), storedKeys(t)
	if os.Getenv("DAYBOOK_FIXTURE") != "" {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(keys, "\n")+"\n"), 0o644))
	}
	recorded, err := os.ReadFile(path)
	require.NoError(t, err, "make fixture records a new format's keys")
	for key := range strings.Lines(string(recorded)) {
		if !slices.Contains(keys, strings.TrimSpace(key)) {
			t.Errorf("%q is gone: keep it, or raise store.Format and add a step", strings.TrimSpace(key))
		}
	}
}

// storedKeys type-checks the program, and lists the JSON of each store.Declare and bot.NewTask in it.
func storedKeys(t *testing.T) (keys []string) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-json=ImportPath,Dir,Export,GoFiles", "daybook/cmd/daybook").Output()
	require.NoError(t, err)
	exports, files := map[string]string{}, token.NewFileSet()
	checker := types.Config{Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	for packages := json.NewDecoder(bytes.NewReader(listed)); packages.More(); {
		var p struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
		}
		require.NoError(t, packages.Decode(&p))
		exports[p.ImportPath] = p.Export
		if !strings.HasPrefix(p.ImportPath, "daybook/") {
			continue
		}
		var parsed []*ast.File
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, 0)
			require.NoError(t, err)
			parsed = append(parsed, file)
		}
		_, err := checker.Check(p.ImportPath, files, parsed, info)
		require.NoError(t, err)
	}
	for expr, result := range info.Types {
		call, _ := expr.(*ast.CallExpr)
		made, _ := result.Type.(*types.Named)
		if call == nil || made == nil || len(call.Args) != 2 || !slices.Contains([]string{"Table", "Task"}, made.Obj().Name()) {
			continue
		}
		name := constant.StringVal(info.Types[call.Args[0]].Value)
		keys = append(keys, keysOf(strings.ToLower(made.Obj().Name())+" "+name+" $", made.TypeArgs().At(0))...)
	}
	slices.Sort(keys)
	return keys
}

// keysOf gives a line for each value in a type's JSON: its path and its kind.
func keysOf(path string, t types.Type) (keys []string) {
	if t.String() == "time.Time" {
		return []string{path + " time"}
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return keysOf(path, t.Elem())
	case *types.Slice:
		return keysOf(path+"[]", t.Elem())
	case *types.Map:
		return keysOf(path+".*", t.Elem())
	case *types.Struct:
		keys = []string{path + " object"}
		for i := range t.NumFields() {
			field := t.Field(i)
			name, _, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ",")
			if field.Embedded() && name == "" {
				keys = append(keys, keysOf(path, field.Type())[1:]...)
			} else if field.Exported() && name != "-" {
				keys = append(keys, keysOf(path+"."+cmp.Or(name, field.Name()), field.Type())...)
			}
		}
		return keys
	default:
		return []string{path + " " + t.String()}
	}
}
