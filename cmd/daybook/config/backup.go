package config

import (
	"cmp"
	"time"
)

// Backup is the schedule of backups.
type Backup struct {
	Folder string        `yaml:"folder"`
	Every  time.Duration `yaml:"every"`
	Keep   int           `yaml:"keep"`
}

func (l *loader) backup(b *Backup) {
	if *b == (Backup{}) {
		return
	}
	*b = Backup{Locate(l.dir, b.Folder), cmp.Or(b.Every, 24*time.Hour), cmp.Or(b.Keep, 7)}
	if b.Folder == "" || IsRemote(b.Folder) {
		l.fail("backup.folder", "must be a folder on this machine, such as ./backups")
	}
	if b.Every < time.Minute {
		l.fail("backup.every", "must be a minute or more, such as 24h")
	}
	if b.Keep < 1 {
		l.fail("backup.keep", "must be 1 or more")
	}
}
