package work

import "slices"

// Catalog is every source of the installation.
type Catalog []Listing

// Listing is a source and who may be read in it.
type Listing struct {
	Source Source
	// Teams are the teams whose work it holds. Without any, it serves everyone,
	// and its evidence is for all of a person's teams.
	Teams Audience
	// Needs is the consent without which it is not read.
	Needs Consent
}

// For returns the listings that may be read for a person, each with the audience of its evidence.
func (c Catalog) For(m Member) (readable Catalog) {
	mine := m.Audience()
	for _, listing := range c {
		if listing.Needs != "" && !slices.Contains(m.Connected, listing.Needs) {
			continue
		}
		switch {
		case len(listing.Teams) == 0:
			listing.Teams = mine
		case slices.ContainsFunc(mine, listing.Teams.Includes):
			listing.Teams = listing.Teams.Within(mine)
		default:
			continue
		}
		readable = append(readable, listing)
	}
	return readable
}
