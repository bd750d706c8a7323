package fakeslack

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"daybook/e2e/screen"
)

type file struct {
	ID    string `json:"id"`
	Name  string `json:"name,omitempty"`
	Title string `json:"title,omitempty"`
}

type upload struct {
	screen.File
	length  int
	channel *channel // once shared
	message *message
}

func (w *Workspace) filesGetUploadURL(args url.Values) (object, error) {
	length, _ := strconv.Atoi(args.Get("length"))
	if length < 1 || args.Get("filename") == "" {
		return nil, broken("invalid_arguments", "a file needs a name and a length")
	}
	id := w.newID("F")
	w.uploads[id] = &upload{File: screen.File{Name: args.Get("filename")}, length: length}
	return object{"file_id": id, "upload_url": w.server.URL + "/upload/" + id}, nil
}

func (w *Workspace) serveUpload(rw http.ResponseWriter, r *http.Request) {
	var content []byte
	part, _, err := r.FormFile("file")
	if err == nil {
		defer part.Close()
		content, err = io.ReadAll(part)
	}
	defer w.lock()()
	u := w.uploads[r.PathValue("file")]
	if err != nil || u == nil {
		http.Error(rw, "bad upload", http.StatusBadRequest)
		return
	}
	u.Content = content
	_, _ = io.WriteString(rw, "OK - "+strconv.Itoa(len(content)))
}

func (w *Workspace) filesCompleteUpload(args url.Values) (object, error) {
	var files []file
	if json.Unmarshal([]byte(args.Get("files")), &files) != nil || len(files) != 1 {
		return nil, broken("invalid_arguments", "want one file")
	}
	u := w.uploads[files[0].ID]
	if u == nil || u.message != nil || len(u.Content) != u.length {
		return nil, broken("file_not_found", "not uploaded whole, or shared already")
	}
	c, err := w.channelFor(args.Get("channel_id"), "")
	if err != nil {
		return nil, err
	}
	files[0].Name = u.Name
	u.channel, u.message = c, &message{User: BotUser, BotID: botID, Files: files, shown: screen.Message{File: &u.File}}
	w.add(c, u.message, time.Now(), args.Get("thread_ts"))
	return object{"files": files}, nil
}

func (w *Workspace) filesDelete(args url.Values) (object, error) {
	u := w.uploads[args.Get("file")]
	if u == nil || u.channel == nil {
		return nil, refusal{code: "file_not_found"}
	}
	u.channel.remove(u.message)
	delete(w.uploads, args.Get("file"))
	return object{}, nil
}
