package git

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// index is a commit's place in the graph.
type index int32

const none index = -1

// node is a commit's time, author and parents. It is small because every commit has one.
type node struct {
	at            uint32 // author time, in Unix seconds
	author        int32  // in graph.signatures
	first, second index  // parents
}

// graph holds a whole history. The walk cannot stop at a date, since one
// commit from a machine with a wrong clock would hide all that lies behind it.
// A graph only grows, so older copies of it stay valid.
type graph struct {
	nodes      []node
	hashes     []byte // each node's, end to end
	signatures []signature
	octopus    map[index][]index // parents after the second
	roots      map[index]string  // the tree of each commit with no parent
}

func (g *graph) rawHash(i index) []byte {
	width := len(g.hashes) / len(g.nodes)
	return g.hashes[int(i)*width:][:width]
}

func (g *graph) hash(i index) string { return hex.EncodeToString(g.rawHash(i)) }

func (g *graph) isMerge(i index) bool { return g.nodes[i].second != none }

// merged are the parents of a merge other than the first.
func (g *graph) merged(i index) []index {
	if !g.isMerge(i) {
		return nil
	}
	return append([]index{g.nodes[i].second}, g.octopus[i]...)
}

// locate finds those of the hashes that the graph holds. It searches afresh,
// because a lasting table of all hashes would double the graph's memory.
func (g *graph) locate(hashes []string) map[string]index {
	found := map[string]index{}
	if len(g.nodes) == 0 {
		return found
	}
	wanted := make(map[string]string, len(hashes))
	for _, hash := range hashes {
		raw, _ := hex.DecodeString(hash)
		wanted[string(raw)] = hash
	}
	for i := range index(len(g.nodes)) {
		if hash, ok := wanted[string(g.rawHash(i))]; ok {
			found[hash] = i
		}
	}
	return found
}

// progressEvery is how many commits are read between two reports of progress.
const progressEvery = 25_000

// extend returns the graph with all that is reachable from tips. It holds the known tips already.
func (g graph) extend(ctx context.Context, f folder, tips, known []string, progress func(string)) (graph, error) {
	held := g.locate(slices.Concat(tips, known))
	walk := slices.DeleteFunc(slices.Clone(tips), func(hash string) bool { _, ok := held[hash]; return ok })
	if len(walk) == 0 {
		return g, nil
	}
	for hash := range held {
		walk = append(walk, "^"+hash)
	}
	b := newBuilder(g)
	count := 0
	err := f.stream(ctx, walk, '\n', func(line string) {
		if fields := strings.Split(line, "\x00"); len(fields) == 6 {
			b.add(fields[0], fields[1], fields[2], fields[3], signature{fields[4], fields[5]})
			count++
			if count%progressEvery == 0 {
				progress(fmt.Sprintf("read %d commits", count))
			}
		}
	}, "rev-list", "--ignore-missing", "--stdin", "--encoding=UTF-8", "--format=%H%x00%P%x00%T%x00%at%x00%an%x00%ae")
	if count >= progressEvery {
		progress("")
	}
	return b.graph, err
}

// builder adds commits to a graph in any order: a commit gets its place when first mentioned.
type builder struct {
	graph
	places  map[[32]byte]index
	authors map[signature]int32
}

func newBuilder(g graph) *builder {
	b := &builder{graph: g, places: make(map[[32]byte]index, len(g.nodes)), authors: map[signature]int32{}}
	b.octopus, b.roots = map[index][]index{}, map[index]string{}
	maps.Copy(b.octopus, g.octopus)
	maps.Copy(b.roots, g.roots)
	for i := range index(len(g.nodes)) {
		var key [32]byte
		copy(key[:], g.rawHash(i))
		b.places[key] = i
	}
	for i, s := range g.signatures {
		b.authors[s] = int32(i)
	}
	return b
}

// unread marks a commit that has been mentioned only as a parent.
const unread = -1

func (b *builder) place(hash string) index {
	var key [32]byte
	width, _ := hex.Decode(key[:], []byte(hash))
	i, ok := b.places[key]
	if !ok {
		i = index(len(b.nodes))
		b.places[key] = i
		b.nodes = append(b.nodes, node{author: unread, first: none, second: none})
		b.hashes = append(b.hashes, key[:width]...)
	}
	return i
}

func (b *builder) add(hash, parents, tree, at string, author signature) {
	i := b.place(hash)
	if b.nodes[i].author != unread {
		return // git lists known commits again when clocks are skewed
	}
	seconds, _ := strconv.ParseUint(at, 10, 32)
	n := node{at: uint32(seconds), author: b.intern(author), first: none, second: none}
	for parent := range strings.FieldsSeq(parents) {
		switch p := b.place(parent); {
		case n.first == none:
			n.first = p
		case n.second == none:
			n.second = p
		default:
			b.octopus[i] = append(b.octopus[i], p)
		}
	}
	if n.first == none {
		b.roots[i] = strings.Clone(tree)
	}
	b.nodes[i] = n
}

func (b *builder) intern(raw signature) int32 {
	id, ok := b.authors[raw]
	if !ok {
		raw = signature{strings.Clone(raw.name), strings.Clone(raw.email)}
		clean := newSignature(raw.name, raw.email)
		id, ok = b.authors[clean]
		if !ok {
			id = int32(len(b.signatures))
			b.signatures = append(b.signatures, clean)
		}
		b.authors[raw], b.authors[clean] = id, id
	}
	return id
}
