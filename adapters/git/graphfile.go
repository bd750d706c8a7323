package git

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"daybook/store/atomicfile"
)

// saveEvery is how many newly read commits make a graph worth saving.
const saveEvery = 2_000

// savedGraph is a graph as it is saved, so that the next process need not walk a long history again.
// Commits never change, so it cannot go stale. It holds no message and no path.
type savedGraph struct {
	Tips          []string
	Nodes         []uint32 // four numbers a node
	Hashes        []byte
	Names, Emails []string
	Octopus       map[index][]index
	Roots         map[index]string
}

// graphFile is where a repository's graph is kept. The suffix names the format.
func graphFile(cache string, f folder) string {
	digest := sha256.Sum256([]byte(f.common))
	return filepath.Join(cache, fmt.Sprintf("%x.outline1", digest[:12]))
}

// loadGraph returns a saved graph and its tips, or nothing if the file is absent or damaged.
func loadGraph(file string) (g graph, tips []string) {
	packed, _ := os.ReadFile(file)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return graph{}, nil
	}
	var o savedGraph
	if err := gob.NewDecoder(unpacker).Decode(&o); err != nil {
		return graph{}, nil
	}
	if _, err := io.Copy(io.Discard, unpacker); err != nil { // the checksum comes last
		return graph{}, nil
	}
	g = graph{nodes: make([]node, len(o.Nodes)/4), hashes: o.Hashes, octopus: o.Octopus, roots: o.Roots}
	for i := range g.nodes {
		n := o.Nodes[4*i:]
		g.nodes[i] = node{n[0], int32(n[1]), index(n[2]), index(n[3])}
	}
	for i, name := range o.Names {
		g.signatures = append(g.signatures, signature{name, o.Emails[i]})
	}
	return g, o.Tips
}

func saveGraph(file string, g graph, tips []string) error {
	o := savedGraph{Tips: tips, Nodes: make([]uint32, 0, 4*len(g.nodes)), Hashes: g.hashes, Octopus: g.octopus, Roots: g.roots}
	for _, n := range g.nodes {
		o.Nodes = append(o.Nodes, n.at, uint32(n.author), uint32(n.first), uint32(n.second))
	}
	for _, s := range g.signatures {
		o.Names, o.Emails = append(o.Names, s.name), append(o.Emails, s.email)
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression) // for its checksum
	if err := gob.NewEncoder(packer).Encode(o); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return atomicfile.WriteBytes(file, packed.Bytes())
}
