package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"daybook/e2e/gitrepo"
)

func TestAFolderOfRepositoriesMeansThoseRepositories(t *testing.T) {
	newUser(t)
	project := shop(t)
	project.Git("config", "user.email", "li@example.com")
	read := func(flags ...string) []string {
		args := append([]string{"evidence", "--json", "--day", "2026-03-10"}, flags...)
		return titles(decoded[gathered](t, daybook(t, args...).exits(statusDone)))
	}
	want := []string{"10 10:00 Add refunds to the cart", "11 02:00 Speed up search"}
	assert.Equal(t, want, read("--repo", filepath.Dir(project.Dir)), "with the address that the repository sets")

	dotfiles := gitrepo.Named(t, "home")
	dotfiles.Commit(gitrepo.Commit{At: time.Date(2026, 3, 10, 3, 0, 0, 0, time.UTC), Message: "Change my prompt"})
	dotfiles.Git("clone", project.Dir, "dev/shop")
	t.Chdir(filepath.Join(dotfiles.Dir, "dev"))
	assert.Equal(t, want, read("--email", "li@example.com"), "standing in one, inside another repository")
}
