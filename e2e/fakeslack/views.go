package fakeslack

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"time"

	"daybook/e2e/screen"
)

// A trigger lets the bot open one modal within three seconds of an act.
type trigger struct {
	id     string
	issued time.Time
	form   *screen.Form
}

type view struct {
	Type                 string
	Title, Submit, Close *text
	Metadata             string `json:"private_metadata"`
	Blocks               []node

	id     string
	raw    json.RawMessage
	shown  screen.Message
	inputs []node
}

func (w *Workspace) newTrigger(u *user) *trigger {
	t := &trigger{id: w.newID("1.")}
	w.triggers[t.id], u.lastAct = t, t
	return t
}

func (w *Workspace) readView(data []byte, kind string) (*view, error) {
	v := &view{id: w.newID("V"), raw: data}
	if err := json.Unmarshal(data, v); err != nil || v.Type != kind {
		return nil, broken("invalid_arguments", "not a %s view: %v", kind, err)
	}
	if len(data) > 250_000 {
		return nil, broken("view_too_large", "%d bytes", len(data))
	}
	r := read(v.Blocks, 100)
	r.length("private_metadata", v.Metadata, 0, 3_000)
	if kind == "modal" {
		r.plain("title", v.Title, 24)
		if r.plain("submit", v.Submit, 24); v.Close != nil {
			r.plain("close", v.Close, 24)
		}
	}
	v.shown, v.inputs = r.shown, r.inputs
	return v, w.judge(r, "invalid_arguments")
}

func (w *Workspace) viewsOpen(args url.Values) (object, error) {
	t := w.triggers[args.Get("trigger_id")]
	switch {
	case t == nil:
		return nil, broken("invalid_trigger_id", "no such trigger")
	case t.form != nil:
		return nil, refusal{code: "exchanged_trigger_id"} // as after a redelivery
	case time.Since(t.issued) > ackDeadline:
		return nil, broken("expired_trigger_id", "over three seconds old")
	}
	form, err := w.showModal([]byte(args.Get("view")), nil)
	if err != nil {
		return nil, err
	}
	t.form = form
	return object{"view": object{"id": form.State}}, nil
}

// showModal opens a modal, perhaps in place of one whose inputs hold what was typed, by block and action.
func (w *Workspace) showModal(data []byte, typed map[[2]string]string) (*screen.Form, error) {
	v, err := w.readView(data, "modal")
	if err != nil {
		return nil, err
	}
	w.modals[v.id] = v
	form := &screen.Form{Title: v.Title.Text, State: v.id}
	for _, input := range v.inputs {
		field := screen.Field{Name: input.BlockID, Label: input.Label.Text, Value: input.Element.InitialValue}
		for _, option := range input.Element.choices() {
			field.Options = append(field.Options, option.Text.Text)
		}
		if first := input.Element.InitialOption; first != nil {
			field.Value = first.Text.Text
		}
		if kept, ok := typed[[2]string{input.BlockID, input.Element.ActionID}]; ok {
			field.Value = kept
		}
		form.Fields = append(form.Fields, field)
	}
	return form, nil
}

func (w *Workspace) viewsPublish(args url.Values) (object, error) {
	u := w.users[args.Get("user_id")]
	if u == nil {
		return nil, refusal{code: "user_not_found"}
	}
	v, err := w.readView([]byte(args.Get("view")), "home")
	if err != nil {
		return nil, err
	}
	u.homeVersion++
	v.shown.ID, v.shown.Version, u.home = homeID, u.homeVersion, v
	return object{"view": object{"id": v.id}}, nil
}

// filled is the view as a submission carries it, and what was typed by block and action.
func (v *view) filled(form screen.Form) (object, map[[2]string]string, error) {
	values, typed := object{}, map[[2]string]string{}
	for _, field := range form.Fields {
		i := slices.IndexFunc(v.inputs, func(input node) bool { return input.BlockID == field.Name })
		if i < 0 {
			return nil, nil, fmt.Errorf("the form has no field %q", field.Name)
		}
		element := v.inputs[i].Element
		answer, choices := object{"type": element.Type, "value": nil}, element.choices()
		switch chosen := slices.IndexFunc(choices, func(o node) bool { return o.Text.Text == field.Value }); {
		case field.Value == "":
		case len(choices) == 0:
			answer["value"] = field.Value
		case chosen < 0:
			return nil, nil, fmt.Errorf("field %q has no option %q", field.Name, field.Value)
		default:
			answer["selected_option"] = object{"value": choices[chosen].Value}
		}
		values[field.Name], typed[[2]string{field.Name, element.ActionID}] = object{element.ActionID: answer}, field.Value
	}
	var sent object
	err := json.Unmarshal(v.raw, &sent)
	sent["id"], sent["state"] = v.id, object{"values": values}
	return sent, typed, err
}
