package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"daybook/bot/work"
)

func ids(t *testing.T, lang work.Language) (all []string) {
	paths, _ := fs.Glob(files, string(lang)+"/*.yaml")
	for _, path := range paths {
		content, _ := files.ReadFile(path)
		var sentences map[string]yaml.Node
		require.NoError(t, yaml.Unmarshal(content, &sentences), path)
		all = slices.AppendSeq(all, maps.Keys(sentences))
	}
	slices.Sort(all)
	return all
}

func TestBothLanguagesSayEverythingOnce(t *testing.T) {
	english := ids(t, work.English)
	assert.Equal(t, english, ids(t, work.Chinese))
	assert.Equal(t, english, slices.Compact(slices.Clone(english)), "an id stands in two files")
	for _, id := range english {
		for _, lang := range []work.Language{work.English, work.Chinese} {
			for count := range 3 {
				assert.NotEqual(t, id, In(lang).T(id, Count(count)), "%s cannot be said in %s", id, lang)
			}
		}
	}
}

// The scenarios cover the messages whose ids or arguments are put together at run time.
func TestCodeAsksForKnownMessagesWithTheirArguments(t *testing.T) {
	known, checked := ids(t, work.English), 0
	require.NoError(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) == 0 || !slices.Contains([]string{"T", "Tell", "Button", "Form"}, nameOf(call)) || literal(call.Args[0]) == "" {
				continue
			}
			id := literal(call.Args[0])
			assert.True(t, slices.Contains(known, id), "%s asks for %s", path, id)
			if args, plain := argumentsOf(call); plain {
				checked++
				for _, lang := range []work.Language{work.English, work.Chinese} {
					assert.NotContains(t, In(lang).T(id, args...), "<no value>", "%s leaves out an argument of %s", path, id)
				}
			}
		}
		return nil
	}))
	assert.Greater(t, checked, 100)
}

func nameOf(call *ast.CallExpr) string {
	name := types.ExprString(call.Fun)
	return name[strings.LastIndex(name, ".")+1:]
}

func literal(e ast.Expr) (text string) {
	if lit, ok := e.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(lit.Value)
	}
	return text
}

// argumentsOf reads a call's arguments, if all are written out in it.
func argumentsOf(call *ast.CallExpr) (args Args, plain bool) {
	for _, e := range call.Args[1:] {
		switch arg, ok := e.(*ast.CallExpr); {
		case ok && nameOf(arg) == "Count":
			args = append(args, Count(2))
		case ok && nameOf(arg) == "Arg":
			args = append(args, Arg(literal(arg.Args[0]), "x"))
		default:
			return nil, false
		}
	}
	return args, true
}

func TestFilledTextIsNotATemplate(t *testing.T) {
	assert.Equal(t, "{{.ID}} is already yours.", In(work.English).T("identity.known", Arg("Address", "{{.ID}}"), Arg("ID", "x")))
}
