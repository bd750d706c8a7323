package feishu

import (
	"context"
	"embed"
	"io/fs"
	"net/http"
	"slices"

	"daybook/adapters/feishu/openapi"
	"daybook/store"
)

//go:embed setup/*.json
var setup embed.FS

// ImportFile is one of the files that set up the app in the developer console.
type ImportFile string

// The files, which deploy/feishu holds too.
const (
	ScopesFile ImportFile = "scopes.json"
	EventsFile ImportFile = "events.json"
	MenuFile   ImportFile = "menu.json"
)

// JSON is the file's content.
func (f ImportFile) JSON() []byte {
	content, _ := fs.ReadFile(setup, "setup/"+string(f))
	return content
}

type slashCommand struct {
	Command     string `json:"command"`
	Description struct {
		Default string            `json:"default_value"`
		I18n    map[string]string `json:"i18n"`
	} `json:"description"`
}

// registerCommands adds the commands to the "/" menu, once for each app. They work
// without it when typed, so a failure only waits for the next start.
func (p *Platform) registerCommands(ctx context.Context) {
	var done []string
	p.memory.view(ctx, func(r store.Reader) { done, _ = registered.Get(r, Name, p.config.AppID) })
	for _, each := range []struct{ name, english, chinese string }{
		{"report", "Draft, find or export your report", "起草、查找或导出日报"},
		{"checkin", "Check in, or add a note to today", "打卡，或记一条今天的笔记"},
	} {
		if slices.Contains(done, each.name) {
			continue
		}
		body := slashCommand{Command: each.name}
		body.Description.Default, body.Description.I18n = each.english, map[string]string{"en_us": each.english, "zh_cn": each.chinese}
		err := p.api.Do(ctx, openapi.Request{Method: http.MethodPost, Path: "application/v7/app_slash_commands", Body: body}, nil)
		if err != nil && openapi.CodeOf(err) != openapi.CodeDuplicate {
			p.log.WarnContext(ctx, "feishu: slash commands not registered", "error", err)
			return
		}
		done = append(done, each.name)
		p.memory.update(ctx, Name, func(tx store.Tx) { registered.Put(tx, p.config.AppID, done) })
	}
}
