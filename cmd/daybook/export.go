package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/flows/archive"
	"daybook/flows/archive/export"
	"daybook/store/atomicfile"
	"daybook/store/bolt"
)

type exportOperation struct {
	Person, Team, Days string
	Format             export.Format
}

func exportCommand() *cobra.Command {
	var op exportOperation
	var format, output string
	var asJSON bool
	command := &cobra.Command{
		Use:   "export",
		Short: "Write out the confirmed reports of a person, a team or everyone",
		Example: "  daybook export --team platform --day 'last month' --output march.xlsx\n" +
			"  daybook export --person mei@example.com --format json",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			named, known := export.ParseFormat(filepath.Ext(output))
			switch {
			case asJSON:
				op.Format = export.JSON
			case format == "" && known:
				op.Format = named
			case format == "":
				op.Format = export.Markdown
			default:
				op.Format, known = export.ParseFormat(format)
				if !known {
					return refusedf("--format must be md, csv, xlsx, html or json, not %q", format)
				}
			}
			if output != "" {
				return saveAs(command, output, func(file io.Writer) error { return operate(command, &op, file) })
			}
			if op.Format == export.XLSX && isTerminal(command.OutOrStdout()) {
				return refusedf("a spreadsheet cannot be shown in a terminal; add --output FILE")
			}
			return operate(command, &op, command.OutOrStdout())
		},
	}
	set := command.Flags()
	set.StringVar(&op.Person, "person", "", "one `PERSON`'s reports and check-in times, by address, id or name")
	set.StringVar(&op.Team, "team", "", "what the team of that `NAME` may see")
	set.StringVar(&op.Days, "day", "", "the `DAYS`, such as 'last month' or 2026-01-01..2026-06-30 (default: all)")
	set.StringVar(&format, "format", "", "md, csv, xlsx, html or json (default: by the name of --output, or md)")
	set.StringVarP(&output, "output", "o", "", "write to `FILE`, which only you can read (default: standard output)")
	set.BoolVar(&asJSON, "json", false, "the same as --format json")
	command.MarkFlagsMutuallyExclusive("person", "team")
	command.MarkFlagsMutuallyExclusive("format", "json")
	offer(command, "format", "md", "csv", "xlsx", "html", "json")
	dataFlag(command)
	return command
}

func (x *exportOperation) run(ctx context.Context, o operator) (err error) {
	org := o.Flows.Org
	wanted, settings := archive.Export{Format: x.Format}, org.Defaults.Effective()
	if x.Person != "" {
		who, err := o.lookup(ctx, x.Person)
		if err != nil {
			return err
		}
		wanted.Person, settings = who.ID, who.Settings
	}
	if x.Team != "" {
		at := slices.IndexFunc(org.Teams, func(team work.Team) bool { return strings.EqualFold(team.Name, x.Team) })
		if at < 0 {
			return refusedf("--team: the configuration has no team %q", x.Team)
		}
		wanted.Team, settings = org.Teams[at].ID, org.SettingsOf(org.Teams[at])
	}
	if x.Days != "" {
		if wanted.Days, err = o.pastDays(x.Days, settings); err != nil {
			return err
		}
	}
	if err := o.audit(ctx, "exported", wanted.Describe(o.Flows)); err != nil {
		return err
	}
	count, err := archive.WriteExport(ctx, o.Flows, wanted, o.Out)
	if count == 0 && err == nil {
		fmt.Fprintln(o.Errs, "No confirmed report matches.")
	}
	return err
}

// saveAs writes a file whole or not at all, and never in place of the store, a folder or a device.
func saveAs(command *cobra.Command, path string, write func(io.Writer) error) error {
	c, err := operatedConfig(command)
	if err != nil {
		return err
	}
	if belongsToStore(path, c.Store) {
		return refusedf("%s belongs to the store, so it is left as it is; name another file", path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return refusedf("%s is not a plain file; name one", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return refusedf("the folder %s does not exist", filepath.Dir(path))
	}
	return atomicfile.Write(path, write)
}

// belongsToStore reports whether path leads, by any links, to one of the files that the
// store in dir has or may make. Another installation's are known by their names.
func belongsToStore(path, dir string) bool {
	name := strings.ToLower(filepath.Base(path))
	for _, own := range []string{bolt.FileName, vault.KeyFile} {
		if name == own || strings.HasPrefix(name, own+".") && sameFile(filepath.Dir(path), dir) || sameFile(path, filepath.Join(dir, own)) {
			return true
		}
	}
	return false
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
