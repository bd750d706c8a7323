package fakefeishu

import (
	"net/http"
	"slices"
	"strings"
)

// The endpoints about the app, its groups and its people. Each runs with the lock held.

func (w *Workspace) issueToken(r Request) Answer {
	var body struct {
		ID     string `json:"app_id"`
		Secret string `json:"app_secret"`
	}
	switch {
	case !r.decode(&body) || body.ID != AppID:
		return Answer{Status: http.StatusOK, Code: 10003, Message: "invalid param"}
	case body.Secret != AppSecret:
		return Answer{Status: http.StatusOK, Code: 10014, Message: "app secret invalid"}
	case w.token == "":
		w.token = w.newID("t-token")
	}
	return Answer{Beside: Object{"tenant_access_token": w.token, "expire": 7200}}
}

func describeBot(Request) Answer {
	return Answer{Beside: Object{"bot": Object{"activate_status": 2, "app_name": "Daybook", "open_id": BotID}}}
}

func describeTenant(Request) Answer {
	return Answer{Data: Object{"tenant": Object{"name": "Example", "tenant_key": tenantKey}}}
}

func (w *Workspace) listScopes(Request) Answer {
	var scopes []Object
	for kind, names := range map[string][]string{"tenant": w.scopes, "user": w.userScopes} {
		for _, name := range names {
			status := 1
			if slices.Contains(w.options.Withheld, name) {
				status = 2
			}
			scopes = append(scopes, Object{"scope_name": name, "scope_type": kind, "grant_status": status})
		}
	}
	return Answer{Data: Object{"scopes": scopes}}
}

func (w *Workspace) addCommand(r Request) Answer {
	var body struct {
		Command     string
		Description struct {
			Default string `json:"default_value"`
			I18n    map[string]string
		}
	}
	if !r.decode(&body) || body.Command == "" || strings.HasPrefix(body.Command, "/") || body.Description.Default == "" {
		return w.refuse(r, 99992402, "field validation failed")
	}
	if slices.Contains(w.commands, body.Command) {
		return Answer{Status: http.StatusOK, Code: 40000000, Message: "command already exists"}
	}
	w.commands = append(w.commands, body.Command)
	return Answer{Data: Object{"command_id": w.newID("")}}
}

func (w *Workspace) listGroups(r Request) Answer {
	var groups []*conversation
	for _, chat := range w.chats {
		if !chat.direct {
			groups = append(groups, chat)
		}
	}
	slices.SortFunc(groups, func(a, b *conversation) int { return strings.Compare(a.id, b.id) })
	return Page(r, groups, 100, func(group *conversation) Object { return Object{"chat_id": group.id, "name": group.name} })
}

func (w *Workspace) isInGroup(r Request) Answer {
	return Answer{Data: Object{"is_in_chat": w.chats[r.PathValue("id")] != nil}}
}

func (w *Workspace) listMembers(r Request) Answer {
	group := w.chats[r.PathValue("id")]
	if group == nil {
		return Answer{Code: 232011, Message: "Operator can NOT be out of the chat"}
	}
	return Page(r, group.members, 100, func(id string) Object {
		member := Object{"member_id_type": "open_id", "member_id": id, "tenant_key": tenantKey}
		if user := w.users[id]; user != nil {
			if member["name"] = user.Name; user.Outsider {
				member["tenant_key"] = "tenant_other"
			}
		}
		return member
	})
}

func (w *Workspace) listContacts(r Request) Answer {
	ids := r.URL.Query()["user_ids"]
	if len(ids) == 0 || len(ids) > 50 {
		return w.refuse(r, 99992402, "user_ids must hold 1 to 50 ids")
	}
	var found []Object
	for _, id := range ids {
		if user := w.users[id]; user != nil && !user.Outsider {
			found = append(found, w.contact(id))
		}
	}
	return Answer{Data: Object{"items": found}}
}

// contact has the fields that the granted scopes reveal.
func (w *Workspace) contact(id string) Object {
	user, entry := w.users[id], Object{"open_id": id}
	if w.granted("contact:user.base:readonly") {
		entry["name"] = user.Name
	}
	if w.granted("contact:user.email:readonly") && !w.options.NoEmail {
		entry["email"] = user.Email
	}
	if w.granted("contact:user.employee:readonly") {
		entry["status"] = Object{"is_activated": true, "is_frozen": false, "is_resigned": user.Outsider}
	}
	if w.granted("contact:user.employee_id:readonly") {
		entry["user_id"] = employeeID(user.Handle)
	}
	if w.options.Zones {
		entry["time_zone"] = user.Zone
	}
	return entry
}
