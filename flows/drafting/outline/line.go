package outline

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// Line gives a model's words the evidence, audience, tags and duration of acts from one group.
func (o *Outline) Line(acts Thread, text string) work.Line {
	if acts.joint() && !saysJoint().MatchString(text) {
		text = o.remarked(text, o.say("joint", ""))
	}
	line := o.line(wording{text, acts.genre(), acts})
	line.Origin = work.ByModel
	return line
}

var saysJoint = textutil.Pattern(`(?i)\b(joint|together|paired|co-\w+)|合作|共同|协作`)

func (o *Outline) line(w wording) work.Line {
	first := w.acts[0]
	line := work.Line{Section: first.Group.Section, Text: w.text, Origin: work.ByCode, Audience: first.Audience, Day: first.Day, Minutes: w.acts.Minutes()}
	var projects []string
	for _, a := range slices.SortedFunc(slices.Values(w.acts), inTimeOrder) {
		line.Evidence = append(append(line.Evidence, a.ID), a.cites...)
		if a.genre().inProject() {
			projects = append(projects, a.projectName())
		}
	}
	line.Evidence = distinct(line.Evidence)
	if projects = distinct(projects); o.manyProjects && len(projects) == 1 {
		line.Project = projects[0]
	}
	if tag := cmp.Or(w.tag(), first.place()); tag != "" {
		line.Tags = []string{tag}
	}
	return line
}

// Minutes adds up the time spent.
func (t Thread) Minutes() (minutes int) {
	for _, a := range t {
		if a.Group.Section == work.Done {
			minutes += a.minutes
		}
	}
	return minutes
}

// tag lets a roll-up know a line of meetings or reviews without reading it.
func (w wording) tag() string {
	if w.genre.rank() < document.rank() {
		return ""
	}
	return string(w.genre)
}

// place is where the work was: the top of its area, or its directory.
func (a *Act) place() string {
	top, _, _ := strings.Cut(strings.ToLower(a.area), "/")
	for _, name := range append([]string{top}, a.Tags...) {
		if name != "" && name[0] != '.' && !listed("src lib internal pkg app apps main packages", name) && genre(name).rank() < 0 {
			return strings.ToLower(name)
		}
	}
	return ""
}

// joint reports whether the person shared the work with others.
func (t Thread) joint() bool {
	return slices.ContainsFunc(t, func(a *Act) bool { return a.Joint && a.isCode() && (!a.minor || len(t) == 1) })
}

// Foreign reports whether most of the titles that lines would quote are in the other language.
func (o *Outline) Foreign() bool {
	balance := 0
	for _, a := range o.Acts() {
		switch {
		case !a.isCode() || a.minor:
		case textutil.HasHan(a.text) == (o.loc.Language == work.Chinese):
			balance--
		default:
			balance++
		}
	}
	return balance > 0
}
